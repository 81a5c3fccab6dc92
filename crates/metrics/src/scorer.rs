//! A metric as a function of how often each row is counted.
//!
//! The rows are arranged once. One pass then scores `L` countings side by side, so the same code
//! gives the plain score (one lane of ones) and a batch of bootstrap resamples (a lane each).

use std::ops::{Add, Div, Mul, Sub};

use regretless_data::Truth;
use regretless_kernels::vectorize;
use regretless_select::MetricName;

use crate::threshold::Goal;

/// Resamples scored in one pass over the rows: a cache line of counts for each unit.
pub(crate) const LANES: usize = 64;

/// All that makes a metric.
pub(crate) struct Definition {
    /// Its name in settings and files.
    pub key: &'static str,
    pub name: MetricName,
    /// Whether it also scores numbers, levels and classes, and not only risks.
    pub any_kind: bool,
    /// How much some rows count when folds are pooled; 0 if they allow no score.
    pub weight: fn(&Truth) -> f64,
    pub scorer: fn(&Fold) -> Box<dyn Scorer>,
}

/// One method's predictions for some rows.
#[derive(Clone, Copy)]
pub(crate) struct Fold<'a> {
    pub truth: &'a Truth,
    /// Row after row, a value for each of the task's outputs.
    pub values: &'a [f64],
    pub threshold: Option<f64>,
    pub goal: Option<Goal>,
    /// Each row's unit of resampling; empty for a plain score.
    pub units: &'a [u32],
}

impl Fold<'_> {
    pub fn unit(&self, row: usize) -> u32 {
        self.units.get(row).copied().unwrap_or(0)
    }
}

/// The precision of the lanes.
pub(crate) trait Real:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// A slack on a count of rows, which covers the rounding of `(1 − specificity) · negatives`.
    const SLACK: f64;

    fn of(value: f64) -> Self;
}

impl Real for f64 {
    const SLACK: f64 = 1e-9;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }
}

impl Real for f32 {
    const SLACK: f64 = 1e-3;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }
}

/// Builds lanes one by one, in a loop that the compiler turns into vector instructions.
#[inline(always)]
pub(crate) fn lanes<T: Real, const L: usize>(lane: impl Fn(usize) -> T) -> [T; L] {
    let mut values = [T::of(0.0); L];
    for (at, value) in values.iter_mut().enumerate() {
        *value = lane(at);
    }
    values
}

/// A score that is one sum over the rows divided by another.
pub(crate) trait Ratio {
    /// The numerator and the denominator in each lane, given how often each unit counts there.
    fn sums<T: Real, const L: usize>(&self, count: impl Fn(u32) -> [T; L]) -> [[T; L]; 2];
}

/// A [`Ratio`] behind a pointer.
pub(crate) trait Scorer {
    /// The numerator and the denominator with each row counted once.
    fn observed(&self) -> [f64; 2];

    /// The same in each lane: on the units drawn, and on those left out.
    fn resampled(&self, counts: &[[u8; LANES]]) -> [[[f32; LANES]; 2]; 2];
}

impl<R: Ratio> Scorer for R {
    fn observed(&self) -> [f64; 2] {
        self.sums(|_| [1.0]).map(|[sum]| sum)
    }

    fn resampled(&self, counts: &[[u8; LANES]]) -> [[[f32; LANES]; 2]; 2] {
        vectorize!(_ => [
            counted(self, counts, f32::from),
            counted(self, counts, |count| f32::from(u8::from(count == 0))),
        ])
    }
}

#[inline(always)]
fn counted(
    ratio: &impl Ratio,
    counts: &[[u8; LANES]],
    weight: impl Fn(u8) -> f32,
) -> [[f32; LANES]; 2] {
    ratio.sums(
        #[inline(always)]
        |unit| {
            let counts = &counts[unit as usize];
            lanes(|lane| weight(counts[lane]))
        },
    )
}
