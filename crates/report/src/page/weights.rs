//! Sliders with which the reader weighs the tasks and watches the ranking follow.

use regretless_select::{Ranked, Selection};
use serde_json::{Value, json};

use super::emphasis::deciding_tasks;
use super::layout::{Panel, Part, WeightControl};
use crate::escape::printable;
use crate::number::count;
use crate::words::{findings, terms};

const MOST_SLIDERS: usize = 40;
/// The regrets kept from tasks with no slider: the worst for the ranking, the rest to break ties.
const KEPT_OF_THE_REST: usize = 4;
/// The most regrets in a page, which keeps it small for thousands of methods.
const MOST_REGRETS: usize = 50_000;

pub(super) fn panel(selection: &Selection) -> Panel {
    let sliders = deciding_tasks(selection, MOST_SLIDERS);
    let lines = &selection.ranking;
    let lines = &lines[..lines.len().min(MOST_REGRETS / (sliders.len() + KEPT_OF_THE_REST))];
    let rest: Vec<usize> =
        (0..selection.tasks.len()).filter(|task| !sliders.contains(task)).collect();
    let control = WeightControl {
        tasks: sliders.iter().map(|&task| printable(&selection.tasks[task]).into_owned()).collect(),
        methods: lines.iter().map(|line| method(selection, line, &sliders, rest.clone())).collect(),
    };
    let finding = findings::weight_tolerance(selection);
    let mut note =
        "Move a slider, and the ranking follows: each regret is multiplied by its task's weight."
            .to_owned();
    if selection.weights.is_some() {
        note += " The sliders act on top of the weights that were given.";
    }
    if !terms::is_minimax(selection) {
        note += " It uses minimax regret, not the criterion of the verdict.";
    }
    if sliders.len() < selection.tasks.len() {
        note +=
            &format!(" The {} hardest tasks have a slider; the rest still count.", sliders.len());
    }
    if lines.len() < selection.ranking.len() {
        note += &format!(" Only the leading {} methods take part.", count(lines.len()));
    }
    Panel::new("If some tasks matter more", finding).wide().with(Part::Weights(control)).note(note)
}

/// A method's weighted regrets: on each task with a slider, then its worst few on the others.
fn method(selection: &Selection, line: &Ranked, sliders: &[usize], mut rest: Vec<usize>) -> Value {
    let weight = |task: usize| selection.weights.as_ref().map_or(1.0, |weights| weights.0[task].1);
    let regret = |task: usize| weight(task) * selection.regret.row(line.index)[task];
    let worst_first = |a: &usize, b: &usize| regret(*b).total_cmp(&regret(*a)).then(a.cmp(b));
    if rest.len() > KEPT_OF_THE_REST {
        rest.select_nth_unstable_by(KEPT_OF_THE_REST, worst_first);
        rest.truncate(KEPT_OF_THE_REST);
    }
    rest.sort_by(worst_first);
    // Ten digits are shorter, and make regrets that differ only by rounding tie exactly.
    let rounded =
        |task: &usize| format!("{:.9e}", regret(*task)).parse::<f64>().unwrap_or_default();
    json!([
        printable(&line.method),
        sliders.iter().chain(&rest).map(rounded).collect::<Vec<_>>(),
        rest.first().map(|&task| printable(&selection.tasks[task])),
    ])
}
