//! What the statistical formats share: numbers that stand for times, and labels for values.

use crate::cells::{Cells, trim};
use crate::column::Declared;
use crate::error::RowNumbers;
use crate::plain::spell;
use crate::read::draft::Draft;
use crate::time::{DAY_SECONDS, moment, month_start};
use crate::{Error, Levels, is_missing, limits, means_unknown};

pub(super) const DAY: f64 = DAY_SECONDS as f64;
/// The start of 1960, from which Stata and SAS count, in seconds since 1970.
pub(super) const EPOCH_1960: f64 = -3653.0 * DAY;

/// What a variable's numbers stand for. Each `unit` is in seconds.
#[derive(Debug, Clone, Copy)]
pub(super) enum Scale {
    Number,
    Moment {
        unit: f64,
        epoch: f64,
    },
    Duration {
        unit: f64,
    },
    /// Periods of so many months, counted from 1960.
    Months(i128),
}

impl Scale {
    /// NaN is a gap.
    pub fn push(self, cells: &mut Cells, value: f64) {
        // No date has such a number, and it would overflow.
        let is_date = value.abs() < 1e18;
        match self {
            Self::Moment { unit, epoch } if is_date => {
                cells.push_text(&moment((value * unit + epoch).round() as i128));
            }
            Self::Months(length) if is_date => {
                cells.push_text(&month_start(value as i128 * length - 120))
            }
            Self::Duration { unit } => cells.push_number(value * unit / DAY),
            _ => cells.push_number(value),
        }
    }
}

/// A draft with these columns, and no rows yet.
pub(super) fn empty_draft(source: &str, names: Vec<String>) -> Draft {
    let columns = vec![Cells::default(); names.len()];
    Draft::new(source, RowNumbers::Counted("row", 1), names, columns)
}

/// Refuses a table that is too large, or larger than a file of this size can honestly hold.
pub(super) fn check_shape(
    source: &str,
    rows: u64,
    columns: usize,
    file_bytes: usize,
) -> Result<(), Error> {
    let rows = usize::try_from(rows).unwrap_or(usize::MAX);
    limits::check_shape(source, rows, columns, limits::most_cells(file_bytes as u64))
}

/// A number as the key of its label.
pub(super) fn key_of(value: f64) -> String {
    spell(value, 0)
}

/// What value `labels` say about `cells`. If every value has one, they are categories. Otherwise they are
/// measurements, of which a few are explained: 0 as "no pain", or 999 as "not measured".
pub(super) fn labelled(
    cells: &Cells,
    labels: impl IntoIterator<Item = (String, String)>,
) -> Declared {
    let labels =
        labels.into_iter().map(|(value, label)| (trim(&value).into(), trim(&label).to_owned()));
    let mut declared = Declared {
        labels: labels.filter(|(_, label)| !label.is_empty()).collect(),
        ..Declared::default()
    };
    if declared.labels.is_empty() {
        return declared;
    }
    let values = Levels::of(cells).names;
    let label = |value: &String| declared.labels.get(value);
    declared.is_categorical = values.iter().all(|value| label(value).is_some())
        && values.iter().filter_map(label).any(|label| !means_unknown(label));
    let is_gap = |label: &String| means_unknown(label) || is_missing(label);
    declared.missing =
        values.iter().filter(|value| label(value).is_some_and(is_gap)).cloned().collect();
    declared
}
