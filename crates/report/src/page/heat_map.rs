//! Every method's regret on every task.

use regretless_select::Selection;

use super::layout::Panel;
use crate::chart::paint::{self, HEAT, Paint};
use crate::chart::{
    COLUMN_WIDTH, Chart, Key, PAGE_WIDTH, Point, Text, round_step, tick_label, widest,
};
use crate::escape::shortened;
use crate::number::{count, counted, figure};
use crate::words::terms;

/// The methods in the map that is open, and in the one that the reader can unfold.
const OPEN_ROWS: usize = 30;
const FOLDED_ROWS: usize = 150;
const MOST_COLUMNS: usize = 45;

const ROW_HEIGHT: f64 = 20.0;
/// The narrowest cell that holds its number.
const NUMBERED_WIDTH: f64 = 46.0;
const WORST_WIDTH: f64 = 56.0;
const WORST_OUTLINE: Paint = Paint::stroke(paint::INK, 1.8);
const MISSING_HATCH: Paint = Paint::stroke(paint::MUTED, 1.0);

pub(super) fn panel(selection: &Selection) -> Panel {
    let (rows, tasks) = (rows(selection), super::deciding_tasks(selection, MOST_COLUMNS));
    let open = &rows[..rows.len().min(OPEN_ROWS)];
    let map = |rows| HeatMap::new(selection, rows, &tasks).draw();
    let hardest = selection.by_task.iter().find(|task| task.task == selection.critical_task);
    let finding =
        hardest.filter(|task| task.worst_for > 1 && selection.tasks.len() > 1).map(|task| {
            let ranked = counted(selection.ranking.len(), "method");
            format!(" {} is the worst task for {} of {ranked}.", task.task, count(task.worst_for))
        });
    let finding =
        format!("A safe method has no dark cell in its row.{}", finding.unwrap_or_default());
    let mut panel = Panel::new("Regret on each task", finding).with(map(open));
    let limits = limits(selection, open.len(), tasks.len());
    if !limits.is_empty() {
        panel = panel.note(limits);
    }
    match rows.len() {
        shown if shown <= OPEN_ROWS => panel,
        shown if shown == selection.methods.len() => {
            panel.folded(format!("All {shown} methods"), map(&rows))
        }
        shown => panel.folded(format!("The leading {shown} methods"), map(&rows)),
    }
}

/// What the map leaves out.
fn limits(selection: &Selection, methods: usize, tasks: usize) -> String {
    let mut limits = Vec::new();
    if methods < selection.methods.len() {
        limits
            .push(format!("The leading {methods} of {} methods.", count(selection.methods.len())));
    }
    if tasks < selection.tasks.len() {
        limits.push(format!(
            "The {tasks} of {} tasks that are hardest for the leading methods; the last column covers them all.",
            count(selection.tasks.len())
        ));
    }
    if selection.weights.is_some() {
        limits.push(
            "The cells are without weights; the worst task and the last column are with them."
                .to_owned(),
        );
    }
    limits.join(" ")
}

/// The methods in ranking order, then those that cannot be picked.
fn rows(selection: &Selection) -> Vec<usize> {
    let position = |(name, _)| selection.methods.iter().position(|method| method == name);
    let ranked = selection.ranking.iter().map(|line| line.index);
    ranked.chain(selection.incomplete.iter().filter_map(position)).take(FOLDED_ROWS).collect()
}

/// The upper limits of the colour classes, each about twice the last, since a few hopeless methods
/// would flatten an even scale. The first class is exactly zero.
struct Classes(Vec<(f64, i32)>);

impl Classes {
    fn up_to(greatest: f64) -> Self {
        let mut limits = vec![(0.0, 0); HEAT.len()];
        let mut size = if greatest > 1e-290 { greatest } else { 1.0 };
        for limit in limits[1..].iter_mut().rev() {
            let (digit, exponent) = round_step(size);
            // Parsing gives the very double that the legend's label names.
            *limit = (format!("{digit}e{exponent}").parse().unwrap_or(size), exponent);
            size = 0.35 * limit.0.min(f64::MAX);
        }
        Self(limits)
    }

    fn of(&self, regret: f64) -> usize {
        self.0
            .iter()
            .position(|(limit, _)| regret <= limit * (1.0 + 1e-9))
            .unwrap_or(HEAT.len() - 1)
    }
}

struct HeatMap<'a> {
    selection: &'a Selection,
    methods: &'a [usize],
    tasks: &'a [usize],
    classes: Classes,
    /// The top left corner of the cells.
    corner: Point,
    cell_width: f64,
    /// The room for task names, which are slanted if it is more than a cell's width.
    heading_room: f64,
}

impl<'a> HeatMap<'a> {
    fn new(selection: &'a Selection, methods: &'a [usize], tasks: &'a [usize]) -> Self {
        let names = methods.iter().map(|&method| selection.methods[method].as_str());
        let left = 10.0 + widest(names, 270.0);
        let share_of = |width: f64| ((width - left - WORST_WIDTH) / tasks.len() as f64).floor();
        let fits_column = share_of(COLUMN_WIDTH) >= NUMBERED_WIDTH;
        let cell_width = share_of(if fits_column { COLUMN_WIDTH } else { PAGE_WIDTH }).min(110.0);
        let heading_room = widest(tasks.iter().map(|&task| selection.tasks[task].as_str()), 130.0);
        let top = if heading_room > cell_width { 16.0 + 0.85 * heading_room } else { 22.0 };
        let all_shown = rows(selection);
        let regrets = all_shown.iter().flat_map(|&method| selection.regret.row(method));
        let classes = Classes::up_to(regrets.copied().fold(0.0, f64::max));
        Self { selection, methods, tasks, classes, corner: (left, top), cell_width, heading_room }
    }

    fn right(&self) -> f64 {
        self.corner.0 + self.cell_width * self.tasks.len() as f64
    }

    fn draw(&self) -> Chart {
        let bottom = self.corner.1 + ROW_HEIGHT * self.methods.len() as f64;
        let width = (self.right() + WORST_WIDTH).max(COLUMN_WIDTH);
        let mut chart = Chart::new("Regret of each method on each task", width, bottom + 62.0);
        self.headings(&mut chart);
        for row in 0..self.methods.len() {
            self.row(&mut chart, row);
        }
        self.scale(&mut chart, bottom + 18.0);
        let has_gaps = self.methods.len() > self.selection.ranking.len();
        let worst = (Key::Area(WORST_OUTLINE), "The method's worst task".to_owned());
        let missing = has_gaps.then(|| (Key::Line(MISSING_HATCH), "No score".to_owned()));
        chart.legend([worst].into_iter().chain(missing));
        chart
    }

    fn headings(&self, chart: &mut Chart) {
        let (left, top) = self.corner;
        for (column, &task) in self.tasks.iter().enumerate() {
            let at = (left + (column as f64 + 0.5) * self.cell_width, top - 9.0);
            let heading = Text::name(at, &self.selection.tasks[task], self.heading_room).small();
            chart.text(if self.heading_room > self.cell_width {
                heading.turned(-60.0)
            } else {
                heading.centred()
            });
        }
        chart.text(
            Text::new((self.right() + WORST_WIDTH - 4.0, top - 9.0), "Worst")
                .flush_right()
                .muted()
                .small(),
        );
    }

    fn row(&self, chart: &mut Chart, row: usize) {
        let (method, line) = (self.methods[row], self.selection.ranking.get(row));
        let (left, top) = (self.corner.0, self.corner.1 + ROW_HEIGHT * row as f64);
        let middle = top + ROW_HEIGHT / 2.0;
        if row == 0 {
            chart.rectangle(
                (0.0, top),
                (self.right() + WORST_WIDTH, ROW_HEIGHT - 1.0),
                Paint::fill(paint::PICK_TINT),
            );
        }
        let name = Text::name((left - 6.0, middle), &self.selection.methods[method], left - 10.0);
        chart.text(if line.is_some() { name.picked(row == 0) } else { name.muted() }.flush_right());
        for (column, &task) in self.tasks.iter().enumerate() {
            let is_worst = line.is_some_and(|line| {
                line.max_regret > 0.0 && line.worst_task == self.selection.tasks[task]
            });
            self.cell(
                chart,
                (left + column as f64 * self.cell_width, top),
                (method, task),
                is_worst,
            );
        }
        let worst = line.map_or("unknown".to_owned(), |line| figure(line.max_regret));
        chart.text(
            Text::new((self.right() + WORST_WIDTH - 4.0, middle), &worst)
                .flush_right()
                .small()
                .picked(row == 0),
        );
    }

    fn cell(
        &self,
        chart: &mut Chart,
        (x, y): Point,
        (method, task): (usize, usize),
        is_worst: bool,
    ) {
        let (width, height) = (self.cell_width - 1.0, ROW_HEIGHT - 1.0);
        let middle = (x + width / 2.0, y + height / 2.0);
        let Some(regret) = self.selection.regret.get(method, task) else {
            chart.line([(middle.0 - 4.0, middle.1), (middle.0 + 4.0, middle.1)], MISSING_HATCH);
            return;
        };
        let class = self.classes.of(regret);
        let is_dark = class + 2 >= HEAT.len();
        let shown = if regret == 0.0 { "best".to_owned() } else { figure(regret) };
        chart.rectangle((x, y), (width, height), Paint::fill(HEAT[class]));
        if self.cell_width >= NUMBERED_WIDTH {
            let text = Text::new(middle, &shown).centred().small();
            chart.text(if is_dark { text.coloured(paint::WHITE) } else { text });
        } else {
            chart.tip(&format!("{}: {shown}", shortened(&self.selection.tasks[task], 32)));
        }
        if is_worst {
            if is_dark {
                chart.rectangle(
                    (x + 2.0, y + 2.0),
                    (width - 4.0, height - 4.0),
                    Paint::stroke(paint::WHITE, 1.5),
                );
            }
            chart.rectangle((x + 0.5, y + 0.5), (width - 1.0, height - 1.0), WORST_OUTLINE);
        }
    }

    fn scale(&self, chart: &mut Chart, top: f64) {
        const STEP: f64 = 54.0;
        chart.text(Text::name((10.0, top), &terms::with_unit("regret", self.selection), 440.0));
        for (class, &(limit, exponent)) in self.classes.0.iter().enumerate() {
            let left = 10.0 + STEP * class as f64;
            let label = if class == 0 {
                "best".to_owned()
            } else {
                format!("≤ {}", tick_label(limit, exponent))
            };
            chart.rectangle((left, top + 10.0), (STEP - 1.0, 11.0), Paint::fill(HEAT[class]));
            chart
                .text(Text::new((left + STEP / 2.0, top + 31.0), &label).centred().muted().small());
        }
    }
}
