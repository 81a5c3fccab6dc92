//! The familiar comparisons: mean ranks, Friedman, Nemenyi and Wilcoxon–Holm (Demšar, 2006).

mod nemenyi;
mod wilcoxon;

use rayon::prelude::*;
use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};
pub use wilcoxon::wilcoxon;

use crate::{Friedman, numeric, problem::Problem};

/// The candidates' ranks on each task, summed up.
pub struct Ranks {
    /// Each method's mean rank; 1 is best.
    pub means: Vec<f64>,
    tasks: f64,
    /// `Σ (t³ − t)` over all ties.
    ties: f64,
}

impl Ranks {
    pub fn new(problem: &Problem) -> Self {
        let (methods, tasks) = (problem.candidates, problem.tasks.len());
        let rank = |t: usize| numeric::ranks(&problem.utility.row(t)[..methods]);
        let (mut sums, mut ties) = (vec![0.0; methods], 0.0);
        for (rising, tied) in (0..tasks).into_par_iter().map(rank).collect::<Vec<_>>() {
            sums.iter_mut().zip(rising).for_each(|(sum, rank)| *sum += methods as f64 + 1.0 - rank);
            ties += tied;
        }
        Self {
            means: sums.into_iter().map(|sum| sum / tasks as f64).collect(),
            tasks: tasks as f64,
            ties,
        }
    }

    pub fn friedman(&self, alpha: f64) -> Option<Friedman> {
        let (k, n) = (self.means.len() as f64, self.tasks);
        let untied = n * (k.powi(3) - k) - self.ties;
        if n < 2.0 || untied <= 0.0 {
            return None;
        }
        let spread: f64 = self.means.iter().map(|mean| (mean - (k + 1.0) / 2.0).powi(2)).sum();
        let statistic = 12.0 * n * n * (k - 1.0) * spread / untied;
        let most = n * (k - 1.0);
        let iman_davenport =
            (!numeric::tied(statistic, most)).then(|| (n - 1.0) * statistic / (most - statistic));
        let snedecor = FisherSnedecor::new(k - 1.0, (k - 1.0) * (n - 1.0)).ok()?;
        Some(Friedman {
            statistic,
            p_value: ChiSquared::new(k - 1.0).ok()?.sf(statistic),
            critical_difference: nemenyi::range_quantile(k, alpha)
                * (k * (k + 1.0) / (12.0 * n)).sqrt(),
            iman_davenport,
            iman_davenport_p_value: iman_davenport.map_or(0.0, |f| snedecor.sf(f)),
        })
    }
}
