//! A bar chart of the parts of a whole.

use crate::chart::paint::{self, Paint};
use crate::chart::{Axis, Chart, Plot};
use crate::number::{count, percent};

const ROWS: usize = 12;

/// Bars for the largest shares.
pub(crate) fn share_chart<'a>(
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
