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
        let mut verdict = Verdict::of(&self.selection, tables::task_noun(self));
        let pick = &self.selection.pick;
        if self.notes.iter().any(|note| matches!(note, Note::NoSignal { all: true, .. })) {
            verdict.headline = "Nothing beats chance.".to_owned();
            verdict.result = "No method was clearly better than chance on any task.".to_owned();
            verdict.claim = "No method can be recommended for these data.".to_owned();
            verdict.certainty = format!("{pick} ranks first, but only among guesses.");
            verdict.advice.clear();
            verdict.warnings.clear();
        } else {
            let description = self.pick_description.iter().map(|what| format!("{pick} is {what}."));
            verdict.advice.splice(0..0, description);
        }
        let warnings = self.notes.iter().filter(|note| note.is_warning());
        verdict.warnings.splice(0..0, warnings.map(|note| note.message().text()));
        verdict
    }

    fn scores(&self) -> Grid {
        tables::scores(self)
    }

    fn tables(&self) -> Vec<Grid> {
        tables::decomposition(self).into_iter().collect()
    }

    fn sections(&self) -> Vec<Option<Section>> {
        let introduction = "An aggregator learns how to combine the base models. Its estimation regret is the part of its \
            regret that more rows for that step would remove. Its structural regret is the part that would remain.";
        let finding = "On each aggregator's worst task, with standard errors. Both parts are extrapolated, and either can be negative by chance.";
        let parts = tables::decomposition(self)
            .map(|grid| Panel::new("Structural and estimation regret", finding).wide().with(grid));
        let decomposition =
            Section::of("decomposition", "Would more rows help?", introduction, [parts]);
        vec![curves::section(self), decomposition.map(Section::folded)]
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
