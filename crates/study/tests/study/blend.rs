//! `MinimaxBlend` in a run: one set of weights for all tasks, with its certificate.

use regretless_metrics::Metric;
use regretless_study::{Blend, Cohort, Pipeline, Recipe, Watch};
use serde_json::{Value, json};

use crate::cohorts::*;

/// `line` rises with `a`, and `bowl` with the square of `b`, which no linear model can follow.
fn two_shapes(rows: usize) -> Sheet {
    let wave = |row: usize, pace: f64| (row as f64 * pace).sin();
    let label = |holds: bool| u8::from(holds).to_string();
    Sheet::noise(rows, 2, 3)
        .with("a", |row| wave(row, 12.9898).to_string())
        .with("b", |row| wave(row, 78.233).to_string())
        .with("line", |row| label(wave(row, 12.9898) + wave(row, 3.77) > 0.0))
        .with("bowl", |row| label(wave(row, 78.233).powi(2) + wave(row, 5.31) / 2.0 > 0.5))
}

fn blend(sheet: &Sheet, mut changes: Value) -> Blend {
    changes["ignore"] = json!(["y"]);
    let settings = settings(changes);
    let cohort = Cohort::new(&sheet.table(), &settings).unwrap();
    let recipe = Recipe::new(&settings, &[]).unwrap().only("MinimaxBlend").unwrap();
    Pipeline::fit(&cohort, &recipe, Watch::default()).blend.unwrap()
}

#[test]
fn the_weights_guard_the_task_that_a_member_cannot_learn() {
    let methods = ["Linear", "Boosting", "MinimaxBlend"];
    let [alone, both] = [vec!["line"], vec!["line", "bowl"]]
        .map(|targets| blend(&two_shapes(600), json!({"targets": targets, "methods": methods})));
    assert!(alone.weights[0].1 > 0.4 && both.weights[0].1 < 0.25, "{alone:?} {both:?}");
    for Blend { weights, mix, gap, .. } in [alone, both] {
        assert!(gap < 1e-6, "{gap}");
        for shares in [weights, mix] {
            assert_near(shares.iter().map(|share| share.1).sum(), 1.0, 1e-9);
        }
    }
}

#[test]
fn a_tiny_site_does_not_decide_the_weights() {
    let sheet = two_shapes(600);
    let changes = json!({"targets": ["line"], "methods": ["modern"], "tasks_by": "site"});
    let site = |row: usize| if row.is_multiple_of(2) { "north" } else { "south" };
    let without = blend(&sheet.with("site", site), changes.clone());
    let with = blend(&sheet.with("site", |row| if row < 8 { "tiny" } else { site(row) }), changes);
    assert_eq!(with.mix[2].0, "line (site=tiny)");
    let moved: f64 =
        with.weights.iter().zip(&without.weights).map(|(a, b)| (a.1 - b.1).abs()).sum();
    assert!(moved < 0.6, "{with:?} {without:?}");
}

#[test]
fn a_member_that_fails_leaves_the_blend_standing() {
    let methods = ["Linear", "KNN_5:n_neighbors=5000", "MEM", "MinimaxBlend"];
    let changes = json!({"targets": ["line"], "methods": methods, "repeats": 1, "ignore": ["y"]});
    let evaluation = two_shapes(200).run(changes).evaluation;
    assert!(evaluation.failures.iter().all(|failure| failure.method == methods[1]));
    assert_eq!(evaluation.blend.unwrap().weights[1], (methods[1].into(), 0.0));
}

#[test]
fn noise_scores_one_half() {
    let score = |seed| {
        best(&Sheet::noise(200, 20, seed).run(json!({"methods": ["MinimaxBlend"], "repeats": 1})))
    };
    assert_near((0..8).map(score).sum::<f64>() / 8.0, 0.5, 0.04);
}

#[test]
fn a_rare_outcome_gains_from_a_common_one_with_the_same_cause() {
    let gain = |seed: u64| {
        let sheet = Sheet::noise(500, 30, seed);
        let number =
            |column: usize, row| sheet.cell(&format!("x{column}"), row).parse::<f64>().unwrap();
        let cause = |row| (0..20).map(|column| number(column, row)).sum::<f64>() / 20_f64.sqrt();
        let label =
            |row, noise, cut: f64| u8::from(cause(row) + number(noise, row) > cut).to_string();
        let sheet = sheet
            .clone()
            .with("common", |row| label(row, 28, 0.0))
            .with("rare", |row| label(row, 29, 2.3));
        let [alone, together] = [vec!["rare"], vec!["rare", "common"]].map(|targets| {
            let (methods, ignore) = (["Linear", "Sparse", "MinimaxBlend"], ["y", "x28", "x29"]);
            let results = sheet.run(
                json!({"targets": targets, "methods": methods, "repeats": 2, "ignore": ignore}),
            );
            let scores = results
                .predictions
                .blocks
                .iter()
                .filter(|block| block.task == 0)
                .map(|block| block.score(Metric::Auroc, 2).unwrap());
            scores.sum::<f64>() / 10.0
        });
        together - alone
    };
    let mean = (0..4).map(gain).sum::<f64>() / 4.0;
    assert!(mean > 0.015, "{mean}");
}
