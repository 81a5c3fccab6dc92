//! The self-contained HTML page. Each section has a file, which turns its part of the result into
//! panels; nothing here estimates anything.

mod emphasis;
mod heat_map;
pub(crate) mod layout;
#[cfg(feature = "learners")]
mod path;
mod ranks;
mod regret;
mod stability;
mod weights;

use self::layout::{Page, Panel, Part, Section};
use crate::number::counted;
use crate::report::{Cohort, Report};
use crate::words::manuscript;

impl Report<'_> {
    /// The self-contained page.
    pub fn html(&self) -> String {
        let (selection, verdict) = (self.selection, self.verdict());
        let methods = Panel::new("Ready for a manuscript", "")
            .wide()
            .with(Part::Quotation(manuscript::paragraph(self)));
        let mut sections = vec![
            regret::section(selection),
            stability::section(selection),
            ranks::section(selection),
        ];
        sections.extend(self.cohort.into_iter().flat_map(Cohort::sections));
        sections.push(Section::of("methods", "Methods", "", [Some(methods)]));
        let name = self.input.as_ref().map_or(String::new(), |(name, _)| format!("{name} · "));
        Page {
            subject: format!(
                "{name}{} on {}",
                counted(selection.methods.len(), "method"),
                counted(selection.tasks.len(), "task")
            ),
            headline: verdict.headline,
            lead: [verdict.claim, verdict.certainty]
                .into_iter()
                .chain(verdict.description)
                .collect(),
            key_figures: Vec::new(),
            warnings: verdict.warnings,
            remarks: [verdict.basis]
                .into_iter()
                .chain(verdict.remarks)
                .chain(self.notes.iter().map(|note| format!("Input: {note}.")))
                .chain(self.cohort.into_iter().flat_map(Cohort::record))
                .collect(),
            sections: sections.into_iter().flatten().collect(),
        }
        .html()
    }
}
