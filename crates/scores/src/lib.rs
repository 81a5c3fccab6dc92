//! Tables of benchmark results, in any usual layout, read as scores.
//!
//! Each table gets a plan that says which columns name methods, tasks and repeats, and which hold
//! scores. A wrong layout or direction would invert the answer, so neither is guessed: what the
//! headers leave open is an error that names the flag to add.
//!
//! ```
//! use regretless_scores::{Layout, from_table};
//! use regretless_table::{Column, Table};
//!
//! let columns = vec![
//!     Column::from_text("dataset", [Some("liver"), Some("heart")]),
//!     Column::from_numbers("forest", vec![0.81, 0.90]),
//!     Column::from_numbers("lasso", vec![0.84, 0.88]),
//! ];
//! let layout = Layout { metric: Some("auroc".into()), ..Layout::default() };
//! let reading = from_table(&Table::new("results", columns)?, &layout)?;
//! assert_eq!(reading.scores.methods[1].name, "lasso");
//! # Ok::<(), regretless_table::Error>(())
//! ```

mod collect;
mod direction;
mod extras;
mod files;
mod finish;
mod layout;
mod metric;
mod other_metrics;
mod plan;
mod prune;
mod range;
mod statistics;
mod words;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use regretless_select::Scores;
pub use regretless_table::Error;
use regretless_table::{ReadOptions, Table};

pub use layout::{Directions, Layout, Rows};

use crate::collect::Collected;
use crate::files::FileName;
use crate::plan::Plan;

/// Scores, and how they were come by.
#[derive(Debug, Clone)]
pub struct Reading {
    /// What the decision analysis takes.
    pub scores: Scores,
    /// What to call the input in a message.
    pub source: String,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    /// What was left out, and what was taken for what, in sentences for the user.
    pub notes: Vec<String>,
}

/// Reads files and folders as one table of scores. The path `-` is standard input.
pub fn read(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
    layout: &Layout,
) -> Result<Reading, Error> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let source = files::describe(&paths);
    let mut notes = Vec::new();
    let files = files::of_one_metric(files::list(&paths, &mut notes)?, &source, layout)?;
    // Errors are taken in the files' order, so that the message is the same on any number of threads.
    let tables: Vec<_> =
        files.par_iter().map(|file| regretless_table::read(file, options)).collect();
    let tables = tables.into_iter().collect::<Result<Vec<_>, _>>()?;
    let names = FileName::of_each(&files);
    let scores = join(&tables, &names, &source, layout, &mut notes)?;
    Ok(Reading { scores, source, files, notes })
}

/// Reads scores from a table in memory.
pub fn from_table(table: &Table, layout: &Layout) -> Result<Reading, Error> {
    let mut notes = Vec::new();
    let scores = join(std::slice::from_ref(table), &[], table.source(), layout, &mut notes)?;
    Ok(Reading { scores, source: table.source().into(), files: Vec::new(), notes })
}

fn join(
    tables: &[Table],
    names: &[FileName],
    source: &str,
    layout: &Layout,
    notes: &mut Vec<String>,
) -> Result<Scores, Error> {
    let mut collected = Collected::new(source, layout);
    for (at, table) in tables.iter().enumerate() {
        notes.extend_from_slice(table.notes());
        collected.add(Plan::new(table, names.get(at), layout)?)?;
    }
    collected.into_scores(notes)
}
