//! What must not change the answer.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regretless_select::{Better, Cell, Missing, Options, Scale, Scores, Selection, select};
use serde_json::Value;

use crate::tables::{from_json, on, random_rows, runs, table};

/// Tables with ties, perhaps with runs and gaps.
fn tables() -> impl Strategy<Value = (Scores, Options)> {
    let shape =
        (any::<u64>(), 1..7_usize, 1..6_usize, prop::sample::select(vec![2, 5, 1000]), 1..4_usize);
    let scale = prop::sample::select(vec![Scale::Absolute, Scale::Relative, Scale::Range]);
    let choice = prop::sample::select(vec![
        r#"{}"#,
        r#"{"tail": 0.4}"#,
        r#"{"prior": "t0=1"}"#,
        r#"{"portfolio": 2}"#,
    ]);
    let missing = prop::sample::select(vec![None, Some(Missing::Worst)]);
    (shape, scale, choice, missing, any::<bool>()).prop_map(
        |((seed, methods, tasks, levels, count), scale, choice, missing, gaps)| {
            let mut scores = runs(
                &random_rows(seed, methods, tasks, levels),
                count,
                0.02 * (count - 1) as f64,
                seed,
            );
            scores.cells.retain(|cell| {
                !gaps
                    || cell.method == 0
                    || (cell.method + 2 * cell.task + cell.repeat / 2) % 7 != 3
            });
            (scores, Options { regret: Some(scale), missing, ..from_json(choice) })
        },
    )
}

/// The JSON without some keys. Objects compare equal in any order.
fn json(selection: &Selection, skipped: &[&str]) -> Value {
    let mut json = serde_json::to_value(selection).unwrap();
    json.as_object_mut().unwrap().retain(|key, _| !skipped.contains(&key.as_str()));
    json
}

fn reversed(scores: &Scores) -> Scores {
    let mut other = scores.clone();
    other.methods.reverse();
    other.tasks.reverse();
    other.repeats.reverse();
    let flip = |&cell: &Cell| Cell {
        method: scores.methods.len() - 1 - cell.method,
        task: scores.tasks.len() - 1 - cell.task,
        repeat: scores.repeats.len() - 1 - cell.repeat,
        ..cell
    };
    Scores { cells: scores.cells.iter().rev().map(flip).collect(), ..other }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_of_rows_and_columns_changes_nothing((scores, options) in tables()) {
        let lists_in_input_order = ["methods", "tasks", "by_task", "incomplete", "notes"];
        let answer = |scores: &Scores| json(&select(scores, &options).unwrap(), &lists_in_input_order);
        prop_assert_eq!(answer(&scores), answer(&reversed(&scores)));
    }

    #[test]
    fn negating_scores_and_direction_changes_nothing((scores, options) in tables()) {
        let mut negated = scores.clone();
        negated.cells.iter_mut().for_each(|cell| cell.score = -cell.score);
        negated.tasks.iter_mut().for_each(|task| task.better = Better::Lower);
        let answer = |scores: &Scores| {
            let mut selection = select(scores, &options).unwrap();
            // Maximin needs a shared scale, which negative scores are not known to have.
            selection.ranking.iter_mut().for_each(|line| line.worst_score = None);
            selection.criteria.maximin = None;
            json(&selection, &["better", "scores", "by_task", "disagreements"])
        };
        prop_assert_eq!(answer(&scores), answer(&negated));
    }

    #[test]
    fn a_dominated_method_never_wins((scores, options) in tables()) {
        let selection = select(&scores, &options).unwrap();
        let row = |name: &str| selection.regret.row(selection.ranked(name).unwrap().index);
        let dominates = |a: &str, b: &str| row(a) != row(b) && row(a).iter().zip(row(b)).all(|(a, b)| a <= b);
        let dominated = |name: &str| selection.ranking.iter().any(|other| dominates(&other.method, name));
        let criteria = &selection.criteria;
        let picks = [&selection.pick, &criteria.minimax_regret, &criteria.mean, &criteria.wins, &criteria.mean_rank];
        for pick in picks.into_iter().chain(&criteria.maximin).chain(selection.radius_curve.path.iter().map(|point| &point.pick)) {
            prop_assert!(!dominated(pick), "{pick}");
        }
        for line in &selection.ranking {
            prop_assert_eq!(line.dominated_by.is_some(), dominated(&line.method));
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let scores = runs(&random_rows(3, 20, 12, 1000), 5, 0.3, 4);
    let answer = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        json(&pool.install(|| select(&scores, &on(Scale::Absolute))).unwrap(), &[])
    };
    assert_eq!(answer(1), answer(3));
}

#[test]
fn direction_may_differ_by_task() {
    let mut scores = table(&[[0.9, 30.0], [0.8, 10.0], [0.45, 12.0]]);
    scores.tasks[1].better = Better::Lower;
    let selection = select(&scores, &on(Scale::Relative)).unwrap();
    assert_eq!((selection.pick.as_str(), &selection.criteria.maximin), ("m1", &None));
    assert_eq!(json(&selection, &[])["better"], serde_json::json!({"t0": "higher", "t1": "lower"}));
}
