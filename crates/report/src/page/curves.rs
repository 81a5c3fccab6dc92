//! The section on the cohort: each task's size, strongest features and curves.

use regretless_metrics::Curves;
use regretless_select::TaskSummary;
use regretless_study::{Evaluation, TaskReport};

use super::layout::{Panel, Part, Section};
use crate::chart::paint::{self, Paint};
use crate::chart::{Axis, Chart, Key, Marker, Plot, Point};
use crate::cohort::size_grid;
use crate::grid::Cell;
use crate::number::{count, counted, figure, fine_percent};

const OPEN_TASKS: usize = 12;
const MOST_TASKS: usize = 48;
const FEATURES: usize = 3;
const SIZE: Point = (300.0, 236.0);

pub(super) fn section(evaluation: &Evaluation) -> Option<Section> {
    let summary = |task: &TaskReport| {
        evaluation.selection.by_task.iter().find(|summary| summary.task == task.name)
    };
    let tasks: Vec<_> =
        evaluation.tasks.iter().filter_map(|task| Some((task, summary(task)?))).collect();
    let (open, rest) = tasks.split_at(tasks.len().min(OPEN_TASKS));
    let open = open.iter().map(|(task, summary)| {
        Panel::new(&task.name, finding(evaluation, task, summary)).wide().with(charts(task))
    });
    let folded = &rest[..rest.len().min(MOST_TASKS - OPEN_TASKS)];
    let more = (!folded.is_empty()).then(|| {
        let finding = format!(
            "Curves for {} of the {}.",
            count(folded.len()),
            counted(rest.len(), "other task")
        );
        let panel = Panel::new("More tasks", finding).wide();
        folded.iter().fold(panel, |panel, (task, _)| panel.folded(&task.name, charts(task)))
    });
    let introduction = "The curves use held-out predictions only. ROC and precision–recall curves \
        are better the higher they run, and the dotted line is chance. A well calibrated model follows the diagonal.";
    let panels = [overview(evaluation)].into_iter().chain(open).chain(more).map(Some);
    Section::of("cohort", "The cohort, task by task", introduction, panels)
}

fn prevalence(task: &TaskReport) -> f64 {
    task.positives as f64 / task.rows as f64
}

fn overview(evaluation: &Evaluation) -> Panel {
    let share = |task| Cell::number(prevalence(task), fine_percent);
    let features = |task: &TaskReport| {
        let strongest = task.strongest_features.iter().take(FEATURES);
        let named: Vec<String> =
            strongest.map(|feature| format!("{} ({:.2})", feature.name, feature.auroc)).collect();
        if named.is_empty() { Cell::Missing } else { Cell::text(named.join(", ")) }
    };
    let grid = size_grid(evaluation, usize::MAX)
        .column("prevalence", "Prevalence", evaluation.tasks.iter().map(share))
        .column(
            "features",
            "Strongest single features (AUROC alone)",
            evaluation.tasks.iter().map(features),
        )
        .without_empty_columns();
    if evaluation.tasks.iter().all(|task| task.strongest_features.is_empty()) {
        return Panel::new("Rows and positives", "").wide().with(grid);
    }
    let finding = "Check that each of these features is known before the outcome is. One that is not makes every score too high.";
    Panel::new("Rows, positives and the strongest single features", finding).wide().with(grid)
}

fn finding(evaluation: &Evaluation, task: &TaskReport, summary: &TaskSummary) -> String {
    let metric = evaluation.metric.label();
    let size = format!("{} in {}.", counted(task.positives, "positive"), counted(task.rows, "row"));
    let best = figure(summary.best_score);
    match summary.pick_score {
        _ if task.pick.method == task.best.method => {
            format!("{size} The pick is the best here, with {metric} {best}.")
        }
        Some(score) => format!(
            "{size} The pick has {metric} {}; the best, {}, has {best}.",
            figure(score),
            task.best.method
        ),
        None => {
            format!("{size} The pick has no score here; {} has {metric} {best}.", task.best.method)
        }
    }
}

/// The task's best method, unless that is the pick, and then the pick, so that it is drawn on top.
fn series(task: &TaskReport) -> Vec<(&str, &Curves, Paint, Marker)> {
    let rival = Marker {
        radius: 3.2,
        paint: Paint::fill(paint::WHITE).edged(paint::RIVAL, 1.5),
        ..paint::HOLLOW_MARKER
    };
    let best = (task.best.method.as_str(), &task.best.curves, paint::RIVAL_LINES[0], rival);
    let pick = (
        task.pick.method.as_str(),
        &task.pick.curves,
        Paint::stroke(paint::PICK, 2.0),
        Marker { radius: 4.5, ..paint::PICK_MARKER },
    );
    if task.best.method == task.pick.method { vec![pick] } else { vec![best, pick] }
}

fn charts(task: &TaskReport) -> Part {
    let chance = prevalence(task);
    let roc = curve(
        task,
        ["ROC curve", "1 − specificity", "Sensitivity"],
        [(0.0, 0.0), (1.0, 1.0)],
        |curves| &curves.roc,
    );
    let titles = ["Precision–recall curve", "Recall (sensitivity)", "Precision"];
    let precision =
        curve(task, titles, [(0.0, chance), (1.0, chance)], |curves| &curves.precision_recall);
    Part::Strip(vec![roc, precision, calibration(task)])
}

fn curve(
    task: &TaskReport,
    [title, across, up]: [&str; 3],
    chance: [Point; 2],
    points: fn(&Curves) -> &[[f64; 2]],
) -> Chart {
    let unit = |title| Axis::from_zero(title, [1.0]);
    let mut plot = Plot::new(&format!("{title} for {}", task.name), SIZE, unit(across), unit(up));
    plot.line(chance, paint::GUIDE_LINE);
    for (method, curves, paint, _) in series(task) {
        plot.line(points(curves).iter().map(|&[x, y]| (x, y)), paint).tip(method);
    }
    with_legend(plot, task)
}

fn calibration(task: &TaskReport) -> Chart {
    let bins = || task.pick.curves.calibration.iter().chain(&task.best.curves.calibration);
    let axis = |title| Axis::from_zero(title, bins().flat_map(|bin| [bin.predicted, bin.observed]));
    let end = axis("").end();
    let mut plot = Plot::new(
        &format!("Calibration for {}", task.name),
        SIZE,
        axis("Predicted risk"),
        axis("Observed risk"),
    );
    plot.line([(0.0, 0.0), (end, end)], paint::GUIDE_LINE);
    for (method, curves, paint, marker) in series(task) {
        let points = || curves.calibration.iter().map(|bin| (bin.predicted, bin.observed));
        plot.line(points(), paint).tip(method);
        for point in points() {
            plot.marker(point, marker);
        }
    }
    with_legend(plot, task)
}

fn with_legend(mut plot: Plot, task: &TaskReport) -> Chart {
    let entries = series(task).into_iter().rev();
    plot.chart.legend(entries.map(|(method, _, paint, _)| (Key::Line(paint), method.to_owned())));
    plot.chart
}
