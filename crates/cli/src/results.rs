//! The common end of `evaluate`, `merge` and `score`.

use regretless_report::{Format, Report};
use regretless_study::{Note, Outline, Results, RunFolder};

use crate::flags::FormatFlag;
use crate::output;

/// Prints notes and warnings to standard error.
pub(crate) fn tell<'a>(notes: impl IntoIterator<Item = &'a Note>) {
    for note in notes {
        output::say(if note.is_warning() { "warning" } else { "note" }, note);
    }
}

/// Fills the run folder, and prints the decision and the notes that `outline` did not already hold.
pub(crate) fn deliver(
    results: &Results,
    outline: &Outline,
    folder: &RunFolder,
    format: FormatFlag,
) -> anyhow::Result<()> {
    tell(results.evaluation.notes.iter().filter(|note| !outline.notes().contains(note)));
    let report = Report::of_evaluation(&results.evaluation);
    folder.finish(results, &report.render(Format::Json), &report.html())?;
    output::print(|out| report.write(format.format, out))
}
