//! Rows whose scores do not count: those of unfinished runs, and those on training data.

use regretless_error::{counted, message, quoted, setting};
use regretless_table::Column;

use super::series::Plan;
use crate::names::vocabulary::*;
use crate::names::words::key;

/// Whether every value of a column is in one of the vocabularies.
fn holds_only(column: &Column, vocabularies: &[Vocabulary]) -> bool {
    let is_known = |name: &String| vocabularies.iter().any(|known| known.has(&key(name)));
    column.is_text() && column.categories().names.iter().all(is_known)
}

pub(super) fn is_status(column: &Column) -> bool {
    STATUS.has(&key(column.name())) && holds_only(column, &[FINISHED, UNFINISHED])
}

pub(super) fn leave_out_unfit(plan: &mut Plan) {
    let says = |column: &Column, row: usize, vocabulary: Vocabulary| {
        vocabulary.has(&key(&column.cell(row)))
    };
    if let Some(status) = plan.roles.take_where(is_status) {
        let count = plan.keep_rows(|row| !says(status, row, UNFINISHED));
        let keep = setting("ignore").with([status.name()]);
        plan.notes.extend((count > 0).then(|| {
            message!("left out {} that did not finish ({} uses them)", counted(count, "run"), keep)
        }));
    }
    let is_split = |column: &Column| {
        holds_only(column, &[TEST, VALIDATION, TRAINING]) && column.categories().names.len() > 1
    };
    if let Some(split) = plan.roles.take_where(is_split) {
        let has_test = split.categories().names.iter().any(|name| TEST.has(&key(name)));
        let (wanted, name) = if has_test { (TEST, "test") } else { (VALIDATION, "validation") };
        plan.keep_rows(|row| says(split, row, wanted));
        plan.notes.push(message!(
            "only the {name} rows are used, as the column {} marks them",
            quoted(split.name())
        ));
    }
}
