//! Why other criteria pick other methods.

use regretless_select::{Criterion, Disagreement, Selection};

use super::grammar::joined;
use super::terms;
use crate::number::plain;

/// A sentence for each method that another criterion picks, or one saying that all agree.
pub(crate) fn disagreements(selection: &Selection) -> Vec<String> {
    let mut by_method: Vec<Vec<&Disagreement>> = Vec::new();
    for other in &selection.disagreements {
        match by_method.iter_mut().find(|group| group[0].method == other.method) {
            Some(group) => group.push(other),
            None => by_method.push(vec![other]),
        }
    }
    if by_method.is_empty() && selection.ranking.len() > 1 {
        return vec![format!("Every other criterion picks {} too.", selection.pick)];
    }
    by_method.iter().map(|group| sentence(selection, group)).collect()
}

fn sentence(selection: &Selection, group: &[&Disagreement]) -> String {
    let first = group[0];
    let criteria: Vec<String> =
        group.iter().map(|other| terms::measure(other.criterion).to_owned()).collect();
    let price = if first.regret > first.pick_regret && terms::is_minimax(selection) {
        format!(
            ", but its regret on {} is {}, where the pick's is {}",
            first.worst_task,
            plain(first.regret),
            plain(first.pick_regret)
        )
    } else {
        format!(", but does no better by {}", terms::measure(selection.criterion))
    };
    format!(
        "Going by {} would pick {}: it {}{price}.",
        joined(&criteria),
        first.method,
        merit(first)
    )
}

fn merit(other: &Disagreement) -> String {
    if other.value == other.pick_value {
        return format!("ties on {} ({})", terms::measure(other.criterion), plain(other.value));
    }
    let merit = match other.criterion {
        Criterion::Mean => "is closer on average",
        Criterion::Maximin => "has a better worst score",
        Criterion::Wins => "wins more tasks",
        Criterion::MeanRank => "ranks better on average",
        _ => "has a smaller worst regret",
    };
    format!("{merit} ({} against {})", plain(other.value), plain(other.pick_value))
}
