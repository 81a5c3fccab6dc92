//! The textbook construction to compare with: paired t bounds with Bonferroni's correction, and the
//! methods whose lower bound is not above another's upper bound.

use regretless_select::{Better, Design, Scores};
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::truth::{METHODS, TASKS};

const ALPHA: f64 = 0.05;

/// The mean distance from observed worst regret to bound, and the size of the plausible set.
/// `None` without repeats.
pub fn width_and_size(scores: &Scores) -> Option<[f64; 2]> {
    let n = scores.repeats.len() as f64;
    let student = StudentsT::new(0.0, 1.0, n - 1.0).ok()?;
    let overlap = match scores.design {
        Design::Runs => 0.0,
        Design::Folds { folds } => 1.0 / (folds - 1) as f64,
        Design::Splits { test_fraction } => test_fraction / (1.0 - test_fraction),
    };
    let mut runs = vec![vec![vec![0.0; scores.repeats.len()]; TASKS]; METHODS];
    for cell in &scores.cells {
        let sign = if scores.tasks[cell.task].better == Better::Higher { 1.0 } else { -1.0 };
        runs[cell.method][cell.task][cell.repeat] = sign * cell.score;
    }
    let limit = |m: usize, quantile: f64| {
        let pairs = runs.iter().flat_map(|rival| rival.iter().zip(&runs[m]));
        let limits = pairs.map(|(theirs, mine)| {
            let leads = || theirs.iter().zip(mine).map(|(a, b)| a - b);
            let mean = leads().sum::<f64>() / n;
            let variance = leads().map(|lead| (lead - mean).powi(2)).sum::<f64>() / (n - 1.0);
            mean + quantile * ((1.0 / n + overlap) * variance).sqrt()
        });
        limits.fold(f64::MIN, f64::max)
    };
    let [upper, wider, lower] = [METHODS, 2 * METHODS, 2 * (METHODS - 1) * TASKS]
        .map(|share| student.inverse_cdf(1.0 - ALPHA / share as f64));
    let least = (0..METHODS).map(|m| limit(m, wider)).fold(f64::MAX, f64::min);
    let width = (0..METHODS).map(|m| limit(m, upper) - limit(m, 0.0)).sum::<f64>() / METHODS as f64;
    Some([width, (0..METHODS).filter(|&m| limit(m, -lower) <= least).count() as f64])
}
