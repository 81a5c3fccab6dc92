//! The pick or the blend beside one other method.

use regretless_select::{Comparison, Difference, Selection};

use super::terms;
use crate::number::{counted, lower, plain, trimmed, upper};

/// Why the blend is the pick although another method leads.
pub(super) fn blend_kept(selection: &Selection) -> Option<String> {
    let winner = selection.ranked(selection.observed_winner.as_ref()?)?;
    Some(format!(
        "{} was at worst {} behind the best, and the blend {}. Among {} such a lead can be luck, so the blend is kept.",
        winner.method,
        plain(winner.max_regret),
        plain(selection.best().max_regret),
        counted(selection.methods.len(), "method")
    ))
}

pub(super) fn simpler(selection: &Selection, noun: &str) -> Option<String> {
    let simpler = selection.simpler.as_ref()?;
    let (method, difference) = (&simpler.method, paired(selection, simpler, noun, "the pick"));
    Some(if simpler.mean.difference > 0.0 {
        format!("The simplest method that may be nearly as good is {method}. {difference}")
    } else {
        format!("{method} is simpler, and scored at least as well. {difference}")
    })
}

/// How a method's score differs from that of `standard`, on average and on its worst task.
pub(crate) fn paired(
    selection: &Selection,
    comparison: &Comparison,
    noun: &str,
    standard: &str,
) -> String {
    let Difference { difference, lower: least, upper: most } = comparison.mean;
    let mean = format!(
        "{} is {} than {standard}'s ({} interval: {} to {})",
        terms::score(selection),
        signed(difference, plain),
        terms::level(selection),
        signed(least, lower),
        signed(most, upper)
    );
    if comparison.by_task.0.len() == 1 {
        return format!("Its {mean}.");
    }
    let (task, widest) = comparison.widest();
    format!(
        "On average over the {noun}s, its {mean}. It compares least well on {task}: {}.",
        signed(widest.difference, plain)
    )
}

/// "0.012 worse" or "0.003 better", whichever way the metric runs.
fn signed(shortfall: f64, show: fn(f64) -> String) -> String {
    let shown = trimmed(&show(shortfall));
    match shown.strip_prefix('-') {
        Some(size) => format!("{size} better"),
        None => format!("{shown} worse"),
    }
}
