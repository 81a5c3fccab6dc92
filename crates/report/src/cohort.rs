//! What a cohort adds to the verdict and the tables of a selection.

use regretless_study::{Estimate, Evaluation, Note, RegretParts};

use crate::grid::{Cell, Grid};
use crate::number::beside;
use crate::words::Verdict;

pub(crate) fn lacks_signal(evaluation: &Evaluation) -> bool {
    evaluation.notes.iter().any(|note| matches!(note, Note::NoSignal { all: true, .. }))
}

fn description(evaluation: &Evaluation) -> Option<String> {
    Some(format!("{} is {}.", evaluation.selection.pick, evaluation.pick_description.as_ref()?))
}

/// Puts the cohort's warnings first. With no signal at all, it withdraws the recommendation.
pub(crate) fn qualify(verdict: &mut Verdict, evaluation: &Evaluation) {
    if lacks_signal(evaluation) {
        verdict.headline = "Nothing beats chance.".to_owned();
        verdict.claim = "No method can be recommended for these data.".to_owned();
        verdict.certainty =
            format!("{} ranks first, but only among guesses.", evaluation.selection.pick);
        verdict.warnings.clear();
    } else {
        verdict.description = description(evaluation);
    }
    let warnings = evaluation.notes.iter().filter(|note| note.is_warning());
    verdict.warnings.splice(0..0, warnings.map(Note::to_string));
}

/// The size of each of the first `limit` tasks.
pub(crate) fn size_grid(evaluation: &Evaluation, limit: usize) -> Grid {
    let tasks = || evaluation.tasks.iter().take(limit);
    Grid::default()
        .column("task", "Task", tasks().map(|task| Cell::text(&task.name)))
        .column("rows", "Rows", tasks().map(|task| Cell::Count(task.rows)))
        .column("positives", "Positives", tasks().map(|task| Cell::Count(task.positives)))
}

/// Each aggregator, and the parts of its regret on its worst task.
pub(crate) fn worst_parts(evaluation: &Evaluation) -> (Vec<&str>, Vec<&RegretParts>) {
    let splits = evaluation.decomposition.iter();
    splits.filter_map(|split| Some((split.method.as_str(), split.worst()?))).unzip()
}

pub(crate) fn decomposition_grid(evaluation: &Evaluation) -> Grid {
    let (methods, parts) = worst_parts(evaluation);
    let largest = parts.iter().map(|parts| parts.regret().abs()).fold(0.0, f64::max);
    let cell = |Estimate { value, standard_error }| {
        let error = standard_error
            .filter(|error| *error > 0.0)
            .map(|error| format!(" ± {}", beside(error, largest)));
        Cell::Number(value, beside(value, largest) + &error.unwrap_or_default())
    };
    Grid::default()
        .column("method", "Aggregator", methods.into_iter().map(Cell::text))
        .column("task", "Worst task", parts.iter().map(|parts| Cell::text(&parts.task)))
        .column("structural", "Structural regret", parts.iter().map(|parts| cell(parts.structural)))
        .column("estimation", "Estimation regret", parts.iter().map(|parts| cell(parts.estimation)))
}
