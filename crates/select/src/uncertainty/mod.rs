//! How sure the pick is: bounds, the plausible set, pick frequencies and the out-of-bag estimate.

mod bounds;
mod draws;
mod noise;
mod picks;
mod plausible;
mod quantiles;

use bounds::Bounds;
use draws::Draws;
pub use noise::NoNoise;
use noise::Noise;
use plausible::Test;
use quantiles::Quantiles;
use rayon::prelude::*;

use crate::{Source, Uncertainty, decision::Decision};

/// What the noise in the scores says of the candidates.
pub struct Evidence {
    pub noise: Noise,
    pub upper_bounds: Vec<f64>,
    pub plausible: Vec<bool>,
    pub frequencies: Vec<f64>,
    /// For each task, half the width of the interval around the pick's score.
    pub half_widths: Vec<f64>,
    pub summary: Uncertainty,
}

impl Evidence {
    pub fn new(decision: &Decision, alpha: f64) -> Result<Self, NoNoise> {
        let problem = &decision.problem;
        let noise = Noise::new(problem)?;
        let (upper_bounds, mut plausible) = Bounds::new(decision, &noise).upper_and_screen(alpha);

        let draws = Draws::new(problem, &noise);
        let test = Test::new(decision, &noise, &plausible, draws.count());
        let (picks, trials): (Vec<_>, Vec<_>) = (0..draws.blocks)
            .into_par_iter()
            .map(|block| {
                let errors = draws.errors(block);
                (
                    picks::in_block(decision, &draws, block, &errors),
                    test.as_ref().map(|test| test.trial(&errors)),
                )
            })
            .unzip();
        if let Some(test) = &test {
            let trials: Vec<_> = trials.into_iter().flatten().collect();
            test.rejected(&trials, alpha).into_iter().for_each(|m| plausible[m] = false);
        }
        let (frequencies, out_of_bag_regret) =
            picks::tally(picks.iter().flatten(), problem.candidates, draws.count());

        let two_sided = Quantiles::new(alpha / 2.0, &noise);
        let half_width = |t: usize| {
            let cell = noise.cell(t, decision.pick());
            two_sided.at(cell.freedom) * cell.error
        };
        let summary = Uncertainty {
            source: noise.source,
            approximate: matches!(noise.source, Source::Folds | Source::Splits | Source::Rows),
            repeats: noise.repeats,
            resamples: draws.count(),
            plausible: decision
                .ranking
                .iter()
                .filter(|&&m| plausible[m])
                .map(|&m| problem.method_name(m))
                .collect(),
            out_of_bag_regret,
        };
        let half_widths = (0..problem.tasks.len()).map(half_width).collect();
        Ok(Self { noise, upper_bounds, plausible, frequencies, half_widths, summary })
    }
}
