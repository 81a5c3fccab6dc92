//! Rows whose run or fold is `mean`, `std` or the like.

use foldhash::HashSet;
use regretless_error::{Error, message, quoted, setting};

use crate::keys::Axis;
use crate::names::non_scores::is_summary;
use crate::records::{Entry, Records};

pub(super) fn leave_out(records: &mut Records) -> Result<(), Error> {
    for axis in [Axis::Run, Axis::Fold] {
        let (names, noun) = (records.names(axis), axis.noun());
        let sums_up = |part: &str| is_summary(part) && !records.is_kept(part);
        let summaries: Vec<_> =
            (0..names.len()).filter(|&at| names[at].split(" / ").any(sums_up)).collect();
        if names.len() < 2 || summaries.is_empty() {
            continue;
        }
        let cell = |entry: &Entry| (entry.keys.method, entry.keys.task);
        let repeats = records
            .entries
            .iter()
            .filter(|entry| summaries.binary_search(&entry.key(axis)).is_err());
        let repeated: HashSet<_> = repeats.map(cell).collect();
        // A row that sums up the tasks as well has no repeats, and needs none.
        let is_lost = |entry: &&Entry| {
            !repeated.contains(&cell(entry)) && !is_summary(records.name(Axis::Task, entry))
        };
        if let Some(entry) = records.scored().find(is_lost) {
            let [method, name, task] =
                [Axis::Method, axis, Axis::Task].map(|axis| quoted(records.name(axis, entry)));
            let keep = setting("keep").with([records.name(axis, entry)]);
            let problem =
                records.problem(entry, format!("{method} has {name} on {task}, but no {noun}s"));
            return Err(problem
                .remedy(message!("Add them, or pass {} if this is its score", keep))
                .into());
        }
        records.leave_out(
            axis,
            &summaries,
            message!("they are no {noun}s ({} uses them)", setting("keep")),
        );
    }
    Ok(())
}
