//! The section on whether complexity pays: regret by family, and its two parts.

use regretless_select::Selection;
use regretless_study::Evaluation;

use super::layout::{Panel, Section};
use super::regret::{marker_legend, marker_of};
use crate::chart::paint::{self, Paint};
use crate::chart::{Axis, Key, Plot};
use crate::cohort::{decomposition_grid, worst_parts};
use crate::grid::{Cell, Grid};
use crate::number::{figure, plain};
use crate::words::{capitalised, terms};

pub(super) fn section(selection: &Selection, evaluation: Option<&Evaluation>) -> Option<Section> {
    let introduction = "Base models stand alone. Simple aggregators average them, selection-based ones \
        favour those that did well in training, and learned ones fit a second model on top.";
    let by_family = (selection.families.len() > 1).then(|| [spread(selection), table(selection)]);
    let parts = evaluation.filter(|evaluation| !evaluation.decomposition.is_empty());
    let parts = parts.map(|evaluation| [parts_chart(evaluation), parts_table(evaluation)]);
    let panels = by_family.into_iter().chain(parts).flatten().map(Some);
    Section::of("families", "Does complexity pay?", introduction, panels)
}

fn spread(selection: &Selection) -> Panel {
    let title = format!("{} by family", capitalised(terms::worst_regret(selection)));
    let names: Vec<String> =
        selection.families.iter().map(|family| capitalised(family.family.name())).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let greatest = selection.families.iter().map(|family| family.greatest);
    let axis =
        Axis::from_zero(&terms::with_unit(terms::worst_regret(selection), selection), greatest);
    let mut plot = Plot::rows(&title, &names, None, axis, 18.0);
    for (row, family) in selection.families.iter().enumerate() {
        plot.bar(row, (family.least, family.greatest), 2.0, Paint::fill(paint::GREY));
        for line in selection.ranking.iter().rev().filter(|line| line.family == Some(family.family))
        {
            let tip = format!("{}: {}", line.method, figure(line.max_regret));
            plot.marker((line.max_regret, row as f64), marker_of(selection, line)).tip(&tip);
        }
    }
    plot.chart.legend(marker_legend(&selection.ranking));
    Panel::new(title, "Each mark is a method.").with(plot.chart)
}

fn table(selection: &Selection) -> Panel {
    let families = || selection.families.iter();
    let grid = Grid::default()
        .column(
            "family",
            "Family",
            families().map(|family| Cell::text(capitalised(family.family.name()))),
        )
        .column("best", "Its safest method", families().map(|family| Cell::text(&family.best)))
        .column("least", "Least", families().map(|family| Cell::figure(family.least)))
        .column("mean", "Mean", families().map(|family| Cell::figure(family.mean)));
    let safest = families().min_by(|a, b| a.mean.total_cmp(&b.mean)).map(|family| {
        let worst = terms::worst_regret(selection);
        format!(
            "On average, {} methods have the least {worst} ({}).",
            family.family.name(),
            plain(family.mean)
        )
    });
    Panel::new("The families in figures", safest.unwrap_or_default()).with(grid)
}

fn parts_chart(evaluation: &Evaluation) -> Panel {
    let (names, parts) = worst_parts(evaluation);
    let values = parts.iter().flat_map(|parts| [parts.structural.value, parts.estimation.value]);
    let axis = Axis::from_zero(
        &format!("Regret on the worst task ({})", evaluation.metric.label()),
        values,
    );
    let title = "Structural and estimation regret";
    let pick = names.iter().position(|name| *name == evaluation.selection.pick);
    let mut plot = Plot::rows(title, &names, pick, axis, 18.0);
    let (structural, estimation) =
        (Paint::stroke(paint::INK, 6.0), Paint::stroke(paint::HEAT[4], 6.0));
    for (row, parts) in parts.iter().enumerate() {
        for (offset, value, paint) in [
            (-0.17, parts.structural.value, structural),
            (0.17, parts.estimation.value, estimation),
        ] {
            let ends = [(0.0, row as f64 + offset), (value, row as f64 + offset)];
            plot.line(ends, paint).tip(&figure(value));
        }
    }
    plot.guide(0.0);
    plot.chart.legend([
        (Key::Line(structural), "Structural".to_owned()),
        (Key::Line(estimation), "Estimation".to_owned()),
    ]);
    let finding = "Structural regret would remain with unlimited rows for fitting the aggregator. Estimation regret is what more rows would remove.";
    Panel::new(title, finding).with(plot.chart)
}

fn parts_table(evaluation: &Evaluation) -> Panel {
    let finding = "On each aggregator's worst task, with standard errors. The parts are extrapolated, and noise can make either negative.";
    Panel::new("The two parts in figures", finding).with(decomposition_grid(evaluation))
}
