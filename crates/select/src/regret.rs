//! The three regret scales, and which of them is safe to assume.

use regretless_kernels::Matrix;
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

/// The scale to use, and whether scores can be compared across tasks.
///
/// `scores` has a row for each task, in the input's own sign.
pub fn choose_scale(
    asked: Option<Scale>,
    tasks: &[&Task],
    scores: &Matrix,
) -> Result<(Scale, bool), Error> {
    let unlike = unlike(tasks);
    let shared = unlike.clone().or_else(|| unbounded(tasks, scores));
    let scale = match (asked, &shared) {
        (Some(scale), _) => scale,
        _ if tasks.iter().all(|task| task.better == Better::Lower) => Scale::Relative,
        (None, None) => Scale::Absolute,
        (None, Some(reason)) => return Err(Error::ScaleNeeded(reason.clone())),
    };
    Ok((scale, shared.is_none() || (scale == Scale::Absolute && unlike.is_none())))
}

/// Why the tasks do not measure the same thing, if they do not.
fn unlike(tasks: &[&Task]) -> Option<String> {
    let first = tasks[0];
    let metric =
        |task: &Task| task.metric.as_ref().map_or("unnamed".into(), |name| format!("{name:?}"));
    if let Some(other) = tasks.iter().find(|task| task.better != first.better) {
        return Some(format!(
            "{} is better on {:?} but {} on {:?}",
            first.better, first.name, other.better, other.name
        ));
    }
    let other = tasks.iter().find(|task| task.metric != first.metric)?;
    Some(format!(
        "the metric is {} on {:?} but {} on {:?}",
        metric(first),
        first.name,
        metric(other),
        other.name
    ))
}

/// Why the scores are not on one bounded scale, if they are not.
fn unbounded(tasks: &[&Task], scores: &Matrix) -> Option<String> {
    let spans = || tasks.iter().zip(scores.iter_rows().map(|row| Span::of(row.iter().copied())));
    let outside = |span: &Span| span.worst < 0.0 || span.best > 1.0;
    if let Some((task, span)) = spans().find(|(task, span)| !task.bounded && outside(span)) {
        return Some(format!(
            "the scores are on no known bounded scale (on {:?} they run from {:?} to {:?})",
            task.name, span.worst, span.best
        ));
    }
    let (percent, _) = spans().find(|(_, span)| span.best > 1.0)?;
    let (fraction, _) = spans().find(|(_, span)| span.best > 0.0 && span.best <= 1.0)?;
    Some(format!(
        "the scores look like percentages on {:?} but like fractions on {:?}",
        percent.name, fraction.name
    ))
}
