//! The strengths worth trying.

use super::options::Penalty;
use super::prepared::Prepared;
use crate::error::Error;

/// The number of strengths in a default path.
const STEPS: usize = 16;

impl Prepared {
    /// The least `ε` at which no feature helps; `None` for the ridge, which has no such point.
    ///
    /// This is `sup (H(Y) − loss(W))/‖W‖`. For a smooth loss it is the size of the gradient at 0.
    /// The 0-1 loss has a kink there, so the gradient gives only an upper bound, often far too
    /// large. Then Dinkelbach's iteration climbs to the supremum, through fits at each ratio found.
    ///
    /// # Errors
    /// If a fit on the way has no solution.
    pub fn largest_epsilon(&self) -> Result<Option<f64>, Error> {
        const TOLERANCE: f64 = 1e-7;
        if self.layout.penalty == Penalty::Ridge {
            return Ok(None);
        }
        let ceiling = self.gradient_size();
        if self.encoding.risk.is_smooth() {
            return Ok(Some(ceiling));
        }
        let (entropy, mut start) = (self.entropy(), self.origin());
        let (mut found, mut epsilon) = (0.0, ceiling / 4.0);
        while epsilon > 1e-5 * ceiling {
            let solution = self.solve(epsilon, start.clone(), TOLERANCE)?;
            if solution.objective < entropy * (1.0 - 2.0 * TOLERANCE) {
                found = epsilon * (entropy - solution.loss) / (solution.objective - solution.loss);
                (epsilon, start) = (found, solution.point);
            } else if found > 0.0 {
                break;
            } else {
                epsilon /= 4.0;
            }
        }
        Ok(Some(found))
    }

    /// The strengths that tuning tries: strongest first, and evenly spaced in their logarithms.
    ///
    /// # Errors
    /// As [`largest_epsilon`](Self::largest_epsilon).
    pub fn default_strengths(&self) -> Result<Vec<f64>, Error> {
        let aspect = self.design.width() as f64 / self.design.height() as f64;
        let (strongest, weakest) = match self.largest_epsilon()? {
            Some(largest) => {
                let top = if largest > 0.0 { largest } else { self.gradient_size() };
                (top, top * if aspect > 1.0 { 1e-2 } else { 1e-3 })
            }
            None => {
                let squares = self
                    .design
                    .scales()
                    .iter()
                    .filter(|&&scale| scale > 0.0)
                    .map(|scale| scale * scale);
                let (least, most) = squares.fold((f64::MAX, 1e-100), |(low, high), square| {
                    (square.min(low), square.max(high))
                });
                (16.0 * aspect.max(1.0) * most, least.min(most) / 65_536.0)
            }
        };
        if strongest == 0.0 {
            return Ok(vec![1.0]);
        }
        let ratio = weakest / strongest;
        Ok((0..STEPS)
            .map(|step| strongest * ratio.powf(step as f64 / (STEPS - 1) as f64))
            .collect())
    }

    /// The least `ε` that allows the adversary who ignores the features.
    fn gradient_size(&self) -> f64 {
        let shape = &self.layout.shape;
        let drift = self.problem(shape, self.tolerance).drift(&self.origin().shift);
        let sizes =
            shape.blocks.iter().map(|block| shape.norm.dual().of(block.of(&drift)) / block.radius);
        self.encoding.unit * sizes.fold(0.0, f64::max)
    }
}
