//! The section on the cohort: each task's size, strongest features and curves.

use regretless_metrics::Curves;
use regretless_study::{Evaluation, TaskReport};

use super::tables;
use crate::chart::paint::{self, Marker, Paint};
use crate::chart::{Axis, Chart, Key, Plot, Point};
use crate::page::layout::{Panel, Part, Section};

const OPEN_TASKS: usize = 4;
const OPEN_ROWS: usize = 12;
const MOST_TASKS: usize = 48;
const SIZE: Point = (300.0, 236.0);

pub(super) fn section(evaluation: &Evaluation) -> Option<Section> {
    let finding = "Check that each of these features is known before the outcome is. One that is not makes every score too high.";
    let features = Panel::new("The strongest single features", finding)
        .wide()
        .table(tables::features(evaluation), OPEN_ROWS);
    let (open, rest) = evaluation.tasks.split_at(evaluation.tasks.len().min(OPEN_TASKS));
    let open = open.iter().map(|task| Panel::new(&task.name, "").wide().with(charts(task)));
    let more = (!rest.is_empty()).then(|| {
        let panel =
            Panel::new("More tasks", format!("Curves are drawn for the first {MOST_TASKS} tasks."))
                .wide();
        rest.iter()
            .take(MOST_TASKS - OPEN_TASKS)
            .fold(panel, |panel, task| panel.folded(&task.name, charts(task)))
    });
    let introduction = "The curves use held-out predictions only. ROC and precision–recall curves \
        are better the higher they run, and the dotted line is chance. A well calibrated model follows the diagonal.";
    let panels = [features].into_iter().chain(open).chain(more).map(Some);
    Section::of("cohort", "The cohort, task by task", introduction, panels)
}

/// The task's best method, unless that is the pick, and then the pick, so that it is drawn on top.
fn series(task: &TaskReport) -> Vec<(&str, &Curves, Paint, Marker)> {
    let rival = Marker::disc(3.2, Paint::fill(paint::WHITE).edged(paint::RIVAL, 1.5));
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
    let chance = task.positives as f64 / task.rows as f64;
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
