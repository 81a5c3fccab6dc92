//! How sure the pick is: bounds, the plausible set, pick frequencies and the out-of-bag estimate.

mod bounds;
mod compare;
mod draws;
mod noise;
mod picks;
mod plausible;
mod quantiles;

use bounds::Bounds;
pub use compare::Intervals;
use draws::Draws;
pub use noise::NoNoise;
use noise::Noise;
use plausible::Test;
use rayon::prelude::*;

use crate::{Source, Uncertainty, decision::Decision};

/// What the noise in the scores says of the candidates.
pub struct Evidence {
    pub noise: Noise,
    pub upper_bounds: Vec<f64>,
    pub plausible: Vec<bool>,
    pub frequencies: Vec<f64>,
    /// The blend, if it is to be the pick: no test rules it out as the true minimax pick.
    pub kept_blend: Option<usize>,
    resamples: usize,
    out_of_bag_regret: f64,
}

impl Evidence {
    pub fn new(decision: &Decision, alpha: f64) -> Result<Self, NoNoise> {
        let problem = &decision.problem;
        let noise = Noise::new(problem)?;
        let bounds = Bounds::new(decision, &noise);
        let (mut upper_bounds, mut plausible) = bounds.upper_and_screen(alpha);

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

        let kept_blend =
            decision.blend().filter(|&m| problem.input.keep_blend.unwrap_or(plausible[m]));
        if let Some(m) = kept_blend {
            (upper_bounds[m], plausible[m]) = (bounds.upper_alone(m, alpha), true);
        }
        let resamples = draws.count();
        Ok(Self {
            noise,
            upper_bounds,
            plausible,
            frequencies,
            kept_blend,
            resamples,
            out_of_bag_regret,
        })
    }

    pub fn summary(&self, decision: &Decision) -> Uncertainty {
        let plausible = decision.ranking.iter().filter(|&&m| self.plausible[m]);
        Uncertainty {
            source: self.noise.source,
            approximate: matches!(self.noise.source, Source::Folds | Source::Splits | Source::Rows),
            repeats: self.noise.repeats,
            resamples: self.resamples,
            plausible: plausible.map(|&m| decision.problem.method_name(m)).collect(),
            out_of_bag_regret: self.out_of_bag_regret,
        }
    }
}
