//! The common end of `evaluate`, `merge` and `score`.

use std::path::{Path, PathBuf};

use regretless_report::{Format, Report};
use regretless_study::{Note, Outline, Results, RunFolder};
use regretless_table::write_atomically;

use crate::flags::FormatFlag;
use crate::output;

/// Where the decision goes, besides the run folder.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct OutputFlags {
    #[command(flatten)]
    format: FormatFlag,
    /// Also write the folder's report.html to this file
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
}

impl OutputFlags {
    pub(crate) fn spare(&self, input: &Path) -> anyhow::Result<()> {
        self.report
            .iter()
            .try_for_each(|page| output::refuse_to_overwrite(page, &[input], "--report"))
    }
}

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
    flags: &OutputFlags,
) -> anyhow::Result<()> {
    tell(results.evaluation.notes.iter().filter(|note| !outline.notes().contains(note)));
    let report = Report::of_evaluation(&results.evaluation);
    let html = report.html();
    folder.finish(results, &report.render(Format::Json), &html)?;
    if let Some(page) = &flags.report {
        write_atomically(page, |out| out.write_all(html.as_bytes()))?;
    }
    output::print(|out| report.write(flags.format.format, out))
}
