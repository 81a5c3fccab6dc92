//! The ℓq norms, and projection on their balls.

use crate::loss::simplex::level;

/// The ℓq norm, for `1 ≤ q ≤ ∞`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Norm(pub f64);

impl Norm {
    pub const EUCLIDEAN: Self = Self(2.0);
    pub const MAXIMUM: Self = Self(f64::INFINITY);

    pub fn dual(self) -> Self {
        if self == Self::MAXIMUM { Self(1.0) } else { Self(self.0 / (self.0 - 1.0)) }
    }

    #[inline]
    pub fn of(self, values: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
        if values.len() == 1 || self.0 == 1.0 {
            return values.map(f64::abs).sum();
        }
        if self == Self::EUCLIDEAN {
            return values.map(|value| value * value).sum::<f64>().sqrt();
        }
        let top = values.clone().map(f64::abs).fold(0.0, f64::max);
        if top == 0.0 || self == Self::MAXIMUM {
            return top;
        }
        top * values.map(|value| (value.abs() / top).powf(self.0)).sum::<f64>().powf(1.0 / self.0)
    }

    /// Moves `point` to the nearest point of the ball, and writes the derivative of that map as
    /// `diag(diagonal) − normal·normalᵀ`. Returns false, and writes nothing, inside the ball.
    pub fn project(
        self,
        radius: f64,
        point: &mut [f64],
        diagonal: &mut [f64],
        normal: &mut [f64],
    ) -> bool {
        let length = self.of(point.iter().copied());
        if length < radius {
            return false;
        }
        if point.len() == 1 || radius == 0.0 || self == Self::MAXIMUM {
            for (value, slope) in point.iter_mut().zip(diagonal) {
                (*value, *slope) = (value.clamp(-radius, radius), f64::from(value.abs() < radius));
            }
            normal.fill(0.0);
            return true;
        }
        // On the sizes in the unit ball; `normal` is at first the gradient of the norm.
        normal.iter_mut().zip(&*point).for_each(|(size, value)| *size = value.abs() / radius);
        let shrunk = self.shrinker(normal, length / radius);
        for ((value, slope), normal) in point.iter_mut().zip(&mut *diagonal).zip(&mut *normal) {
            let (size, derivative, gradient) = shrunk(*normal);
            (*slope, *normal) = (derivative, gradient.copysign(*value));
            *value = (size * radius).copysign(*value);
        }
        let weight: f64 = normal.iter().zip(&*diagonal).map(|(n, slope)| n * n * slope).sum();
        let scale = if weight > 0.0 { weight.sqrt().recip() } else { 0.0 };
        normal.iter_mut().zip(&*diagonal).for_each(|(normal, slope)| *normal *= slope * scale);
        true
    }

    /// The map from one of `sizes`, whose norm is `length ≥ 1`, to its projection on the unit ball,
    /// with the derivative at a fixed multiplier and the gradient of the norm there.
    fn shrinker(self, sizes: &[f64], length: f64) -> impl Fn(f64) -> (f64, f64, f64) + use<> {
        let multiplier = match self.0 {
            1.0 => level(sizes, 1.0),
            2.0 => length - 1.0,
            _ => self.multiplier(sizes),
        };
        move |size| match self.0 {
            1.0 => ((size - multiplier).max(0.0), f64::from(size > multiplier), 1.0),
            2.0 => (size / length, length.recip(), size / length),
            _ => self.shrink(size, multiplier),
        }
    }

    /// The `ν` at which the solutions of `x + ν·x^(q−1) = size` have norm 1.
    fn multiplier(self, sizes: &[f64]) -> f64 {
        let (mut low, mut high) = (0.0, self.dual().of(sizes.iter().copied()));
        let mut multiplier = high;
        for _ in 0..200 {
            let parts = sizes.iter().map(|&size| self.shrink(size, multiplier));
            let (power, fall) = parts.fold((0.0, 0.0), |(power, fall), (x, slope, gradient)| {
                (power + x * gradient, fall + self.0 * gradient * gradient * slope)
            });
            *(if power > 1.0 { &mut low } else { &mut high }) = multiplier;
            if (power - 1.0).abs() < 1e-14 * self.0 || high - low < 1e-15 * high {
                break;
            }
            let newton = multiplier + power.ln() * power / fall;
            multiplier = if low < newton && newton < high { newton } else { (low + high) / 2.0 };
        }
        multiplier
    }

    /// Solves `x + ν·x^(q−1) = size`, and gives `x`, its derivative in `size`, and `x^(q−1)`.
    fn shrink(self, size: f64, multiplier: f64) -> (f64, f64, f64) {
        let power = self.0 - 1.0;
        // In `ln x` the left side is convex, so Newton's method descends from any upper bound.
        let mut log = size.ln().min((size / multiplier).ln() / power);
        let (mut x, mut gradient) = (0.0, 0.0);
        for _ in 0..100 {
            (x, gradient) = (log.exp(), (power * log).exp());
            let step = (x + multiplier * gradient - size) / (x + power * multiplier * gradient);
            if step.is_nan() || step * power.max(1.0) < 1e-15 * log.abs().max(1.0) {
                break;
            }
            log -= step;
        }
        let slope = x / (x + power * multiplier * gradient);
        (x, if slope.is_nan() { f64::from(power > 1.0) } else { slope }, gradient)
    }
}
