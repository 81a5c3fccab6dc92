//! The answer for programs: the selection's own keys, then the verdict and what a cohort adds.

use std::io::{self, BufWriter, Write};

use regretless_select::Selection;
use regretless_study::{Decomposition, Note};
use serde::Serialize;
use serde_json::Value;

use crate::{Report, cohort};

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    selection: &'a Selection,
    verdict: String,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cohort: Option<Cohort<'a>>,
}

#[derive(Serialize)]
struct Cohort<'a> {
    tasks: Value,
    notes: &'a [Note],
    decomposition: &'a [Decomposition],
}

pub(crate) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let verdict = report.verdict();
    let answer = Answer {
        selection: report.selection,
        verdict: [verdict.headline, verdict.claim, verdict.certainty].join(" "),
        warnings: verdict.warnings,
        cohort: report.evaluation.map(|evaluation| Cohort {
            tasks: cohort::size_grid(evaluation, usize::MAX).to_json(),
            notes: &evaluation.notes,
            decomposition: &evaluation.decomposition,
        }),
    };
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer_pretty(&mut out, &answer)?;
    out.write_all(b"\n")?;
    out.flush()
}
