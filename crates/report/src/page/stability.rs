//! The section on what would change the answer.

use regretless_select::{Divergence, Portfolio, Selection};

use super::layout::{Panel, Section};
use super::weights;
use crate::chart::paint::{self, Paint};
use crate::chart::{Axis, COLUMN_WIDTH, Chart, Key, Marker, Plot};
use crate::grid::{Cell, Grid};
use crate::number::{count, figure, lower, percent, plain};
use crate::words::{capitalised, findings, joined, terms};

/// The rows of a chart or table that shares the page's width with another.
const ROWS: usize = 12;
const MOST_ROWS: usize = 1000;

pub(super) fn section(selection: &Selection) -> Option<Section> {
    if terms::is_trivial(selection) {
        return None;
    }
    let panels = [
        Some(radius(selection)),
        Some(tolerance(selection)),
        without_task(selection),
        Some(without_method(selection)),
        Some(least_favourable_prior(selection)),
        portfolios(selection),
        Some(weights::panel(selection)),
    ];
    let introduction = "A pick is worth more if it survives other assumptions. Each panel changes one, and takes the scores as observed, with no allowance for noise.";
    Section::of("stability", "What would change the answer", introduction, panels)
}

fn radius(selection: &Selection) -> Panel {
    let curve = &selection.radius_curve;
    let title = "If the mix of tasks is uncertain";
    let across = Axis::from_zero(
        &format!("Radius of doubt ({})", terms::divergence(curve.divergence)),
        curve.radii.iter().copied(),
    );
    let values = curve.worst_regret.iter().flat_map(|(_, values)| values.iter().copied());
    let up = Axis::from_zero(&terms::with_unit("worst expected regret", selection), values);
    let mut plot = Plot::new(title, (COLUMN_WIDTH, 280.0), across, up);
    let mut legend = Vec::new();
    for (method, values, paint) in super::painted(selection, curve.worst_regret.iter()) {
        plot.line(curve.radii.iter().copied().zip(values.iter().copied()), paint).tip(method);
        legend.push((Key::Line(paint), method.to_owned()));
    }
    if let Some(robust) = &selection.robust {
        plot.guide(robust.radius);
        legend
            .push((Key::Line(paint::GUIDE_LINE), format!("Your radius, {}", plain(robust.radius))));
    }
    let switch = Marker {
        radius: 4.5,
        paint: Paint::fill(paint::WHITE).edged(paint::INK, 1.8),
        ..paint::HOLLOW_MARKER
    };
    for point in curve.path.iter().skip(1) {
        let tip = format!("{} from {}", point.pick, plain(point.radius));
        plot.marker((point.radius, point.worst_regret), switch).tip(&tip);
    }
    legend.extend(
        (curve.path.len() > 1).then(|| (Key::Marker(switch), "The pick changes".to_owned())),
    );
    plot.chart.legend(legend);
    let meaning = match curve.divergence {
        Divergence::Tv => "The radius is the share of cases that may move to other tasks.",
        Divergence::Kl => "The radius is how far the true mix may diverge from the assumed one.",
    };
    let note = format!(
        "{meaning} At 0 the mean decides; at the far end, the worst task. The lowest line is the pick."
    );
    Panel::new(title, findings::radius_path(selection)).with(plot.chart).note(note)
}

fn tolerance(selection: &Selection) -> Panel {
    let panel = Panel::new("If some tasks matter more", findings::weight_tolerance(selection));
    match duel(selection) {
        Some(chart) => panel.with(chart).note("The minimax pick beside the first rival to overtake it, on the tasks where they differ most."),
        None => panel,
    }
}

/// The regrets of the minimax pick and of the rival that unseats it first.
fn duel(selection: &Selection) -> Option<Chart> {
    let tolerance = &selection.weight_tolerance;
    let (holder, rival) =
        (selection.ranked(&tolerance.method)?, selection.ranked(tolerance.rival.as_ref()?)?);
    let (own, other) = (selection.regret.row(holder.index), selection.regret.row(rival.index));
    let lead = |task: &usize| own[*task] - other[*task];
    let mut tasks: Vec<usize> = (0..own.len()).collect();
    let is_named = |task: &usize| Some(&selection.tasks[*task]) == tolerance.task.as_ref();
    tasks.sort_by(|a, b| {
        is_named(b).cmp(&is_named(a)).then(lead(b).abs().total_cmp(&lead(a).abs()))
    });
    tasks.truncate(ROWS);
    tasks.sort_by(|a, b| lead(b).total_cmp(&lead(a)));
    let names: Vec<&str> = tasks.iter().map(|&task| selection.tasks[task].as_str()).collect();
    let axis = Axis::from_zero(
        &terms::with_unit("regret", selection),
        tasks.iter().flat_map(|&task| [own[task], other[task]]),
    );
    let mut plot = Plot::rows("The pick and its first rival", &names, None, axis, 18.0);
    let rival_marker = Marker { paint: Paint::fill(paint::RIVAL), ..paint::SOLID_MARKER };
    for (row, &task) in tasks.iter().enumerate() {
        plot.bar(row, (own[task], other[task]), 2.0, Paint::fill(paint::GREY));
        plot.marker((own[task], row as f64), paint::PICK_MARKER).tip(&figure(own[task]));
        plot.marker((other[task], row as f64), rival_marker).tip(&figure(other[task]));
    }
    plot.chart.legend([
        (Key::Marker(paint::PICK_MARKER), holder.method.clone()),
        (Key::Marker(rival_marker), rival.method.clone()),
    ]);
    Some(plot.chart)
}

fn without_task(selection: &Selection) -> Option<Panel> {
    let mut outcomes: Vec<_> = selection.without_task.iter().collect();
    let keeps_pick = |pick: &String| *pick == selection.pick;
    outcomes.sort_by(|(_, a), (_, b)| {
        keeps_pick(&a.pick)
            .cmp(&keeps_pick(&b.pick))
            .then(b.held_out_regret.total_cmp(&a.held_out_regret))
    });
    let grid = |limit: usize| {
        let rows = || outcomes.iter().take(limit);
        Grid::default()
            .column("task", "Without", rows().map(|(task, _)| Cell::text(*task)))
            .column(
                "pick",
                "The pick is",
                rows().map(|(_, outcome)| {
                    Cell::text(if keeps_pick(&outcome.pick) { "the same" } else { &outcome.pick })
                }),
            )
            .column(
                "worst",
                "Worst on the rest",
                rows().map(|(_, outcome)| Cell::figure(outcome.max_regret)),
            )
            .column(
                "held_out",
                "Regret on that task",
                rows().map(|(_, outcome)| Cell::figure(outcome.held_out_regret)),
            )
    };
    let panel = Panel::new("If a task is left out", findings::without_task(selection)?);
    let note =
        "The last column shows how a pick fares on a task that played no part in choosing it.";
    Some(match outcomes.len() {
        tasks if tasks <= ROWS => panel.with(grid(ROWS)).note(note),
        tasks => panel
            .with(grid(ROWS * 2 / 3))
            .note(note)
            .folded(format!("{} tasks", count(tasks.min(MOST_ROWS))), grid(MOST_ROWS)),
    })
}

fn without_method(selection: &Selection) -> Panel {
    let mut panel = Panel::new(
        "If a method is left out, or the tasks were others",
        findings::without_method(selection),
    );
    let changes = findings::deciding_methods(selection);
    if changes.len() > 1 {
        let rows = || changes.iter().take(ROWS);
        let grid = Grid::default()
            .column("method", "Without", rows().map(|(removed, _)| Cell::text(*removed)))
            .column("pick", "The pick is", rows().map(|(_, pick)| Cell::text(*pick)));
        panel = panel.with(grid);
    }
    let shares =
        selection.ranking.iter().map(|line| (line.method.as_str(), line.task_pick_frequency));
    let chart =
        share_chart("How often picked when the tasks are resampled", shares, Some(&selection.pick));
    panel.with(chart).note("Regret is measured from the best method on offer, so it depends on what else was compared.")
}

fn least_favourable_prior(selection: &Selection) -> Panel {
    let shares = selection.game.prior.iter().map(|(task, share)| (task, *share));
    let chart = share_chart("Share of the least favourable mix", shares, None);
    let worst = plain(selection.game.value - selection.game.gap);
    let weighted = if selection.weights.is_some() { "weighted " } else { "" };
    let finding = format!(
        "If tasks turned up in these shares, no method could keep its mean {weighted}regret below {worst}."
    );
    Panel::new("The least favourable mix of tasks", finding)
        .with(chart)
        .note(findings::game(selection))
}

/// Bars for the largest shares.
fn share_chart<'a>(
    title: &str,
    shares: impl Iterator<Item = (&'a str, f64)>,
    pick: Option<&str>,
) -> Chart {
    let mut shares: Vec<(&str, f64)> =
        shares.filter(|(name, share)| *share > 0.0 || Some(*name) == pick).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let shown = if shares.len() > ROWS { ROWS - 1 } else { shares.len() };
    let rest = shares.split_off(shown);
    let others = format!("{} others", count(rest.len()));
    shares.extend(
        (!rest.is_empty()).then(|| (others.as_str(), rest.iter().map(|(_, share)| share).sum())),
    );
    let names: Vec<&str> = shares.iter().map(|(name, _)| *name).collect();
    let pick = names.iter().position(|name| Some(*name) == pick);
    let axis =
        Axis::from_zero(&format!("{title} (%)"), shares.iter().map(|(_, share)| 100.0 * share));
    let mut plot = Plot::rows(title, &names, pick, axis, 46.0);
    for (row, (_, share)) in shares.iter().enumerate() {
        let colour = if pick == Some(row) { paint::PICK } else { paint::GREY };
        plot.bar(row, (0.0, 100.0 * share), 12.0, Paint::fill(colour));
        plot.value(row, &percent(*share));
    }
    plot.chart
}

fn portfolios(selection: &Selection) -> Option<Panel> {
    let mut sets: Vec<_> = selection.portfolios.iter().collect();
    let largest = sets.last()?.methods.len();
    sets.extend(selection.portfolio.iter().filter(|asked| asked.methods.len() > largest));
    let featured = selection.portfolio.as_ref().or(sets.get(1).copied()).unwrap_or(sets[0]);
    let floor = |set: &&Portfolio| Cell::number((!set.exact).then_some(set.lower_bound), lower);
    let grid = Grid::default()
        .column("size", "Size", sets.iter().map(|set| Cell::Count(set.methods.len())))
        .column("methods", "Best set", sets.iter().map(|set| Cell::text(joined(&set.methods))))
        .column(
            "worst",
            capitalised(terms::worst_regret(selection)),
            sets.iter().map(|set| Cell::figure(set.max_regret)),
        )
        .column("floor", "Unproven; at least", sets.iter().map(floor))
        .without_empty_columns();
    let note = "This assumes that you know which member to use on each task.";
    Some(
        Panel::new("If you can keep several methods", findings::portfolio(selection, featured))
            .with(grid)
            .note(note),
    )
}
