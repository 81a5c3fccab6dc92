//! The sources of uncertainty: how observed scores scatter around the true ones.

use rand::RngExt;
use rand_distr::{Binomial, StandardNormal};
use regretless_kernels::{Matrix, Seed};
use regretless_metrics::Metric;
use regretless_select::{Better, Cell, Design, Method, Scores, Task};

use crate::cohort::{self, Cohort};
use crate::truth::{METHODS, Spacing, TASKS};

/// Each task's noise, against the usual. One is far noisier than the rest.
const TASK_NOISE: [f64; TASKS] = [0.7, 0.9, 1.2, 2.0, 0.6];
/// Each task's number of questions, where a score is an accuracy with a standard error.
const QUESTIONS: [u64; TASKS] = [2000, 1200, 600, 100, 3000];

#[derive(Clone, Copy)]
pub enum Source {
    /// Normal scores: this many repeats of this design.
    Repeats(usize, Design),
    /// Binomial accuracies, each with its estimated standard error.
    Errors,
    /// The fold AUROCs of a synthetic cohort.
    CohortFolds,
    /// The predictions of a synthetic cohort.
    Rows(Cohort),
}

const fn rows(metric: Metric, group_size: usize) -> Source {
    Source::Rows(Cohort { metric, group_size })
}

impl Source {
    pub const ALL: [Self; 13] = [
        Self::Repeats(3, Design::Runs),
        Self::Repeats(10, Design::Runs),
        Self::Repeats(10, Design::Folds { folds: 5 }),
        Self::Repeats(30, Design::Splits { test_fraction: 0.2 }),
        Self::Errors,
        Self::CohortFolds,
        rows(Metric::Auroc, 1),
        rows(Metric::Auroc, 2),
        rows(Metric::AveragePrecision, 1),
        rows(Metric::LogLoss, 1),
        rows(Metric::Brier, 1),
        rows(Metric::BalancedAccuracy, 1),
        rows(Metric::Sensitivity { specificity: 0.9 }, 1),
    ];

    pub fn name(self) -> String {
        match self {
            Self::Repeats(count, Design::Runs) => format!("{count} runs"),
            Self::Repeats(count, Design::Folds { folds }) => {
                format!("{} × {folds} folds", count / folds)
            }
            Self::Repeats(count, Design::Splits { .. }) => format!("{count} splits"),
            Self::Errors => "standard errors".into(),
            Self::CohortFolds => "cohort's folds, AUROC".into(),
            Self::Rows(Cohort { metric, group_size: 1 }) => format!("rows, {}", metric.label()),
            Self::Rows(Cohort { metric, .. }) => format!("groups, {}", metric.label()),
        }
    }

    /// A cohort is designed in AUROC, so the exact ties across tasks hold for that metric alone.
    pub fn spacings(self) -> &'static [Spacing] {
        use Spacing::*;
        match self {
            Self::Rows(cohort) if cohort.metric != Metric::Auroc => {
                &[Tied, Close, Distant, Isolated]
            }
            _ => &[Tied, Close, Distant, Specialists, Leaders, Crowded, Isolated],
        }
    }

    /// About the standard error of a difference, on a usual task.
    pub fn standard_error(self) -> f64 {
        if matches!(self, Self::Repeats(..)) { 0.01 } else { 0.017 }
    }

    /// The true scores, with higher better.
    pub fn truth(self, design: &Matrix) -> Matrix {
        match self {
            Self::Rows(cohort) if cohort.metric != Metric::Auroc => cohort.expected_scores(design),
            _ => design.clone(),
        }
    }

    pub fn sample(self, truth: &Matrix, seed: Seed) -> Scores {
        match self {
            Self::Repeats(count, design) => {
                repeats(truth, count, design, self.standard_error(), seed)
            }
            Self::Errors => accuracies(truth, seed),
            Self::CohortFolds => Scores { resamples: None, ..cohort::AUROC.scores(truth, seed) },
            Self::Rows(cohort) => cohort.scores(truth, seed),
        }
    }
}

fn table(cells: Vec<Cell>) -> Scores {
    Scores {
        methods: (0..METHODS).map(|m| Method::new(m.to_string())).collect(),
        tasks: (0..TASKS).map(|t| Task::new(t.to_string(), Better::Higher)).collect(),
        cells,
        ..Scores::default()
    }
}

/// A repeat moves all of a task's scores together, and each by noise of its own. Repeats that share
/// rows also share a part of that noise, which no number of them averages out.
fn repeats(
    truth: &Matrix,
    count: usize,
    design: Design,
    standard_error: f64,
    seed: Seed,
) -> Scores {
    let correlation = match design {
        Design::Runs => 0.0,
        Design::Folds { folds } => 1.0 / folds as f64,
        Design::Splits { test_fraction } => test_fraction,
    };
    let usual = standard_error / (2.0 * (correlation + (1.0 - correlation) / count as f64)).sqrt();
    let mut rng = seed.rng();
    let mut normal = || rng.sample::<f64, _>(StandardNormal);
    let mut cells = Vec::new();
    for (t, task_noise) in TASK_NOISE.into_iter().enumerate() {
        let shifts: Vec<f64> = (0..count).map(|_| 0.5 * usual * normal()).collect();
        for m in 0..METHODS {
            let spread = usual * task_noise * [1.0, 0.6, 1.5][m % 3];
            let centre = truth.row(m)[t] + spread * correlation.sqrt() * normal();
            for (repeat, shift) in shifts.iter().enumerate() {
                let score = centre + shift + spread * (1.0 - correlation).sqrt() * normal();
                cells.push(Cell { repeat, ..Cell::new(m, t, score) });
            }
        }
    }
    Scores {
        repeats: (0..count).map(|repeat| repeat.to_string()).collect(),
        design,
        ..table(cells)
    }
}

fn accuracies(truth: &Matrix, seed: Seed) -> Scores {
    let mut rng = seed.rng();
    let cell = |(m, t): (usize, usize)| {
        let right =
            rng.sample(Binomial::new(QUESTIONS[t], truth.row(m)[t]).expect("a probability"));
        let (accuracy, questions) = (right as f64 / QUESTIONS[t] as f64, QUESTIONS[t] as f64);
        Cell {
            error: Some((accuracy * (1.0 - accuracy) / (questions - 1.0)).sqrt()),
            ..Cell::new(m, t, accuracy)
        }
    };
    table((0..METHODS).flat_map(|m| (0..TASKS).map(move |t| (m, t))).map(cell).collect())
}
