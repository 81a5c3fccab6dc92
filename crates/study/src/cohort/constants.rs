//! Columns of one number, which stand in for an intercept where a model has none.

use regretless_table::{Column, Table};

use super::features::Feature;
use crate::note::Note;

/// Moves the columns that hold one number from the note on dropped columns back among the features.
pub(super) fn restore_constants(
    table: &Table,
    rows: &[usize],
    features: &mut Vec<Feature>,
    notes: &mut Vec<Note>,
) {
    let mut restore = |column: &Column| {
        let feature =
            Feature::read(column, rows).ok().filter(|feature| feature.levels.is_none())?;
        feature.present().next()?;
        features.push(feature);
        Some(())
    };
    notes.retain_mut(|note| {
        let Note::ConstantColumns { columns } = note else { return true };
        columns.retain(|name| table.column(name).ok().and_then(&mut restore).is_none());
        !columns.is_empty()
    });
}
