//! A prediction depends on the training rows and on its own row, and on nothing else.

use regretless_metrics::Block;
use regretless_study::{Cohort, Pipeline, Recipe, Results, Watch};
use serde_json::{Value, json};

use crate::cohorts::*;

/// Gaps, text, a column that is all but constant, a second target with missing labels, groups, and five folds.
fn messy() -> Sheet {
    let sheet = Sheet::signal(200, 4);
    sheet
        .edit("x1", |row| (row % 7 == 2).then_some(""))
        .with("ward", |row| ["a", "b", "c", ""][row % 11 % 4])
        .with("dose", |_| 1)
        .with("z", |row| {
            if row % 13 == 0 {
                ""
            } else {
                ["0", "1"][usize::from(sheet.number("x0", row) + sheet.number("x5", row) > 0.8)]
            }
        })
        .with("family", |row| row / 2)
        .with("fold", |row| row / 2 % 5)
}

fn all_methods(metric: &str) -> Value {
    json!({"targets": ["y", "z"], "methods": [], "repeats": 1, "fold_column": "fold", "group": "family", "metric": metric})
}

fn first_fold(results: &Results) -> impl Iterator<Item = &Block> {
    results.predictions.blocks.iter().filter(|block| block.fold == 0)
}

/// For each task, each method's threshold and its probabilities for the rows of fold 0 from `from` on.
fn later_rows(results: &Results, from: u32) -> Vec<(Option<f64>, Vec<f64>)> {
    let mut found = Vec::new();
    for block in first_fold(results) {
        let start = block.rows.partition_point(|&row| row < from);
        found.extend(
            block
                .predictions
                .iter()
                .flatten()
                .map(|method| (method.threshold, method.values.as_slice()[start..].to_vec())),
        );
    }
    found
}

#[test]
fn changing_held_out_rows_leaves_the_folds_other_predictions_alone() {
    let sheet = messy();
    let is_changed = |row: usize| row < 100 && sheet.cell("fold", row) == "0";
    let changed = sheet
        .edit("x0", |row| is_changed(row).then_some(1e6 + row as f64))
        .edit("x1", |row| is_changed(row).then_some(-500))
        .edit("x2", |row| is_changed(row).then_some(""))
        .edit("ward", |row| is_changed(row).then_some("0 new"))
        .edit("dose", |row| is_changed(row).then_some(row))
        .edit("y", |row| is_changed(row).then_some(u8::from(row % 3 != 0)))
        .edit("z", |row| is_changed(row).then_some(["", "1"][row % 2]));
    for metric in ["auroc", "balanced_accuracy"] {
        let [before, after] = [&sheet, &changed].map(|sheet| sheet.run(all_methods(metric)));
        assert_eq!(later_rows(&before, 100).len(), 2 * 33);
        assert_eq!(later_rows(&before, 100), later_rows(&after, 100));
        assert_ne!(later_rows(&before, 0), later_rows(&after, 0));
    }
}

#[test]
fn fitting_a_folds_training_rows_gives_the_model_that_was_measured() {
    let sheet = messy();
    let measured = sheet.run(all_methods("auroc"));
    let training = sheet.select((0..200).filter(|&row| sheet.cell("fold", row) != "0"));
    let settings = settings(all_methods("auroc"));
    let (cohort, recipe) =
        (Cohort::new(&training.table(), &settings).unwrap(), Recipe::new(&settings, &[]).unwrap());
    for name in [
        "MLP_small",
        "SVM_RBF",
        "TrimmedMean",
        "TopK_Weighted_K3",
        "NeuralMeta_MLP",
        "Forest",
        "MinimaxBlend",
    ] {
        let method = recipe.methods().iter().position(|&other| other == name).unwrap();
        let pipeline = Pipeline::fit(&cohort, &recipe.only(name).unwrap(), Watch::default());
        assert_eq!(pipeline.parts.len(), 2);
        for (part, block) in pipeline.parts.iter().zip(first_fold(&measured)) {
            let held_out = sheet.select(block.rows.iter().map(|&row| row as usize)).table();
            let predicted = part.predict(&held_out).unwrap();
            assert_eq!(
                predicted[0][0].as_ref().unwrap().as_slice(),
                block.predictions[method].as_ref().unwrap().values.as_slice(),
                "{name}"
            );
        }
    }
}

#[test]
fn the_result_follows_the_seed_and_not_the_threads() {
    let run = |threads: usize, seed: u64| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let changes = json!({"targets": ["y", "z"], "methods": [], "repeats": 1, "decompose": true, "seed": seed});
        let results = pool.install(|| messy().run(changes));
        (tables(&results), json!(results.evaluation.selection), results.evaluation.decomposition)
    };
    let alone = run(1, 0);
    assert!(alone == run(3, 0));
    assert!(alone.0 != run(1, 1).0);
}
