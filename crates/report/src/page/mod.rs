//! The self-contained HTML page. Each section has a file, which turns its part of the result into
//! panels; nothing here estimates anything.

mod curves;
mod families;
mod heat_map;
mod layout;
mod path;
mod ranks;
mod regret;
mod stability;
mod weights;

use regretless_select::Selection;

use self::layout::{KeyFigure, Page, Panel, Part, Section};
use crate::Report;
use crate::chart::paint::{self, Paint};
use crate::number::{self, count, counted, percent, plain, trimmed};
use crate::words::{manuscript, terms};

const FEW_TASKS: usize = 12;

pub(crate) fn html(report: &Report) -> String {
    let (selection, verdict) = (report.selection, report.verdict());
    let methods = Panel::new("Ready for a manuscript", "")
        .wide()
        .with(Part::Quotation(manuscript::paragraph(report)));
    let sections = [
        regret::section(selection),
        stability::section(selection),
        families::section(selection, report.evaluation),
        ranks::section(selection),
        report.evaluation.and_then(curves::section),
        Section::of("methods", "Methods", "", [Some(methods)]),
    ];
    let done = report.evaluation.iter().flat_map(|evaluation| &evaluation.notes);
    let done = done.filter(|note| !note.is_warning()).map(|note| note.finding());
    Page {
        subject: subject(report),
        headline: verdict.headline,
        lead: [verdict.claim, verdict.certainty].into_iter().chain(verdict.description).collect(),
        key_figures: key_figures(selection),
        warnings: verdict.warnings,
        remarks: [verdict.basis]
            .into_iter()
            .chain(verdict.remarks)
            .chain(report.notes.iter().map(|note| format!("Input: {note}.")))
            .chain(done)
            .collect(),
        sections: sections.into_iter().flatten().collect(),
    }
    .html()
}

fn subject(report: &Report) -> String {
    let selection = report.selection;
    let size = format!(
        "{} on {}",
        counted(selection.methods.len(), "method"),
        counted(selection.tasks.len(), "task")
    );
    let name = report.input.as_ref().map(|input| input.name.clone());
    let rows = report.evaluation.map(|evaluation| counted(evaluation.input.rows, "row"));
    name.into_iter().chain(rows).chain([size]).collect::<Vec<_>>().join(" · ")
}

fn key_figures(selection: &Selection) -> Vec<KeyFigure> {
    let best = selection.best();
    let worst = terms::worst_regret(selection);
    let place =
        if best.max_regret > 0.0 { format!(", on {}", best.worst_task) } else { String::new() };
    let mut figures =
        vec![KeyFigure::new(plain(best.max_regret), format!("the pick's {worst}{place}"))];
    let out_of = |part: usize, whole: usize| format!("{} of {}", count(part), count(whole));
    if let (Some(noise), Some(bound)) = (&selection.uncertainty, best.upper_bound) {
        let meaning = format!("the most that it may truly be ({})", terms::confidence(selection));
        figures.push(KeyFigure::new(trimmed(&number::upper(bound)), meaning));
        let plausible = out_of(noise.plausible.len(), selection.ranking.len());
        figures.push(KeyFigure::new(plausible, "methods could truly be the safest"));
        figures.extend(
            best.pick_frequency
                .map(|share| KeyFigure::new(percent(share), "of resamples give the same pick")),
        );
    } else if !terms::is_trivial(selection) {
        figures.push(KeyFigure::new(plain(best.mean_regret), "its mean regret"));
        figures.push(KeyFigure::new(
            out_of(best.wins, selection.tasks.len()),
            "tasks on which it is the best",
        ));
        figures.push(KeyFigure::new(
            percent(best.task_pick_frequency),
            "of resampled sets of tasks give the same pick",
        ));
    }
    figures
}

/// Up to `limit` tasks: the worst ones of the leading methods, then those hardest for the pick.
/// A few tasks are not worth reordering.
fn deciding_tasks(selection: &Selection, limit: usize) -> Vec<usize> {
    let tasks = hardest_first(selection);
    let leaders = &selection.ranking[..selection.ranking.len().min(limit * 2 / 3)];
    let is_worst =
        |task: &usize| leaders.iter().any(|line| line.worst_task == selection.tasks[*task]);
    let (mut kept, others): (Vec<usize>, Vec<usize>) = tasks.into_iter().partition(is_worst);
    kept.extend(others);
    kept.truncate(limit);
    if selection.tasks.len() <= FEW_TASKS {
        kept.sort_unstable();
    }
    kept
}

/// Gives each method's series a line: the pick's own, or the next of the rivals'.
fn painted<'a, T>(
    selection: &Selection,
    series: impl Iterator<Item = (&'a str, T)>,
) -> Vec<(&'a str, T, Paint)> {
    let mut rivals = paint::RIVAL_LINES.into_iter().cycle();
    let mut line = |method: &str| {
        (method != selection.pick).then(|| rivals.next()).flatten().unwrap_or(paint::PICK_LINE)
    };
    series.map(|(method, values)| (method, values, line(method))).collect()
}

/// All tasks, from the one on which the pick is furthest from the best.
fn hardest_first(selection: &Selection) -> Vec<usize> {
    let mut tasks: Vec<usize> = (0..selection.tasks.len()).collect();
    let regret = |task: &usize| selection.by_task[*task].pick_regret;
    tasks.sort_by(|a, b| regret(b).total_cmp(&regret(a)));
    tasks
}
