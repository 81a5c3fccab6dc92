//! Scores that their metric cannot take, such as −1 or 999 for a run that failed, or all but never does.

use regretless_select::Better;
use regretless_table::{Error, Names, quoted};

use crate::collect::{Collected, Entry};
use crate::direction::Extremes;
use crate::metric::Metric;

const MEND: &str = "If it marks a failure, leave the cell empty";

/// A score of exactly 0 is a code if all the task's others are this far from it. An accuracy or an
/// error rate may well be 0.
fn gap_around_zero(metric: &Metric) -> Option<f64> {
    match metric.kind? {
        "AUROC" | "C-index" | "balanced accuracy" => Some(0.2),
        "log loss" | "Brier score" | "RMSE" | "MSE" | "MAE" | "perplexity" => Some(0.01),
        _ => None,
    }
}

/// Whether a task's scores are the metric's values negated, which is for the direction to settle.
fn is_negated(metric: &Metric, given: Option<Better>, scores: &Extremes) -> bool {
    let (least, greatest) = (scores.least.score, scores.greatest.score);
    if metric.is_loss {
        least < 0.0 && (greatest <= 0.0 || given.or(metric.better) == Some(Better::Higher))
    } else {
        given.map_or(greatest < -0.3, |better| better == Better::Lower && greatest <= 0.0)
    }
}

impl Collected<'_> {
    pub fn refuse_impossible_scores(
        &self,
        metrics: &[&Metric],
        given: &[Option<Better>],
        extremes: &[Extremes],
    ) -> Result<(), Error> {
        for ((metric, &given), scores) in metrics.iter().zip(given).zip(extremes) {
            let Some(range) = &metric.range else { continue };
            let sign = if is_negated(metric, given, scores) { -1.0 } else { 1.0 };
            // Rounding can take a perfect score a little past its end.
            let is_outside = |entry: &&Entry| {
                !(range.start() - 1e-4..=range.end() + 1e-4).contains(&(sign * entry.score))
            };
            if let Some(entry) = [scores.least, scores.greatest].into_iter().find(is_outside) {
                let problem = format!(
                    "{} cannot be {}. {MEND}; or else correct the score, or the metric's name",
                    quoted(metric.label.as_deref().unwrap_or_default()),
                    entry.score
                );
                return Err(self.error(entry, problem));
            }
        }
        Ok(())
    }

    /// A failed run that is written as 0 would be the worst of its task, or for a loss the best.
    pub fn refuse_lone_zeros(&self, metrics: &[&Metric]) -> Result<(), Error> {
        let mut nearest = vec![f64::NAN; metrics.len()];
        for entry in self.entries.iter().filter(|entry| entry.score != 0.0) {
            let nearest = &mut nearest[entry.keys.task as usize];
            *nearest = nearest.min(entry.score.abs());
        }
        let kept = Names::new(&self.layout.keep);
        let is_code = |entry: &&Entry| {
            let (task, method) = (entry.keys.task as usize, entry.keys.method as usize);
            entry.score == 0.0
                && gap_around_zero(metrics[task]).is_some_and(|gap| nearest[task] >= gap)
                && kept.find(&self.names.method.names[method]).is_none()
        };
        let Some(entry) = self.entries.iter().find(is_code).filter(|_| !self.is_our_own()) else {
            return Ok(());
        };
        let problem = format!(
            "it is exactly 0, far from the task's other scores. {MEND}; if it is a real score, pass --keep {}",
            self.method_name(entry)
        );
        Err(self.error(entry, problem))
    }

    /// A few scores past 1 in a table of fractions are no percentages.
    pub fn refuse_strays_among_fractions(
        &self,
        metrics: &[&Metric],
        extremes: &[Extremes],
    ) -> Result<(), Error> {
        let is_in_doubt = |entry: &&Entry| {
            let metric = metrics[entry.keys.task as usize];
            metric.is_bounded
                && metric.range.is_some()
                && !entry.score.is_nan()
                && !self.sources[entry.source as usize].1.is_percent()
        };
        let is_past_one = |entry: &&Entry| entry.score.abs() > 1.0 + 1e-4;
        let has_fractions_beside = |entry: &&Entry| {
            let scores = &extremes[entry.keys.task as usize];
            !is_past_one(&scores.least) || !is_past_one(&scores.greatest)
        };
        let scores = || self.entries.iter().filter(is_in_doubt);
        let strays = || scores().filter(is_past_one);
        match strays().find(has_fractions_beside) {
            Some(stray) if 3 * strays().count() <= scores().count() => {
                let problem = format!(
                    "{} is out of range, as the other scores are fractions. {MEND}; if all are percentages, write them with %",
                    stray.score
                );
                Err(self.error(stray, problem))
            }
            _ => Ok(()),
        }
    }
}
