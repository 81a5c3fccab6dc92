//! A methods paragraph, ready for a manuscript.

use regretless_error::abridged;
use regretless_select::Selection;

use super::{notes, terms};
use crate::VERSION;
use crate::number::{counted, plain};
use crate::report::{Cohort, Report};

pub(crate) fn paragraph(report: &Report) -> String {
    let (selection, verdict) = (report.selection, report.verdict());
    let methods = counted(selection.methods.len(), "method");
    let mut sentences = vec![format!("We compared {methods} on {}.", terms::tasks_used(selection))];
    sentences.extend(report.cohort.into_iter().flat_map(Cohort::protocol));
    sentences.push(verdict.basis);
    sentences.extend(task_weights(selection));
    sentences.extend(notes::treatment_of_gaps(selection));
    sentences.extend(uncertainty(selection));
    sentences.extend([verdict.result, verdict.claim, verdict.certainty]);
    sentences.extend(verdict.advice);
    let version = report.cohort.map_or(VERSION, Cohort::version);
    let input =
        report.input.as_ref().map(|(name, hash)| format!(" on {name} (BLAKE3 hash {hash})"));
    sentences.push(format!("The analysis used regretless {version}{}.", input.unwrap_or_default()));
    sentences.join(" ")
}

fn task_weights(selection: &Selection) -> Option<String> {
    let shares = selection.weights.as_ref().or(selection.prior.as_ref())?.iter();
    let shares = shares.map(|(task, share)| format!("{task} {}", plain(*share)));
    Some(format!("The tasks' weights were {}.", abridged(shares, terms::TASKS_NAMED)))
}

fn uncertainty(selection: &Selection) -> Option<String> {
    let noise = selection.uncertainty.as_ref()?;
    Some(format!(
        "{} {} upper bounds on {}, simultaneous over methods{}, and the set of plausible methods were derived from {} ({}).",
        if noise.approximate { "Approximate" } else { "One-sided" },
        terms::level(selection),
        terms::worst_regret(selection),
        if terms::blend_is_pick(selection) {
            " (but for that of the blend, which was specified in advance)"
        } else {
            ""
        },
        terms::source(noise.source),
        counted(noise.resamples, "resample")
    ))
}
