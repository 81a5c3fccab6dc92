//! A methods paragraph, ready for a manuscript.

use regretless_select::Selection;

use super::grammar::listed;
use super::{notes, terms};
use crate::VERSION;
use crate::number::{counted, plain};
use crate::report::{Cohort, Report};

pub(crate) fn paragraph(report: &Report) -> String {
    let selection = report.selection;
    let mut sentences = vec![comparison(selection)];
    sentences.extend(report.cohort.into_iter().flat_map(Cohort::protocol));
    sentences.push(format!(
        "A method's regret was {} ({}; {} scale).",
        terms::regret_definition(selection.scale),
        terms::direction(selection),
        selection.scale
    ));
    sentences.extend(missing_scores(selection));
    sentences.push(rule(selection));
    sentences.push(uncertainty(selection));
    let verdict = report.verdict();
    sentences.extend([verdict.result, verdict.claim, verdict.certainty]);
    sentences.extend(verdict.advice);
    let version = report.cohort.map_or(VERSION, Cohort::version);
    let input =
        report.input.as_ref().map(|(name, hash)| format!(" on {name} (BLAKE3 hash {hash})"));
    sentences.push(format!("The analysis used regretless {version}{}.", input.unwrap_or_default()));
    sentences.join(" ")
}

fn comparison(selection: &Selection) -> String {
    let metric = selection.metric.as_ref().map(|metric| format!(" by {metric}"));
    format!(
        "We compared {}{} on {}.",
        counted(selection.methods.len(), "method"),
        metric.unwrap_or_default(),
        terms::tasks_used(selection)
    )
}

fn missing_scores(selection: &Selection) -> Vec<String> {
    let mut sentences = notes::treatment_of_gaps(selection);
    if !selection.incomplete.0.is_empty() {
        let methods = listed(selection.incomplete.iter().map(|(method, _)| method));
        sentences.push(format!("For lack of some scores, {methods} counted toward each task's best but could not be selected."));
    }
    sentences
}

fn rule(selection: &Selection) -> String {
    let given = selection.weights.as_ref().or(selection.prior.as_ref());
    let given = given.filter(|_| selection.tasks.len() <= terms::TASKS_NAMED).map(|shares| {
        let each: Vec<_> =
            shares.iter().map(|(task, share)| format!("{task} {}", plain(*share))).collect();
        format!(" (task weights: {})", each.join(", "))
    });
    format!(
        "We selected the method with the least {}{}.",
        terms::objective(selection),
        given.unwrap_or_default()
    )
}

fn uncertainty(selection: &Selection) -> String {
    let Some(noise) = &selection.uncertainty else {
        return "The scores came without enough repeats or standard errors for uncertainty to be estimated.".to_owned();
    };
    format!(
        "{} {} upper bounds on {}, simultaneous over methods, and the set of plausible methods were derived from {} ({}).",
        if noise.approximate { "Approximate" } else { "One-sided" },
        terms::level(selection),
        terms::worst_regret(selection),
        terms::source(noise.source),
        counted(noise.resamples, "resample")
    )
}
