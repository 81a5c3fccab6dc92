//! How a cohort's scores were made, in sentences.

use regretless_data::Kind;
use regretless_select::Family;
use regretless_study::{ClassWeight, Evaluation, Note, Settings};

use super::tables::kinds;
use crate::number::{count, counted};
use crate::words::grammar::joined;

pub(super) fn is_about_labels(note: &Note) -> bool {
    matches!(
        note,
        Note::Labels { .. }
            | Note::Classes { .. }
            | Note::Levels { .. }
            | Note::Survival(regretless_study::SurvivalNote::Coding { .. })
    )
}

/// Which values count as positive, negative and missing.
pub(super) fn labels(evaluation: &Evaluation) -> impl Iterator<Item = String> {
    evaluation.notes.iter().filter(|note| is_about_labels(note)).map(Note::finding)
}

/// For a manuscript.
pub(super) fn sentences(evaluation: &Evaluation) -> Vec<String> {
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
    if evaluation.selection.families.iter().any(|summary| summary.family > Family::Simple) {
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
    sentences.extend(labels(evaluation));
    if kinds(evaluation).any(|kind| kind == Kind::Event) {
        sentences.push(
            "Scores at a time horizon were weighted by the inverse probability of censoring."
                .to_owned(),
        );
    }
    if settings.class_weight == ClassWeight::Balanced {
        sentences.push("The two classes were weighted equally in fitting.".to_owned());
    }
    if !settings.methods.is_empty() {
        sentences.push(format!("The candidates were {}.", joined(&evaluation.selection.methods)));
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
