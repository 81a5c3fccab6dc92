//! The mean and the spread of values that come a few at a time.

use serde::{Deserialize, Serialize};

/// Welford's running moments.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Moments {
    pub count: usize,
    pub mean: f64,
    /// The sum of the squared distances from the mean.
    pub squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        let step = value - self.mean;
        self.count += 1;
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
    }

    /// Adds the logarithm of a value's size, unless it is zero. A change of unit only shifts these.
    pub fn add_magnitude(&mut self, value: f64) {
        if value != 0.0 {
            self.add(value.abs().ln());
        }
    }

    pub fn deviation(self) -> f64 {
        (self.squares / self.count as f64).sqrt()
    }

    /// Welch's statistic for a change since `training`. These values are taken to vary at least as
    /// those did, since a few rows can be alike by chance.
    pub fn standard_errors_from(self, training: Self) -> f64 {
        let variance = self.deviation().max(training.deviation()).powi(2) / self.count as f64
            + training.deviation().powi(2) / training.count as f64;
        (self.mean - training.mean).abs() / variance.sqrt()
    }
}
