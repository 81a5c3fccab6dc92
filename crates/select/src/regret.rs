//! The three regret scales, and which of them is safe to assume.

use regretless_error::{Problem, message, setting};
use regretless_kernels::simd::*;

use crate::{Better, Error, Scale, Task, numeric};

/// The best and worst of a task's higher-is-better scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub best: f64,
    pub worst: f64,
}

impl Span {
    pub fn of(scores: impl Iterator<Item = f64> + Clone) -> Self {
        Self { best: numeric::max(scores.clone()), worst: numeric::min(scores) }
    }

    /// What the gap between two scores is divided by.
    #[inline(always)]
    pub fn unit(self, scale: Scale, a: f64, b: f64) -> f64 {
        match scale {
            Scale::Absolute => 1.0,
            Scale::Relative => a.abs().max(b.abs()),
            Scale::Range => self.best - self.worst,
        }
    }

    /// How far `score` is behind `rival`. 0 ÷ 0 is 0, and a missing score stays NaN.
    #[inline(always)]
    pub fn gap(self, scale: Scale, rival: f64, score: f64) -> f64 {
        let unit = self.unit(scale, rival, score);
        if unit > 0.0 { (rival - score) / unit } else { rival - score }
    }

    #[inline(always)]
    pub fn regret(self, scale: Scale, score: f64) -> f64 {
        self.gap(scale, self.best, score)
    }

    /// The [`regret`](Self::regret) in each lane, each with a span of its own.
    #[inline(always)]
    pub fn regrets<S: Simd>(
        scale: Scale,
        best: f64x8<S>,
        worst: f64x8<S>,
        scores: f64x8<S>,
    ) -> f64x8<S> {
        let unit = match scale {
            Scale::Absolute => return best - scores,
            Scale::Relative => best.abs().max(scores.abs()),
            Scale::Range => best - worst,
        };
        unit.simd_gt(0.0).select((best - scores) / unit, best - scores)
    }
}

impl Better {
    /// Turns a score into one for which higher is better, and back. Never gives −0.
    pub(crate) fn orient(self, score: f64) -> f64 {
        match self {
            Self::Higher => score + 0.0,
            Self::Lower => 0.0 - score,
        }
    }
}

/// The regret scale that is safe to assume for tasks, each given with its least and its greatest score.
///
/// # Errors
/// If there is none.
pub fn default_scale(tasks: &[(&Task, (f64, f64))]) -> Result<Scale, Error> {
    if tasks.iter().all(|(task, _)| task.better == Better::Lower) {
        return Ok(Scale::Relative);
    }
    let Some(reason) = unlike(tasks).or_else(|| unbounded(tasks)) else {
        return Ok(Scale::Absolute);
    };
    let [relative, range, absolute] =
        [Scale::Relative, Scale::Range, Scale::Absolute].map(|scale| setting("regret").is(scale));
    let remedy = message!(
        "Say how to measure regret: {} (the gap to a task's best score, as a share of the larger score), \
         {} (as a share of the span from its best to its worst score) or {} (in the scores' own units, \
         which all tasks must share)",
        relative,
        range,
        absolute
    );
    Err(Problem::new("", reason).remedy(remedy).into())
}

/// Whether scores can be compared across tasks.
pub fn share_a_scale(tasks: &[(&Task, (f64, f64))], scale: Scale) -> bool {
    unlike(tasks).is_none() && (scale == Scale::Absolute || unbounded(tasks).is_none())
}

/// Why the tasks do not measure the same thing, if they do not.
fn unlike(tasks: &[(&Task, (f64, f64))]) -> Option<String> {
    let (first, _) = tasks.first()?;
    let metric =
        |task: &Task| task.metric.as_ref().map_or("unnamed".into(), |name| format!("{name:?}"));
    if let Some((other, _)) = tasks.iter().find(|(task, _)| task.better != first.better) {
        return Some(format!(
            "{} is better on {:?} but {} on {:?}",
            first.better, first.name, other.better, other.name
        ));
    }
    let (other, _) = tasks.iter().find(|(task, _)| task.metric != first.metric)?;
    Some(format!(
        "the metric is {} on {:?} but {} on {:?}",
        metric(first),
        first.name,
        metric(other),
        other.name
    ))
}

/// Why the scores are not on one bounded scale, if they are not.
fn unbounded(tasks: &[(&Task, (f64, f64))]) -> Option<String> {
    let is_outside = |&&(task, (least, most)): &&(&Task, (f64, f64))| {
        !task.bounded && (least < 0.0 || most > 1.0)
    };
    if let Some((task, (least, most))) = tasks.iter().find(is_outside) {
        return Some(format!(
            "the scores are on no known bounded scale (on {:?} they run from {least:?} to {most:?})",
            task.name
        ));
    }
    let (percent, _) = tasks.iter().find(|(_, (_, most))| *most > 1.0)?;
    let (fraction, _) = tasks.iter().find(|(_, (_, most))| *most > 0.0 && *most <= 1.0)?;
    Some(format!(
        "the scores look like percentages on {:?} but like fractions on {:?}",
        percent.name, fraction.name
    ))
}
