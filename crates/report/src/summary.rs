//! The answer for a terminal or a document: the verdict, the ranking, and what else was found.

use regretless_select::Selection;
use regretless_study::{Evaluation, TaskReport};

use crate::document::{Document, Markup};
use crate::grid::Cell;
use crate::number::counted;
use crate::words::{criteria, findings, terms};
use crate::{Report, cohort, ranking};

/// The lines of the ranking that a terminal shows.
const SCREEN_LINES: usize = 10;
/// The tasks of a cohort that it shows.
const SCREEN_TASKS: usize = 12;

pub(crate) fn summary(report: &Report, markup: Markup) -> String {
    let (selection, verdict) = (report.selection, report.verdict());
    let limit = if markup == Markup::Text { SCREEN_LINES } else { usize::MAX };
    let unshown = selection.ranking.len().saturating_sub(limit);
    let rest = format!("{}: --format csv lists them all.", counted(unshown, "more method"));
    let answer = [format!("{} {}", verdict.headline, verdict.claim), verdict.certainty];
    let mut document = Document::default()
        .paragraph(answer.into_iter().chain(verdict.description).chain([verdict.basis]))
        .list(verdict.warnings.into_iter().chain(verdict.remarks))
        .grid(ranking::brief(selection, limit))
        .paragraph((unshown > 0).then_some(rest))
        .list(further_findings(selection, markup));
    if let Some(evaluation) = report.evaluation {
        document = with_cohort(
            document,
            evaluation,
            if markup == Markup::Text { SCREEN_TASKS } else { usize::MAX },
        );
    }
    document.render(markup)
}

fn with_cohort(document: Document, evaluation: &Evaluation, limit: usize) -> Document {
    let by_task = &evaluation.selection.by_task;
    let summary = |task: &TaskReport| by_task.iter().find(|summary| summary.task == task.name);
    let tasks = || evaluation.tasks.iter().take(limit).filter_map(summary);
    let metric = evaluation.metric.label();
    let grid = cohort::size_grid(evaluation, limit)
        .column(
            "score",
            format!("Pick's {metric}"),
            tasks().map(|task| Cell::figure(task.pick_score)),
        )
        .column("best", "Best", tasks().map(|task| Cell::figure(task.best_score)))
        .column("oracle", "Best method", tasks().map(|task| Cell::text(&task.oracle)));
    let unshown = evaluation.tasks.len().saturating_sub(limit);
    let rest = (unshown > 0)
        .then(|| format!("{}: report.html shows them all.", counted(unshown, "more task")));
    let document = document.grid(grid).paragraph(rest);
    if evaluation.decomposition.is_empty() {
        document
    } else {
        document.grid(cohort::decomposition_grid(evaluation))
    }
}

/// What the user asked for, then what would change the answer. A document has room for more.
fn further_findings(selection: &Selection, markup: Markup) -> Vec<String> {
    let mut found = Vec::new();
    found.extend(selection.portfolio.as_ref().map(|set| findings::portfolio(selection, set)));
    if terms::is_trivial(selection) {
        return found;
    }
    found.extend(selection.robust.as_ref().map(|_| findings::radius_path(selection)));
    found.extend(criteria::disagreements(selection));
    found.push(findings::weight_tolerance(selection));
    found.extend(findings::without_task(selection));
    if !findings::deciding_methods(selection).is_empty() {
        found.push(findings::without_method(selection));
    }
    if markup != Markup::Text {
        found.extend(findings::resampling(selection));
        found.push(findings::game(selection));
        found.extend(findings::rank_test(selection));
    }
    found
}
