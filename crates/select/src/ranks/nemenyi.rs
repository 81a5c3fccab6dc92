//! The studentized range with infinite degrees of freedom.

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

/// The range that `count` standard normal values exceed with probability `alpha`.
pub fn range_quantile(count: f64, alpha: f64) -> f64 {
    let (mut low, mut high) = (0.0_f64, 16.0);
    while high - low > 1e-11 {
        let middle = low.midpoint(high);
        *(if range_cdf(count, middle) < 1.0 - alpha { &mut low } else { &mut high }) = middle;
    }
    high
}

/// `k ∫ φ(z) (Φ(z) − Φ(z − range))^(k−1) dz`. The integrand is smooth and vanishes at both ends, so
/// the trapezoid rule converges geometrically.
fn range_cdf(count: f64, range: f64) -> f64 {
    const STEP: f64 = 0.1;
    let normal = Normal::standard();
    let density =
        |z: f64| normal.pdf(z) * (normal.cdf(z) - normal.cdf(z - range)).powf(count - 1.0);
    count * STEP * (-80..=100).map(|step| density(f64::from(step) * STEP)).sum::<f64>()
}
