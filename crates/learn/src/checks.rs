//! What no learner can be fitted to.

use regretless_data::{Frame, Outcome, Status};

use crate::error::FitError;
use crate::features::Features;
use crate::fit::FitContext;
use crate::tree::MOST_LEVELS;

fn require(holds: bool, problem: &str) -> Result<(), FitError> {
    if holds { Ok(()) } else { Err(FitError::Data(problem.into())) }
}

pub(crate) fn features(features: &Features, takes_gaps: bool) -> Result<(), FitError> {
    let Frame { schema, values } = features.frame();
    require(!values.as_slice().is_empty(), "there are no rows or no features to learn from")?;
    if !takes_gaps {
        let is_finite = features.scaler().mean.iter().all(|mean| mean.is_finite());
        return require(is_finite, "a feature is NaN or infinite; fill it in or drop its row");
    }
    let is_infinite = values.as_slice().iter().fold(false, |is, value| is | value.is_infinite());
    require(!is_infinite, "a feature is infinite; make it a gap or drop its row")?;
    let are_few = schema.levels.iter().all(|&levels| levels <= MOST_LEVELS);
    require(are_few, &format!("a category has more than {MOST_LEVELS} levels; join the rare ones"))
}

pub(crate) fn outcome(
    outcome: &Outcome,
    rows: usize,
    context: &FitContext,
) -> Result<(), FitError> {
    let FitContext { class_weights, groups, folds, .. } = context;
    let lengths =
        [Some(outcome.rows()), groups.map(<[u32]>::len), folds.map(|folds| folds.of_row().len())];
    require(
        lengths.iter().flatten().all(|&length| length == rows),
        "the labels, groups and folds must have one entry for each row of features",
    )?;
    let numbers = outcome.numbers();
    require(
        numbers.iter().all(|value| value.is_finite()),
        "an outcome is NaN or infinite; drop its row",
    )?;
    let varies = numbers.iter().any(|&value| value != numbers[0]);
    let classes = match outcome {
        Outcome::Binary(_) => 2,
        Outcome::Classes(classes) => classes.count,
        Outcome::Numeric(_) => {
            require(varies, "the training rows hold only one value").map(|()| 0)?
        }
        Outcome::Event(follow_up) => {
            require(
                !follow_up.horizons.is_empty() && follow_up.horizons.is_sorted(),
                "give horizons, in rising order",
            )?;
            require(follow_up.status.contains(&Status::Event), "the training rows hold no event")
                .map(|()| 0)?
        }
    };
    require(classes == 0 || varies, "the training rows hold only one class; give rows of both")?;
    let is_sound = |weights: &[f64]| {
        weights.len() == classes && weights.iter().all(|weight| (1e-6..=1e6).contains(weight))
    };
    require(class_weights.is_none_or(is_sound), "give a weight for each class, from 1e-6 to 1e6")
}
