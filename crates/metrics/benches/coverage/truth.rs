//! Tables of true scores.

use rand::RngExt;
use regretless_kernels::{Matrix, Seed};
use regretless_select::Scale;

pub const METHODS: usize = 12;
pub const TASKS: usize = 5;
/// The same on every task, so that equal gaps are equal regrets on every scale.
const BEST: f64 = 0.88;

/// How the methods lie, in standard errors of a difference.
#[derive(Clone, Copy)]
pub enum Spacing {
    /// All are equal.
    Tied,
    /// Regrets of up to 3.
    Close,
    /// Regrets of up to 12.
    Distant,
    /// The hard case for the set. The true pick is 4 behind on every task. Each rival is just as far
    /// behind on one task alone, so noise harms it less and it tends to look better.
    Specialists,
    /// The same, but on each task one rival leads the others by 2.
    Leaders,
    /// The true pick leads on one task, and elsewhere is 4 behind a crowd of tied methods, whose
    /// luckiest sets the best score. One of the crowd is just as far behind on that one task.
    Crowded,
    /// The hard case for the bounds. One method leads everywhere by 6, and each other is 16 behind
    /// on one task, so a single difference makes each bound.
    Isolated,
}

impl Spacing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tied => "tied",
            Self::Close => "close",
            Self::Distant => "distant",
            Self::Specialists => "specialists",
            Self::Leaders => "leaders",
            Self::Crowded => "crowded",
            Self::Isolated => "isolated",
        }
    }

    /// A row of higher-is-better scores for each method.
    pub fn scores(self, standard_error: f64) -> Matrix {
        let mut rng = Seed::default().rng();
        Matrix::from_fn(METHODS, TASKS, |m, t| {
            let behind = 0.6 * m as f64 / (METHODS - 1) as f64 + 0.4 * rng.random::<f64>();
            let gap = match self {
                Self::Tied => 0.0,
                Self::Close => 3.0 * behind,
                Self::Distant => 12.0 * behind,
                Self::Isolated if m == 0 => 0.0,
                Self::Isolated if m % TASKS == t => 16.0,
                Self::Isolated => 6.0,
                // One poor method gives every task the same range.
                _ if m == METHODS - 1 => 8.0,
                Self::Crowded if t == 0 => [0.0, 4.0, 8.0][m.min(2)],
                Self::Crowded if m == 0 => 4.0,
                Self::Specialists | Self::Leaders if m == 0 || m % TASKS == t => 4.0,
                Self::Leaders if m != 1 + (t + 1) % TASKS => 2.0,
                Self::Specialists | Self::Leaders | Self::Crowded => 0.0,
            };
            BEST - gap * standard_error
        })
    }
}

/// Each method's true worst regret. Range regret has the true ranges as its units.
pub fn worst_regrets(truth: &Matrix, scale: Scale) -> Vec<f64> {
    let regret = |m: usize, t: usize| {
        let (best, score) = (truth.column(t).fold(f64::MIN, f64::max), truth.row(m)[t]);
        let unit = match scale {
            Scale::Absolute => 1.0,
            Scale::Relative => best.abs().max(score.abs()),
            Scale::Range => best - truth.column(t).fold(f64::MAX, f64::min),
        };
        if unit > 0.0 { (best - score) / unit } else { 0.0 }
    };
    (0..METHODS).map(|m| (0..TASKS).map(|t| regret(m, t)).fold(0.0, f64::max)).collect()
}
