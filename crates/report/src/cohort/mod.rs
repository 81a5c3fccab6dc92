//! What a cohort adds to the report on its scores.

mod curves;
mod protocol;
mod tables;

use regretless_study::{Evaluation, Note};
use serde_json::{Value, json};

use crate::grid::Grid;
use crate::page::layout::{Panel, Section};
use crate::report::{Cohort, Report};
use crate::words::verdict::Verdict;

impl<'a> Report<'a> {
    /// The report on a cohort, which adds its warnings, sizes and curves.
    pub fn of_evaluation(evaluation: &'a Evaluation) -> Self {
        let report = Self { cohort: Some(evaluation), ..Self::new(&evaluation.selection) };
        report.with_input(&evaluation.input.name, &evaluation.input.hash)
    }
}

impl Cohort for Evaluation {
    fn verdict(&self) -> Verdict {
        let (mut verdict, pick) = (Verdict::of(&self.selection), &self.selection.pick);
        if self.notes.iter().any(|note| matches!(note, Note::NoSignal { all: true, .. })) {
            verdict.headline = "Nothing beats chance.".to_owned();
            verdict.result = "No method was clearly better than chance on any task.".to_owned();
            verdict.claim = "No method can be recommended for these data.".to_owned();
            verdict.certainty = format!("{pick} ranks first, but only among guesses.");
            verdict.warnings.clear();
        } else {
            verdict.description =
                self.pick_description.as_ref().map(|what| format!("{pick} is {what}."));
        }
        let warnings = self.notes.iter().filter(|note| note.is_warning());
        verdict.warnings.splice(0..0, warnings.map(Note::to_string));
        verdict
    }

    fn tables(&self) -> Vec<Grid> {
        [tables::scores(self)].into_iter().chain(tables::decomposition(self)).collect()
    }

    fn sections(&self) -> Vec<Option<Section>> {
        let introduction = "Structural regret would remain with unlimited rows for fitting the aggregator. Estimation regret is what more rows would remove.";
        let finding = "On each aggregator's worst task, with standard errors. The parts are extrapolated, and noise can make either negative.";
        let parts = tables::decomposition(self)
            .map(|grid| Panel::new("Structural and estimation regret", finding).wide().with(grid));
        vec![
            curves::section(self),
            Section::of("decomposition", "Would more rows help?", introduction, [parts]),
        ]
    }

    fn record(&self) -> Vec<String> {
        self.notes.iter().filter(|note| !note.is_warning()).map(Note::finding).collect()
    }

    fn protocol(&self) -> Vec<String> {
        protocol::sentences(self)
    }

    fn version(&self) -> &str {
        &self.version
    }

    fn to_json(&self) -> Value {
        let tasks = self
            .tasks
            .iter()
            .map(|task| json!({"task": task.name, "rows": task.rows, "positives": task.positives}));
        json!({"tasks": Value::from_iter(tasks), "notes": self.notes, "decomposition": self.decomposition})
    }
}
