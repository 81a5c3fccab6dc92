//! The answer, how sure it is, and what should worry the reader.

use regretless_select::{Better, Criterion, Direction, Scale, Selection};

use super::grammar::listed;
use super::notes::{self, unscored_tasks};
use super::terms;
use crate::number::{self, count, counted, plain, trimmed};

pub(crate) struct Verdict {
    pub(crate) headline: String,
    /// The headline as a manuscript would report it.
    pub(crate) result: String,
    /// What was observed of the pick.
    pub(crate) claim: String,
    /// How much of that may be noise.
    pub(crate) certainty: String,
    /// What the pick is, for a reader who does not know its name.
    pub(crate) description: Option<String>,
    /// The criterion, the scale and the direction.
    pub(crate) basis: String,
    pub(crate) warnings: Vec<String>,
    pub(crate) remarks: Vec<String>,
}

impl Verdict {
    pub(crate) fn of(selection: &Selection) -> Self {
        let (warnings, remarks) = notes::worded(selection);
        Self {
            headline: format!("Use {}.", selection.pick),
            result: format!("{} was selected.", selection.pick),
            claim: claim(selection),
            certainty: certainty(selection),
            description: None,
            basis: format!(
                "Chosen by {}, on the {} scale; {}.",
                terms::criterion(selection.criterion),
                selection.scale,
                terms::direction(selection)
            ),
            warnings,
            remarks,
        }
    }
}

fn claim(selection: &Selection) -> String {
    if selection.criterion == Criterion::MinimaxRegret {
        return reach(selection);
    }
    let (objective, value) = (terms::objective(selection), plain(selection.best().value));
    format!("It has the least {objective}: {value}. {}", reach(selection))
}

/// How far the pick ever fell from the best, without weights.
fn reach(selection: &Selection) -> String {
    let worst = selection.best().unweighted_max_regret;
    let methods = counted(selection.methods.len(), "method");
    let place = match selection.tasks.len() {
        _ if !unscored_tasks(selection).is_empty() => "On every task for which it has a score",
        1 => "On the one task",
        _ => "On every task",
    };
    if selection.methods.len() == 1 {
        return "It is the only method.".to_owned();
    }
    if worst == 0.0 {
        return format!("{place} it had the best {} of {methods}.", terms::score(selection));
    }
    match selection.scale {
        Scale::Absolute => {
            let rest = format!("of the best of {methods}.");
            match &selection.metric {
                None => format!("{place} it scored within {} {rest}", plain(worst)),
                // An acronym reads as a unit; "0.1 accuracy" does not.
                Some(unit) if !unit.contains(char::is_lowercase) => {
                    format!("{place} it scored within {} {unit} {rest}", plain(worst))
                }
                Some(metric) => format!("{place} its {metric} was within {} {rest}", plain(worst)),
            }
        }
        Scale::Relative | Scale::Range => format!(
            "{place} its gap to the best of {methods} was at most {}% of {} (regret {}).",
            plain(100.0 * worst),
            yardstick(selection),
            plain(worst)
        ),
    }
}

/// What a relative or range regret is a share of.
fn yardstick(selection: &Selection) -> String {
    let is_positive = |method| {
        selection.scores.row(method).iter().all(|score| !score.is_sign_negative() || score.is_nan())
    };
    let all_positive = (0..selection.methods.len()).all(is_positive);
    match (selection.scale, &selection.better) {
        (Scale::Range, _) => "the gap from best to worst".to_owned(),
        (_, Direction::All(Better::Lower)) if all_positive => {
            format!("its own {}", terms::score(selection))
        }
        (_, Direction::All(Better::Higher)) if all_positive => {
            format!("the best {}", terms::score(selection))
        }
        _ => "the larger of the two scores".to_owned(),
    }
}

fn certainty(selection: &Selection) -> String {
    let (Some(noise), Some(bound)) = (&selection.uncertainty, selection.best().upper_bound) else {
        return notes::no_bounds(selection);
    };
    let subject = match (selection.criterion, selection.scale) {
        (Criterion::MinimaxRegret, Scale::Absolute) => "it is within".to_owned(),
        _ => format!("its {} is at most", terms::worst_regret(selection)),
    };
    let bound = trimmed(&number::upper(bound));
    let bound =
        format!("Allowing for noise, {subject} {bound} ({}).", terms::confidence(selection));
    let others: Vec<&String> =
        noise.plausible.iter().filter(|name| **name != selection.pick).collect();
    let rivals = match others.len() {
        _ if selection.ranking.len() == 1 => return bound,
        _ if selection.best().plausible == Some(false) => {
            format!("If only the worst task counted, the data would favour {}.", listed(&others))
        }
        0 if terms::is_minimax(selection) => {
            let complete =
                if selection.incomplete.0.is_empty() { "" } else { " with complete scores" };
            format!("Every other method{complete} is ruled out.")
        }
        0 => "It is also the only plausible pick by minimax regret.".to_owned(),
        left => {
            let (subject, object) = match left {
                1 => (listed(&others), "the two"),
                _ if left + 1 == selection.ranking.len() => {
                    (format!("{} other methods", count(left)), "any of the methods")
                }
                _ => (format!("{} other methods", count(left)), "them from it"),
            };
            let criterion = if terms::is_minimax(selection) { "" } else { " by minimax regret" };
            format!("{subject} cannot be ruled out{criterion}: the data cannot separate {object}.")
        }
    };
    format!("{bound} {rivals}")
}
