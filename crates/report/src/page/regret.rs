//! The section on how far each method falls from the best.

use regretless_select::{Criterion, Ranked, Selection};

use super::heat_map;
use super::layout::{Panel, Part, Section};
use crate::chart::paint::{self, Paint};
use crate::chart::{Axis, COLUMN_WIDTH, Key, Marker, Plot};
use crate::grid::{Cell, Grid};
use crate::number::{self, count, counted, figure, plain};
use crate::ranking;
use crate::words::{capitalised, criteria, findings, terms};

const CHART_ROWS: usize = 30;
const TABLE_ROWS: usize = 1000;
/// The tasks in the table that is open.
const OPEN_TASKS: usize = 12;
/// The methods that a scatter plot tries to name, besides the picks of the criteria.
const NAMED_POINTS: usize = 6;

pub(super) fn section(selection: &Selection) -> Option<Section> {
    let introduction = format!(
        "A method's regret is {}: what you lose there by using it instead of that task's winner. \
         Minimax regret picks the method whose worst regret is least.",
        terms::regret_definition(selection.scale)
    );
    let (heat_map, mut worst) = (heat_map::panel(selection), worst_regret(selection));
    let mut criteria = other_criteria(selection);
    // Below a wide heat map, three panels must fill two columns.
    if heat_map.is_wide() && selection.ranking.len() > CHART_ROWS / 2 {
        worst = worst.tall();
    } else if heat_map.is_wide() {
        criteria = criteria.map(Panel::wide);
    }
    let panels = [
        Some(heat_map),
        Some(worst),
        mean_against_worst(selection),
        criteria,
        Some(pick_by_task(selection)),
    ];
    Section::of("regret", "How far from the best", introduction, panels)
}

/// The pick, a method that may be the true pick, or one that is ruled out.
pub(super) fn marker_of(selection: &Selection, line: &Ranked) -> Marker {
    match line.plausible {
        _ if line.method == selection.pick => paint::PICK_MARKER,
        Some(false) => paint::HOLLOW_MARKER,
        _ => paint::SOLID_MARKER,
    }
}

/// The meaning of the markers that these lines get.
pub(super) fn marker_legend(lines: &[Ranked]) -> Vec<(Key, String)> {
    let has = |plausible| lines.iter().skip(1).any(|line| line.plausible == plausible);
    let entries = [
        (true, paint::PICK_MARKER, "The pick"),
        (has(None), paint::SOLID_MARKER, "Other methods"),
        (has(Some(true)), paint::SOLID_MARKER, "Plausible"),
        (has(Some(false)), paint::HOLLOW_MARKER, "Ruled out"),
    ];
    let present = entries.into_iter().filter(|(is_present, ..)| *is_present);
    present.map(|(_, marker, meaning)| (Key::Marker(marker), meaning.to_owned())).collect()
}

fn worst_regret(selection: &Selection) -> Panel {
    let lines = &selection.ranking[..selection.ranking.len().min(CHART_ROWS)];
    let title = format!("{} by method", capitalised(terms::worst_regret(selection)));
    let names: Vec<&str> = lines.iter().map(|line| line.method.as_str()).collect();
    let reach = lines.iter().map(|line| line.upper_bound.unwrap_or(line.max_regret));
    let axis = Axis::from_zero(&terms::with_unit(terms::worst_regret(selection), selection), reach);
    let mut plot = Plot::rows(&title, &names, Some(0), axis, 56.0);
    let whisker = Paint::fill(paint::GREY);
    for (row, line) in lines.iter().enumerate() {
        let mut tip =
            format!("{}: {} on {}", line.method, figure(line.max_regret), line.worst_task);
        if let Some(bound) = line.upper_bound {
            let paint = if row == 0 { Paint::fill(paint::PICK) } else { whisker };
            plot.bar(row, (line.max_regret, bound), 2.5, paint);
            tip += &format!(", at most {}", number::upper(bound));
        }
        plot.marker((line.max_regret, row as f64), marker_of(selection, line)).tip(&tip);
        plot.value(row, &figure(line.max_regret));
    }
    let bound = (
        Key::Line(Paint::stroke(paint::GREY, 2.5)),
        format!("Up to its {} bound", terms::level(selection)),
    );
    plot.chart.legend(
        marker_legend(lines).into_iter().chain(selection.best().upper_bound.map(|_| bound)),
    );
    let mut panel = Panel::new(title, runner_up(selection)).with(plot.chart);
    if lines.len() < selection.ranking.len() {
        panel = panel.note(format!(
            "The leading {CHART_ROWS} of {} methods.",
            count(selection.ranking.len())
        ));
    }
    match &selection.uncertainty {
        None => panel,
        Some(noise) => panel.note(format!(
            "The bounds hold for all methods at once ({}). A plausible method may be the one whose \
             true {} is least. Both come from {}. {}",
            terms::confidence(selection),
            terms::worst_regret(selection),
            terms::source(noise.source),
            findings::resampling(selection).unwrap_or_default()
        )),
    }
}

fn runner_up(selection: &Selection) -> String {
    let measure = terms::measure(selection.criterion);
    match (selection.ranking.get(1), selection.margin) {
        (Some(next), Some(0.0)) => format!("{} has the same {measure} as the pick.", next.method),
        (Some(next), Some(margin)) => {
            format!(
                "The runner-up, {}, is {} behind the pick in {measure}.",
                next.method,
                plain(margin)
            )
        }
        _ => String::new(),
    }
}

fn mean_against_worst(selection: &Selection) -> Option<Panel> {
    if terms::is_trivial(selection) {
        return None;
    }
    let is_named =
        |line: &&Ranked| selection.disagreements.iter().any(|other| other.method == line.method);
    let lines = &selection.ranking[..selection.ranking.len().min(TABLE_ROWS)];
    let point = |line: &Ranked| (line.mean_regret, line.unweighted_max_regret);
    let axis =
        |title: &str, values: Vec<f64>| spread_axis(&terms::with_unit(title, selection), &values);
    let (means, worsts) = lines.iter().map(point).unzip();
    let title = "Mean against worst regret";
    let mut plot = Plot::new(
        title,
        (COLUMN_WIDTH, 320.0),
        axis("mean regret", means),
        axis("worst regret", worsts),
    );
    for line in lines.iter().rev() {
        let (mean, worst) = point(line);
        let tip = format!("{}: mean {}, worst {}", line.method, figure(mean), figure(worst));
        plot.marker((mean, worst), marker_of(selection, line)).tip(&tip);
    }
    let rivals = lines[1..].iter().filter(is_named);
    // The rest are named where there is room, from the most isolated end.
    let laggards = lines[1..]
        .iter()
        .rev()
        .take(if lines.len() <= CHART_ROWS { NAMED_POINTS } else { 1 })
        .filter(|line| !is_named(line));
    for line in lines[..1].iter().chain(rivals).chain(laggards) {
        plot.label(point(line), &line.method, line.method == selection.pick);
    }
    plot.chart.legend(marker_legend(lines));
    let finding = "Further left is better on average; lower is safer.";
    Some(Panel::new(title, finding).with(plot.chart))
}

/// A linear axis, or a logarithmic one where a few large values would crowd the rest together.
fn spread_axis(title: &str, values: &[f64]) -> Axis {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    if least > 0.0 && values.len() > 8 && values.iter().any(|value| *value > 8.0 * least) {
        let with_margins = values.iter().flat_map(|value| [value / 1.2, value * 1.2]);
        Axis::logarithmic(&format!("{title}, log scale"), with_margins)
    } else {
        Axis::from_zero(title, values.iter().copied())
    }
}

fn other_criteria(selection: &Selection) -> Option<Panel> {
    if terms::is_trivial(selection) {
        return None;
    }
    let others = &selection.criteria;
    let own = (selection.criterion != Criterion::MinimaxRegret).then_some(&selection.pick);
    let picks = [
        (selection.criterion, own),
        (Criterion::MinimaxRegret, Some(&others.minimax_regret)),
        (Criterion::Mean, Some(&others.mean)),
        (Criterion::Maximin, others.maximin.as_ref()),
        (Criterion::Wins, Some(&others.wins)),
        (Criterion::MeanRank, Some(&others.mean_rank)),
    ];
    let (criteria, lines): (Vec<Criterion>, Vec<&Ranked>) = picks
        .into_iter()
        .filter_map(|(criterion, pick)| Some((criterion, selection.ranked(pick?)?)))
        .unzip();
    let grid = Grid::default()
        .column(
            "criterion",
            "Criterion",
            criteria.iter().map(|rule| Cell::text(capitalised(terms::criterion(*rule)))),
        )
        .column("pick", "Picks", lines.iter().map(|line| Cell::text(&line.method)))
        .column(
            "worst",
            "Worst regret",
            lines.iter().map(|line| Cell::figure(line.unweighted_max_regret)),
        )
        .column("mean", "Mean regret", lines.iter().map(|line| Cell::figure(line.mean_regret)));
    let finding = criteria::disagreements(selection).join(" ");
    Some(Panel::new("What other criteria would pick", finding).with(Part::Grid(grid, true)))
}

fn pick_by_task(selection: &Selection) -> Panel {
    let mut tasks: Vec<usize> = (0..selection.tasks.len()).collect();
    let finding = match selection.best().wins {
        0 => format!("{} is best on no task: a safe method need not win any.", selection.pick),
        wins => format!(
            "{} is best on {} of {}.",
            selection.pick,
            count(wins),
            counted(tasks.len(), "task")
        ),
    };
    let mut panel = Panel::new("The pick on each task", finding).wide();
    if tasks.len() <= OPEN_TASKS {
        panel = panel.with(task_grid(selection, &tasks));
    } else {
        tasks = super::hardest_first(selection);
        panel = panel
            .with(task_grid(selection, &tasks[..OPEN_TASKS]))
            .note(format!("The {OPEN_TASKS} tasks on which it is furthest from the best."))
            .folded(
                extent(tasks.len(), "tasks"),
                task_grid(selection, &tasks[..tasks.len().min(TABLE_ROWS)]),
            );
    }
    let more = ["pick_frequency", "wins", "mean_rank", "dominated_by"];
    let ranking = Part::Grid(ranking::chosen(selection, TABLE_ROWS, &more), true);
    panel.folded(
        format!(
            "The ranking in figures: {}",
            extent(selection.ranking.len(), "methods").to_lowercase()
        ),
        ranking,
    )
}

fn extent(size: usize, things: &str) -> String {
    if size <= TABLE_ROWS {
        format!("All {} {things}", count(size))
    } else {
        format!("The first {} {things}", count(TABLE_ROWS))
    }
}

fn task_grid(selection: &Selection, tasks: &[usize]) -> Grid {
    let tasks = || tasks.iter().map(|&task| &selection.by_task[task]);
    let interval = |[low, high]: [f64; 2]| {
        Cell::Number(low, format!("{} to {}", number::lower(low), number::upper(high)))
    };
    let own_metric = |metric: &Option<String>| {
        metric.clone().filter(|_| selection.metric.is_none()).map_or(Cell::Missing, Cell::Text)
    };
    let score = terms::score(selection);
    let weights = selection
        .weights
        .iter()
        .flat_map(|weights| tasks().map(|task| Cell::figure(weights.get(&task.task).copied())));
    Grid::default()
        .column("task", "Task", tasks().map(|task| Cell::text(&task.task)))
        .column("metric", "Metric", tasks().map(|task| own_metric(&task.metric)))
        .column("weight", "Weight", weights)
        .column(
            "score",
            format!("The pick's {score}"),
            tasks().map(|task| Cell::figure(task.pick_score)),
        )
        .column(
            "interval",
            format!("{} interval", terms::level(selection)),
            tasks().map(|task| task.pick_interval.map_or(Cell::Missing, interval)),
        )
        .column("best", format!("Best {score}"), tasks().map(|task| Cell::figure(task.best_score)))
        .column("oracle", "Best method", tasks().map(|task| Cell::text(&task.oracle)))
        .column("regret", "The pick's regret", tasks().map(|task| Cell::figure(task.pick_regret)))
        .without_empty_columns()
}
