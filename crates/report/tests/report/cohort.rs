use regretless_metrics::{Curves, Metric};
use regretless_report::{Format, Report};
use regretless_study::*;

use crate::tables::*;

fn evaluation(notes: Vec<Note>) -> Evaluation {
    let selection = selected(&with_errors(worked_example(), 0.01));
    let labels: Vec<bool> = (0..100).map(|row| row % 3 == 0).collect();
    let risks: Vec<f64> = (0..100).map(|row| f64::from(row) / 100.0).collect();
    let curves =
        |method: &str| MethodCurves { method: method.into(), curves: Curves::new(&labels, &risks) };
    let tasks = selection.by_task.iter().map(|summary| TaskReport {
        name: summary.task.clone(),
        rows: 546,
        positives: 31,
        strongest_features: vec![FeatureStrength { name: "blast_share".into(), auroc: 0.81 }],
        pick: curves(&selection.pick),
        best: curves(&summary.oracle),
        ..TaskReport::default()
    });
    let estimate = |value| Estimate { value, standard_error: Some(0.002) };
    let parts = RegretParts {
        task: "Mixed".into(),
        structural: estimate(0.016),
        estimation: estimate(0.04),
    };
    Evaluation {
        tasks: tasks.collect(),
        selection,
        pick_description: Some("a trimmed mean".into()),
        version: "9.9.9".into(),
        input: Input {
            name: "cohort.csv".into(),
            hash: "c0ffee".into(),
            rows: 546,
            features: 128,
            groups: Some(500),
        },
        metric: Metric::Auroc,
        settings: Some(Settings { group: Some("patient".into()), seed: 7, ..Settings::default() }),
        folds: 5,
        repeats: 10,
        notes,
        failures: Vec::new(),
        decomposition: vec![Decomposition { method: "AdaptiveSelect".into(), tasks: vec![parts] }],
        seconds: Vec::new(),
    }
}

#[test]
fn the_text_adds_sizes_warnings_and_the_two_parts() {
    let evaluation = evaluation(vec![Note::FewCases { tasks: vec![("Mixed".into(), 31)] }]);
    let text = unwrapped(&Report::of_evaluation(&evaluation).render(Format::Text));
    assert!(text.starts_with("Use TrimmedMean."));
    assert_says(&text, "TrimmedMean is a trimmed mean.");
    assert_says(&text, &evaluation.notes[0].finding());
    assert_says(&text, "Mixed 546 31 0.8080 0.7884 to 0.8276 0.0040 TrimmedMean_2");
    assert_says(&text, "AdaptiveSelect Mixed 0.0160 ± 0.0020 0.0400 ± 0.0020");
}

#[test]
fn with_no_signal_nothing_is_recommended() {
    let evaluation = evaluation(vec![Note::NoSignal { tasks: Vec::new(), all: true }]);
    let report = Report::of_evaluation(&evaluation);
    let formats = [Format::Text, Format::Json, Format::Markdown, Format::Latex];
    for output in formats.map(|format| report.render(format)).into_iter().chain([report.html()]) {
        assert_says(&output, "Nothing beats chance.");
        assert!(!output.contains("Use TrimmedMean") && !output.contains("was selected"));
    }
}

#[test]
fn the_page_shows_the_cohort_and_how_it_was_run() {
    let page = Report::of_evaluation(&evaluation(Vec::new())).html();
    for phrase in [
        "ROC curve for Mixed",
        "Precision–recall curve for Mixed",
        "Calibration for Mixed",
        "blast_share (0.81)",
        "Structural and estimation regret",
        "546 rows in 500 groups and 128 features",
        "stratified 5-fold cross-validation (10 repeats; seed 7)",
        "Rows with the same patient stayed together",
        "regretless 9.9.9 on cohort.csv (BLAKE3 hash c0ffee)",
    ] {
        assert!(page.contains(phrase), "{phrase}");
    }
}
