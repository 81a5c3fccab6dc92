//! Predictions from other tools.

use regretless_select::Options;
use regretless_study::{Imported, Note, Results};
use regretless_table::{ReadOptions, read_from};
use serde_json::{Value, json};

use crate::cohorts::*;

fn score(csv: &str, settings: Value) -> Result<Results, regretless_study::Error> {
    let table = read_from("predictions.csv", csv.as_bytes(), &ReadOptions::default()).unwrap();
    let Imported { manifest, units } =
        Imported::new(&table, &serde_json::from_value(settings).unwrap())?;
    manifest.conclude(units, &Options::default())
}

const TWO_FOLDS: &str = "task,fold,row,label,patient,glm,net
sepsis,A,P1,yes,1,0.9,0.2
sepsis,A,P2,no,1,0.3,0.4
sepsis,A,P3,no,2,0.1,0.1
sepsis,B,P4,yes,3,0.6,0.8
sepsis,B,P5,no,4,0.7,0.3
sepsis,B,P6,no,4,0.2,0.1
";

#[test]
fn a_runs_own_predictions_give_its_own_answer() {
    let sheet =
        Sheet::signal(150, 1).with("=z, or not", |row| row % 2).with("site", |row| row % 7 / 5);
    for tasks_by in [None, Some("site")] {
        let run = sheet.run(json!({"targets": ["y", "=z, or not"], "methods": [], "repeats": 1, "tasks_by": tasks_by}));
        let scored = score(&tables(&run)[1], json!({"pooled": tasks_by.is_some()})).unwrap();
        assert!(tables(&scored) == tables(&run));
        assert_eq!(json!(scored.evaluation.selection), json!(run.evaluation.selection));
    }
}

#[test]
fn the_added_aggregators_are_those_of_evaluate() {
    let bases = ["LogReg", "KNN_5", "KNN_10", "NaiveBayes", "GBM_50"];
    let all = [&bases[..], &["SimpleAverage", "TrimmedMean", "TrimmedMean_2", "MedianAggregation"]]
        .concat();
    let [bases, all] = [&bases[..], &all]
        .map(|methods| tables(&Sheet::signal(90, 1).run(json!({"methods": methods}))));
    assert!(tables(&score(&bases[1], json!({})).unwrap()) == all);
}

#[test]
fn named_folds_rows_and_groups_are_read() {
    let evaluation = score(TWO_FOLDS, json!({"group": "patient"})).unwrap().evaluation;
    assert_eq!(evaluation.selection.methods, ["glm", "net", "SimpleAverage", "MedianAggregation"]);
    assert_eq!(
        (0..3).map(|method| evaluation.selection.scores.row(method)[0]).collect::<Vec<_>>(),
        [0.75, 0.75, 1.0]
    );
    assert_eq!((evaluation.input.rows, evaluation.input.groups), (6, Some(4)));
}

#[test]
fn a_threshold_comes_from_the_other_folds() {
    // On fold B any threshold of `net` in (.3, .8] is perfect; it then misses fold A's positive at .2.
    let results =
        score(TWO_FOLDS, json!({"ignore": ["patient"], "metric": "balanced_accuracy"})).unwrap();
    let threshold =
        results.predictions.blocks[0].predictions[1].as_ref().unwrap().threshold.unwrap();
    assert!(threshold > 0.3 && threshold <= 0.8, "{threshold}");
}

#[test]
fn a_faulty_table_is_refused_at_its_cell() {
    for (old, new, phrases) in [
        ("0.9,", "2.2,", ["line 2", "no probability"]),
        ("0.7,", ",", ["line 6", "empty"]),
        ("P4", "P1", ["line 5", "twice"]),
        ("label", "truth", ["no column \"label\"", "layout"]),
        ("yes", "no", ["sepsis", "no fold holds both"]),
    ] {
        assert_mentions(
            score(&TWO_FOLDS.replace(old, new), json!({"ignore": ["patient"]})).unwrap_err(),
            &phrases,
        );
    }
}

#[test]
fn a_copy_of_the_label_and_an_inverted_method_are_refused() {
    let line = |row: u32| {
        let (label, risk) = (row % 2, f64::from(row % 7 + 5 * (row % 2)) / 12.0);
        format!("t,{},{row},{label},{label},{risk},{}\n", row % 5, 1.0 - risk)
    };
    let csv =
        "task,fold,row,label,y_true,glm,net\n".to_owned() + &String::from_iter((0..200).map(line));
    assert_mentions(
        score(&csv, json!({})).unwrap_err(),
        &["y_true", "equals the label", "--ignore"],
    );
    for name in ["net", "LogReg"] {
        let refusal = score(&csv.replace("net", name), json!({"ignore": ["y_true"]})).unwrap_err();
        assert_mentions(refusal, &[name, "worse than chance", "--trust"]);
    }
    let results = score(&csv, json!({"ignore": ["y_true"], "trust": ["net"]})).unwrap();
    assert!(notes(&results).contains(&Note::Inverted { methods: vec!["net".into()] }));
}
