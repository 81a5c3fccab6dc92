//! Telling tasks and methods from averages, ranks, sizes and spreads.

mod evidence;
mod side;
mod verdict;

use regretless_error::{Edit, Error, Problem, message, quoted, setting};

use self::side::{Line, Side};
use self::verdict::{ENCLOSED, Verdict, judge};
use crate::keys::Axis;
use crate::means::means;
use crate::names::metric::Metric;
use crate::names::non_scores::Suspicion;
use crate::records::{Entry, Records};

/// Leaves out the names on `axis` that hold no scores, and asks about those in doubt.
pub(super) fn leave_out_non_scores(
    records: &mut Records,
    axis: Axis,
    are_units_mixed: bool,
) -> Result<(), Error> {
    if axis == Axis::Task && !records.layout.tasks.is_empty() {
        return Ok(());
    }
    let values = means(records, axis)?;
    let side = Side::new(records, axis, &values, are_units_mixed);
    let verdicts = verdicts(&side);
    let doubts = side.lines.iter().zip(&verdicts).filter_map(|(line, verdict)| match verdict {
        Verdict::Doubtful(reason) => Some(ask(records.source, axis, line, reason)),
        _ => None,
    });
    Error::check(doubts.collect())?;
    let others: Vec<_> =
        (0..verdicts.len()).filter(|&at| verdicts[at] == Verdict::NoScores).collect();
    if others.len() == verdicts.len() && !side.are_columns {
        return Ok(());
    }
    let metric = others.iter().find_map(|&at| side.metric_of_average(&side.lines[at])).cloned();
    let noun = axis.noun();
    records.leave_out(
        axis,
        &others,
        message!("they are no {noun}s ({} uses them)", setting("keep")),
    );

    let is_unnamed = |entry: &Entry| *records.metric_of(entry) == Metric::default();
    let is_in_names = |name: &String| Metric::within(name).is_some();
    if let Some(metric) = metric
        && records.scored().all(is_unnamed)
        && !records.names(Axis::Task).iter().all(is_in_names)
    {
        let label = metric.label.as_deref().unwrap_or_default();
        records
            .notes
            .push(message!("the scores are taken to be {label}, as their average is called so"));
        records.set_metrics(vec![Some(metric); records.names(Axis::Task).len()]);
    }
    Ok(())
}

/// Facts about a model or a data set mostly stand together, so a column among them is judged again.
fn verdicts(side: &Side) -> Vec<Verdict> {
    let mut verdicts: Vec<_> = side.lines.iter().map(|line| judge(side, line, false)).collect();
    let is_fact =
        |at: usize| verdicts[at] != Verdict::Scores && side.is_unlike_scores(&side.lines[at]);
    let is_enclosed = |&at: &usize| {
        let is_last = at + 1 == verdicts.len();
        is_fact(at - 1)
            && if is_last { side.lines[at].suspicion > Suspicion::None } else { is_fact(at + 1) }
    };
    let scores: Vec<_> =
        (1..verdicts.len()).filter(|&at| verdicts[at] == Verdict::Scores).collect();
    let enclosed: Vec<_> = scores.iter().copied().filter(is_enclosed).collect();
    // Ignoring a doubtful column takes this evidence away, so what rests on it is then asked about too.
    let must_ask = verdicts.iter().any(|verdict| matches!(verdict, Verdict::Doubtful(_)));
    for &at in enclosed.iter().filter(|_| side.are_columns && scores.len() >= 3 * enclosed.len()) {
        verdicts[at] = match judge(side, &side.lines[at], true) {
            Verdict::NoScores if must_ask => Verdict::Doubtful(ENCLOSED),
            verdict => verdict,
        };
    }
    verdicts
}

fn ask(source: &str, axis: Axis, line: &Line, reason: &str) -> Problem {
    let [ignore, keep] = ["ignore", "keep"].map(|name| setting(name).with([line.name]));
    Problem::new(source, format!("{} may be no {}: {reason}", quoted(line.name), axis.noun()))
        .remedy(message!("Pass {}, or {} if it is one", &ignore, keep))
        .edit(Edit::Add(ignore))
}
