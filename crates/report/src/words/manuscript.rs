//! A methods paragraph, ready for a manuscript.

use regretless_select::{Criterion, Selection};
use regretless_study::{ClassWeight, Evaluation, Note, Settings};

use super::{joined, listed, terms};
use crate::number::{self, count, counted, exact_percent, plain, trimmed};
use crate::{Report, VERSION};

/// The most tasks that the paragraph names.
const TASKS_NAMED: usize = 12;

pub(crate) fn paragraph(report: &Report) -> String {
    let selection = report.selection;
    let mut sentences = vec![comparison(selection)];
    sentences.extend(report.evaluation.into_iter().flat_map(protocol));
    sentences.push(format!(
        "A method's regret was {} ({}; {} scale).",
        terms::regret_definition(selection.scale),
        terms::direction(selection),
        selection.scale
    ));
    sentences.extend(missing_scores(selection));
    sentences.push(rule(selection));
    sentences.push(uncertainty(selection));
    sentences.push(outcome(report));
    sentences.extend(report.verdict().description);
    let version = report.evaluation.map_or(VERSION, |evaluation| &evaluation.version);
    let input = report
        .input
        .as_ref()
        .map(|input| format!(" on {} (BLAKE3 hash {})", input.name, input.hash));
    sentences.push(format!("The analysis used regretless {version}{}.", input.unwrap_or_default()));
    sentences.join(" ")
}

fn comparison(selection: &Selection) -> String {
    let named =
        (selection.tasks.len() <= TASKS_NAMED).then(|| format!(" ({})", joined(&selection.tasks)));
    let metric = selection.metric.as_ref().map(|metric| format!(" by {metric}"));
    format!(
        "We compared {}{} on {}{}.",
        counted(selection.methods.len(), "method"),
        metric.unwrap_or_default(),
        counted(selection.tasks.len(), "task"),
        named.unwrap_or_default()
    )
}

fn protocol(evaluation: &Evaluation) -> Vec<String> {
    let input = &evaluation.input;
    let groups = input.groups.map(|groups| format!(" in {}", counted(groups, "group")));
    let rows = counted(input.rows, "row") + &groups.unwrap_or_default();
    let (folds, repeats) =
        (counted(evaluation.folds, "fold"), counted(evaluation.repeats, "repeat"));
    let Some(settings) = &evaluation.settings else {
        return vec![format!(
            "Scores were computed from out-of-fold predictions supplied for {rows} ({folds}, {repeats})."
        )];
    };
    let mut sentences = vec![
        format!("The cohort had {rows} and {}.", counted(input.features, "feature")),
        format!(
            "Methods were scored by {} ({repeats}; seed {}).",
            validation(settings, evaluation),
            settings.seed
        ),
        "Imputation, encoding and scaling were fitted on each fit's training rows only.".to_owned(),
    ];
    if evaluation
        .selection
        .families
        .iter()
        .any(|summary| summary.family > regretless_select::Family::Simple)
    {
        let inner = settings.inner_folds;
        sentences.push(format!(
            "Aggregators were fitted on the out-of-fold predictions of {inner} inner folds."
        ));
    }
    sentences.extend(settings.group.as_ref().map(|column| {
        format!("Rows with the same {column} stayed together in every split and resample.")
    }));
    sentences.extend(settings.tasks_by.as_ref().map(|column| {
        format!("Each outcome was scored within each value of {column}, as a task of its own.")
    }));
    if settings.class_weight == ClassWeight::Balanced {
        sentences.push("The two classes were weighted equally in fitting.".to_owned());
    }
    if !settings.methods.is_empty() {
        sentences.push(format!("The candidates were {}.", joined(&settings.methods)));
    }
    sentences
}

fn validation(settings: &Settings, evaluation: &Evaluation) -> String {
    let folds = evaluation.folds;
    match (&settings.fold_column, &settings.tasks_by) {
        _ if evaluation.notes.contains(&Note::GivenSplits) => {
            format!("validation on {}", counted(folds, "given split"))
        }
        (_, Some(column)) if settings.hold_out_tasks => {
            format!("holding out each value of {column} in turn")
        }
        (Some(column), _) => {
            format!("{}-fold cross-validation on the folds given in {column}", count(folds))
        }
        _ => format!("stratified {}-fold cross-validation", count(folds)),
    }
}

fn missing_scores(selection: &Selection) -> Vec<String> {
    let mut sentences = super::notes::treatment_of_gaps(selection);
    if !selection.incomplete.0.is_empty() {
        let methods = listed(selection.incomplete.iter().map(|(method, _)| method));
        sentences.push(format!("For lack of some scores, {methods} counted toward each task's best but could not be selected."));
    }
    sentences
}

fn rule(selection: &Selection) -> String {
    let shares = |shares: &regretless_select::Named<f64>| match shares.0.len() {
        ..=TASKS_NAMED => {
            let each: Vec<String> =
                shares.iter().map(|(task, share)| format!("{task} {}", plain(*share))).collect();
            format!(" ({})", each.join(", "))
        }
        _ => String::new(),
    };
    let aim = match (selection.criterion, &selection.robust, selection.tail) {
        (_, Some(robust), _) => format!(
            "worst expected regret over all task mixes within a {} radius of {} of the assumed mix{}",
            terms::divergence(robust.divergence),
            plain(robust.radius),
            selection.prior.as_ref().map(shares).unwrap_or_default()
        ),
        (_, _, Some(tail)) => format!("mean regret over its worst {} of tasks", exact_percent(tail)),
        (Criterion::WeightedMinimaxRegret, ..) => format!(
            "worst regret after each was multiplied by its task's weight{}",
            selection.weights.as_ref().map(shares).unwrap_or_default()
        ),
        _ => "worst regret over tasks (Savage's minimax-regret criterion), breaking ties by the next worst".to_owned(),
    };
    format!("We selected the method with the least {aim}.")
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

fn outcome(report: &Report) -> String {
    let (selection, best) = (report.selection, report.selection.best());
    if report.evaluation.is_some_and(crate::cohort::lacks_signal) {
        return "No method was clearly better than chance on any task.".to_owned();
    }
    let bound =
        best.upper_bound.map(|bound| format!(" (upper bound {})", trimmed(&number::upper(bound))));
    let others = selection
        .uncertainty
        .as_ref()
        .map(|noise| noise.plausible.iter().filter(|name| **name != selection.pick).count());
    let others = others
        .filter(|others| *others > 0)
        .map(|others| format!("; {} could not be ruled out", counted(others, "other method")));
    format!(
        "{} was selected, with a {} of {}{}{}.",
        selection.pick,
        terms::worst_regret(selection),
        plain(best.max_regret),
        bound.unwrap_or_default(),
        others.unwrap_or_default()
    )
}
