//! The page for a minimax fit: its coefficients and its worst-case risk along ε.

use regretless_study::minimax::{Path, PathPoint, Summary};

use super::layout::{KeyFigure, Page, Panel, Section};
use crate::MinimaxReport;
use crate::chart::paint::{self, Paint};
use crate::chart::{Axis, COLUMN_WIDTH, Key, PAGE_WIDTH, Plot, Point};
use crate::number::{self, count, counted, figure, plain, trimmed};

/// The coefficients whose paths are drawn; the first few are named.
const MOST_PATHS: usize = 200;
const OPEN_TERMS: usize = 20;
const MOST_TERMS: usize = 2000;
const UNNAMED_LINE: Paint = Paint::stroke(paint::GREY, 0.7);

impl MinimaxReport<'_> {
    /// The self-contained page. It shows the path along ε if the fit was asked for one.
    pub fn html(&self) -> String {
        let summary = self.summary;
        let mut lead = self.lead();
        let mut remarks = lead.split_off(lead.len().min(2));
        remarks.extend(self.caveats());
        remarks.extend(
            summary.notes.iter().filter(|note| !note.is_warning()).map(|note| note.finding()),
        );
        remarks.push(format!("The input's BLAKE3 hash is {}.", summary.input.hash));
        let sections =
            [summary.path.as_ref().and_then(|path| along_epsilon(summary, path)), self.model()];
        Page {
            subject: summary.input.name.clone(),
            headline: self.headline(),
            lead,
            scores: Vec::new(),
            key_figures: key_figures(summary),
            warnings: self.warnings(),
            remarks,
            sections: sections.into_iter().flatten().collect(),
        }
        .html()
    }

    fn model(&self) -> Option<Section> {
        let used = self.summary.terms.iter().filter(|term| term.is_used()).count();
        let mut coefficients =
            Panel::new("Coefficients", self.reading()).wide().with(self.coefficients(OPEN_TERMS));
        if used > OPEN_TERMS {
            let summary = format!("The {} largest", count(used.min(MOST_TERMS)));
            coefficients = coefficients
                .note(format!(
                    "The {OPEN_TERMS} of {} that are largest for one standard deviation.",
                    count(used)
                ))
                .folded(summary, self.coefficients(MOST_TERMS));
        }
        let entries = self.entries().map(|grid| {
            Panel::new("The order of entry", "As ε falls, these come into the model.").with(grid)
        });
        Section::of("model", "The chosen model", "", [Some(coefficients), entries])
    }
}

fn key_figures(summary: &Summary) -> Vec<KeyFigure> {
    let held_out = summary.cross_validation.map(|held_out| {
        let meaning = format!(
            "loss on held-out rows, against {} without features",
            plain(summary.baseline_loss)
        );
        KeyFigure::new(plain(held_out.loss), meaning)
    });
    let risk = trimmed(&number::upper(summary.worst_case_risk));
    let epsilon = summary.epsilon.iter().copied().fold(0.0, f64::max);
    let others = [
        KeyFigure::new(risk, "worst-case risk on these rows; no bound for new ones"),
        KeyFigure::new(plain(epsilon), "ε, the drift that the model guards against"),
        KeyFigure::new(count(summary.selected.len()), "of the features are used"),
    ];
    held_out.into_iter().chain(others).collect()
}

fn along_epsilon(summary: &Summary, path: &Path) -> Option<Section> {
    let introduction = "ε is how far an adversary may shift the link between the features and the \
        target. The more it may, the less the features can be trusted: coefficients shrink, and the worst case rises.";
    drawn(path).nth(1)?;
    let panels = [Some(coefficients(summary, path)), Some(risk(summary, path)), tuning(path)];
    Section::of("path", "The path along ε", introduction, panels)
}

/// The fits that a logarithmic axis can hold.
fn drawn(path: &Path) -> impl Iterator<Item = &PathPoint> {
    path.points.iter().filter(|point| point.epsilon > 0.0)
}

/// A plot along ε with the chosen fit marked, and that mark's entry for the legend.
fn plot(title: &str, size: Point, path: &Path, up: Axis) -> (Plot, Vec<(Key, String)>) {
    let across = Axis::logarithmic("ε, log scale", drawn(path).map(|point| point.epsilon));
    let (mut plot, mut legend) = (Plot::new(title, size, across, up), Vec::new());
    let chosen = path.points[path.chosen].epsilon;
    if chosen > 0.0 {
        plot.guide(chosen);
        legend.push((Key::Line(paint::GUIDE_LINE), format!("The chosen ε, {}", plain(chosen))));
    }
    (plot, legend)
}

fn coefficients(summary: &Summary, path: &Path) -> Panel {
    let value = |point: &PathPoint, (term, score): (usize, usize)| {
        summary.terms[term].deviation * point.coefficients[term][score]
    };
    let scores = summary.intercept.len();
    let mut series: Vec<(usize, usize)> = (0..summary.terms.len())
        .flat_map(|term| (0..scores).map(move |score| (term, score)))
        .collect();
    series.retain(|&each| drawn(path).any(|point| value(point, each) != 0.0));
    // By size in the chosen fit; those that it leaves out, by size at the far end.
    for point in [&path.points[path.points.len() - 1], &path.points[path.chosen]] {
        series.sort_by(|&a, &b| value(point, b).abs().total_cmp(&value(point, a).abs()));
    }
    let unshown = series.split_off(series.len().min(MOST_PATHS)).len();
    let values = series.iter().flat_map(|&each| drawn(path).map(move |point| value(point, each)));
    let title = "Coefficients along ε";
    let (mut plot, mut legend) = plot(
        title,
        (PAGE_WIDTH, 400.0),
        path,
        Axis::from_zero("Coefficient for one standard deviation", values),
    );
    let name = |(term, score): (usize, usize)| match scores {
        1 => summary.terms[term].name.clone(),
        _ => format!("{} for {}", summary.terms[term].name, summary.classes[score]),
    };
    let named: Vec<Paint> = [paint::PICK_LINE].into_iter().chain(paint::RIVAL_LINES).collect();
    for (place, &each) in series.iter().enumerate().rev() {
        let paint = named.get(place).copied().unwrap_or(UNNAMED_LINE);
        plot.line(drawn(path).map(|point| (point.epsilon, value(point, each))), paint)
            .tip(&name(each));
    }
    legend.extend(series.iter().zip(&named).map(|(&each, &paint)| (Key::Line(paint), name(each))));
    legend.extend(
        (series.len() > named.len()).then(|| (Key::Line(UNNAMED_LINE), "Others".to_owned())),
    );
    plot.chart.legend(legend);
    let finding =
        "A coefficient that stays away from 0 far to the right is one that survives much doubt.";
    let panel = Panel::new(title, finding).with(plot.chart);
    if unshown == 0 {
        panel
    } else {
        panel.note(format!("{} not drawn.", counted(unshown, "smaller coefficient")))
    }
}

fn risk(summary: &Summary, path: &Path) -> Panel {
    let points = || drawn(path).map(|point| (point.epsilon, point.worst_case_risk));
    let up =
        Axis::covering("Worst-case risk", points().map(|(_, risk)| risk).chain([summary.entropy]));
    let title = "Worst-case risk along ε";
    let (mut plot, mut legend) = plot(title, (COLUMN_WIDTH, 280.0), path, up);
    plot.line(points().map(|(epsilon, _)| (epsilon, summary.entropy)), paint::RIVAL_LINES[0]);
    plot.line(points(), paint::PICK_LINE);
    legend.push((Key::Line(paint::PICK_LINE), "With the features".to_owned()));
    legend.push((Key::Line(paint::RIVAL_LINES[0]), "Without".to_owned()));
    plot.chart.legend(legend);
    let finding = "It falls as ε does, even on pure noise, so it cannot choose ε or stand for the error on new rows.";
    Panel::new(title, finding).with(plot.chart)
}

fn tuning(path: &Path) -> Option<Panel> {
    let points: Vec<Point> =
        drawn(path).filter_map(|point| Some((point.epsilon, point.tuning_loss?))).collect();
    points.get(1)?;
    let title = "Held-out loss along ε";
    let up = Axis::covering("Loss in tuning", points.iter().map(|(_, loss)| *loss));
    let (mut plot, legend) = plot(title, (COLUMN_WIDTH, 280.0), path, up);
    plot.line(points.iter().copied(), paint::PICK_LINE);
    for point in points {
        plot.marker(point, paint::HOLLOW_MARKER).tip(&figure(point.1));
    }
    plot.chart.legend(legend);
    let finding = "This chose ε. Its least value flatters the model, so quote the cross-validated figure at the top.";
    Some(Panel::new(title, finding).with(plot.chart))
}
