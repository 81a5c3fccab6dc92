//! Folds that are common to all targets, and those that users bring.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regretless_study::{Extras, GivenSplit, Plan, Results};
use serde_json::json;

use crate::cohorts::*;

/// The fewest and the most rows of one class that a fold of the task holds.
fn spread(results: &Results, task: usize, class: bool) -> (usize, usize) {
    let blocks = results.predictions.blocks.iter().filter(|block| block.task == task);
    let counts: Vec<_> = blocks
        .map(|block| block.truth.y.iter().filter(|&&y| y == f64::from(class)).count())
        .collect();
    (*counts.iter().min().unwrap(), *counts.iter().max().unwrap())
}

/// Correlated targets `t0`, `t1`… from common to rare, each missing on a tenth of the rows if `gaps`.
fn with_targets(sheet: Sheet, targets: usize, gaps: bool, seed: u64) -> Sheet {
    let shared = normals(sheet.rows(), seed);
    (0..targets).fold(sheet, |sheet, target| {
        let (own, cut) =
            (normals(sheet.rows(), seed + 1 + target as u64), 2.0 * target as f64 / targets as f64);
        sheet.with(&format!("t{target}"), |row| match gaps && (row + target) % 10 == 0 {
            true => "",
            false => ["0", "1"][usize::from(shared[row] + own[row] > cut)],
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_target_is_stratified(targets in 1..8_usize, folds in 3..8_usize, gaps: bool, seed in 10_000..20_000_u64) {
        let sheet = with_targets(Sheet::noise(330, 2, 0), targets, gaps, seed);
        let results = sheet.run(json!({"targets": ["t*"], "methods": ["NaiveBayes"], "folds": folds, "seed": seed}));
        for (task, class) in (0..targets).flat_map(|task| [(task, true), (task, false)]) {
            let (fewest, most) = spread(&results, task, class);
            // One more than the unavoidable, and only for a class that is common.
            prop_assert!(most - fewest <= if fewest < 10 { 1 } else { 2 }, "task {task}: {fewest} to {most}");
        }
    }
}

#[test]
fn thirty_targets_are_stratified_at_once() {
    let sheet = with_targets(Sheet::noise(500, 2, 0), 30, true, 77);
    let results = sheet.run(json!({"targets": ["t*"], "methods": ["NaiveBayes"]}));
    for task in 0..30 {
        let (fewest, most) = spread(&results, task, true);
        assert!(most - fewest <= 2 + fewest / 10, "task {task}: {fewest} to {most}");
    }
}

#[test]
fn uneven_groups_stay_whole_and_balanced() {
    let group = |row: usize| (row * row / 2000) as u32;
    let sheet = with_targets(Sheet::noise(500, 2, 0), 3, false, 5).with("family", group);
    let results =
        sheet.run(json!({"targets": ["t*"], "methods": ["NaiveBayes"], "group": "family"}));
    for block in &results.predictions.blocks {
        let members = (0..500)
            .filter(|&row| block.rows.iter().any(|&held| group(held as usize) == group(row)));
        assert_eq!(members.count(), block.rows.len());
        let (fewest, most) = spread(&results, block.task, true);
        assert!(most - fewest <= 3, "{fewest} to {most}");
    }
    assert_ne!(
        results.predictions.blocks[0].rows, results.predictions.blocks[5].rows,
        "repeats differ"
    );
}

#[test]
fn a_fold_column_keeps_its_numbers_and_is_checked() {
    let sheet = Sheet::signal(120, 1).with("fold", |row| 1 + row % 4);
    let results = sheet.run(json!({"fold_column": "fold", "repeats": null}));
    assert_eq!(
        (results.evaluation.folds, results.evaluation.repeats, results.evaluation.input.features),
        (4, 1, 6)
    );
    for block in &results.predictions.blocks {
        assert!(block.rows.iter().all(|&row| 1 + row as usize % 4 == block.fold));
    }
    sheet
        .with("fold", |row| row % 3)
        .refuses(json!({"fold_column": "fold"}), &["too few", "fold 0"]);
    sheet
        .edit("fold", |row| (row == 9).then_some(""))
        .refuses(json!({"fold_column": "fold"}), &["row 9", "empty"]);
    sheet
        .with("family", |row| row / 2)
        .refuses(json!({"fold_column": "fold", "group": "family"}), &["row 0", "its group"]);
}

#[test]
fn a_splitters_lists_become_repeats_and_folds() {
    let table = Sheet::signal(120, 1).table();
    let plan = |splits: &[(std::ops::Range<usize>, std::ops::Range<usize>)]| {
        let split = |(train, test): (std::ops::Range<usize>, std::ops::Range<usize>)| GivenSplit {
            train: train.collect(),
            test: test.collect(),
        };
        let extras = Extras {
            splits: Some(splits.iter().cloned().map(split).collect()),
            ..Extras::default()
        };
        Plan::with_extras(&table, &settings(json!({"repeats": null})), &extras)
    };
    let results = evaluate(&plan(&[(0..60, 60..90), (0..90, 90..120), (0..40, 80..100)]).unwrap());
    let blocks: Vec<_> = results
        .predictions
        .blocks
        .iter()
        .map(|block| (block.repeat, block.fold, block.rows[0]))
        .collect();
    assert_eq!(blocks, [(0, 0, 60), (0, 1, 90), (1, 0, 80)]);
    assert_mentions(plan(&[(0..61, 60..90)]).unwrap_err(), &["split 0", "row 60 is both"]);
    assert_mentions(plan(&[(0..60, 60..121)]).unwrap_err(), &["no row 120"]);
}
