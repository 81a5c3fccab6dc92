//! One result as text, JSON, CSV, Markdown, LaTeX or HTML.
//!
//! A [`Report`] draws every output from one [`Selection`] or [`Evaluation`], so that a chart cannot
//! contradict the text. [`Grid`] and [`Document`] give other answers the same formats.

mod chart;
mod cohort;
mod deploy;
mod document;
mod escape;
mod format;
mod grid;
mod json;
mod minimax;
mod page;
mod ranking;
mod summary;
mod words;

use std::io::{self, Write};

use regretless_select::Selection;
use regretless_study::Evaluation;

pub use regretless_table::figures as number;

pub use crate::deploy::{render_fit, render_predictions, render_validation};
pub use crate::document::{Document, Markup};
pub use crate::format::Format;
pub use crate::grid::{Cell, Grid};
pub use crate::minimax::MinimaxReport;
use crate::words::Verdict;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A result, ready to be written in any format.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    selection: &'a Selection,
    evaluation: Option<&'a Evaluation>,
    input: Option<Input>,
    notes: &'a [String],
}

#[derive(Clone, Debug)]
struct Input {
    name: String,
    hash: String,
}

impl<'a> Report<'a> {
    /// The report on a table of scores.
    pub fn new(selection: &'a Selection) -> Self {
        Self { selection, evaluation: None, input: None, notes: &[] }
    }

    /// The report on a cohort, which adds its warnings, sizes and curves.
    pub fn of_evaluation(evaluation: &'a Evaluation) -> Self {
        let report = Self { evaluation: Some(evaluation), ..Self::new(&evaluation.selection) };
        report.with_input(&evaluation.input.name, &evaluation.input.hash)
    }

    /// Names the input and its BLAKE3 hash, for the page's methods paragraph.
    pub fn with_input(self, name: impl Into<String>, hash: impl Into<String>) -> Self {
        Self { input: Some(Input { name: name.into(), hash: hash.into() }), ..self }
    }

    /// Adds what the reader of the input did, such as leaving out a column, to the page.
    pub fn with_notes(self, notes: &'a [String]) -> Self {
        Self { notes, ..self }
    }

    /// Writes the answer, ending in a newline.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let text = match format {
            Format::Text => summary::summary(self, Markup::Text),
            Format::Markdown => summary::summary(self, Markup::Markdown),
            Format::Latex => summary::summary(self, Markup::Latex),
            Format::Csv => ranking::complete(self.selection).render(format),
            Format::Json => return json::write(self, out),
        };
        out.write_all(text.as_bytes())
    }

    /// What [`write`](Self::write) writes.
    pub fn render(&self, format: Format) -> String {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes).expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("every format is UTF-8")
    }

    /// The self-contained page.
    pub fn html(&self) -> String {
        page::html(self)
    }

    fn verdict(&self) -> Verdict {
        let mut verdict = Verdict::of(self.selection);
        if let Some(evaluation) = self.evaluation {
            cohort::qualify(&mut verdict, evaluation);
        }
        verdict
    }
}
