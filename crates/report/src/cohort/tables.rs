//! A cohort's tables, for the terminal and the page alike.

use std::collections::HashMap;

use regretless_study::{Estimate, Evaluation, TaskReport};

use crate::grid::{Cell, Grid};
use crate::number::{beside, fine_percent};
use crate::words::grammar::capitalised;
use crate::words::terms;

const STRONGEST_FEATURES: usize = 3;

/// What a clinician calls a task: an outcome, unless each site's is a task of its own.
pub(super) fn task_noun(evaluation: &Evaluation) -> &'static str {
    let by_site = evaluation.settings.as_ref().is_none_or(|settings| settings.tasks_by.is_some());
    if by_site { "task" } else { "outcome" }
}

/// Each task's size, and how the pick does on it.
pub(super) fn scores(evaluation: &Evaluation) -> Grid {
    let selection = &evaluation.selection;
    let by_task: HashMap<_, _> =
        selection.by_task.iter().map(|scores| (&scores.task, scores)).collect();
    Grid::of(evaluation.tasks.iter().map(|task| (task, by_task.get(&task.name).copied())))
        .column(&capitalised(task_noun(evaluation)), |(task, _)| &task.name)
        .column("Rows", |(task, _)| Cell::Count(task.rows))
        .column("Positives", |(task, _)| Cell::Count(task.positives))
        .column(&capitalised(terms::score(selection)), |(_, scores)| scores?.pick_score)
        .column(&format!("{} interval", terms::level(selection)), |(_, scores)| {
            scores?.pick_interval.map(Cell::interval)
        })
        .column("Behind the best by", |(_, scores)| Some(scores?.pick_regret))
        .column("Best method", |(_, scores)| Some(&scores?.oracle))
        .finish()
}

pub(super) fn features(evaluation: &Evaluation) -> Grid {
    let strongest = |task: &TaskReport| {
        let features = task.strongest_features.iter().take(STRONGEST_FEATURES);
        let named: Vec<_> =
            features.map(|feature| format!("{} ({:.2})", feature.name, feature.auroc)).collect();
        (!named.is_empty()).then(|| Cell::text(named.join(", ")))
    };
    Grid::of(&evaluation.tasks)
        .column(&capitalised(task_noun(evaluation)), |task| &task.name)
        .column("Prevalence", |task| {
            Cell::number(task.positives as f64 / task.rows as f64, fine_percent)
        })
        .column("Strongest single features (AUROC alone)", strongest)
        .finish()
}

/// The parts of each aggregator's regret on its worst task, if they were asked for.
pub(super) fn decomposition(evaluation: &Evaluation) -> Option<Grid> {
    let worst =
        evaluation.decomposition.iter().filter_map(|split| Some((&split.method, split.worst()?)));
    let largest = worst.clone().map(|(_, parts)| parts.regret().abs()).reduce(f64::max)?;
    let cell = |Estimate { value, standard_error }| {
        let error = standard_error
            .filter(|error| *error > 0.0)
            .map(|error| format!(" ± {}", beside(error, largest)));
        Cell::Number(value, beside(value, largest) + &error.unwrap_or_default())
    };
    let grid = Grid::of(worst)
        .column("Aggregator", |(method, _)| method)
        .column("Worst task", |(_, parts)| &parts.task)
        .column("Structural regret", |(_, parts)| cell(parts.structural))
        .column("Estimation regret", |(_, parts)| cell(parts.estimation));
    Some(grid.finish())
}
