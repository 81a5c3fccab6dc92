//! Bounds against values worked out by hand, and what is said about noise.

use regretless_select::{Cell, Design, Family, Note, Options, Scale, Scores, Source, select};

use crate::tables::{assert_close, from_json, on, plain, runs, table};

/// The 97.5% points of the normal, and of t with 3 and 6 degrees of freedom.
const Z: f64 = 1.959_963_985;
const T3: f64 = 3.182_446_305;
const T6: f64 = 2.446_911_851;

/// Two methods on one task. The differences have mean .1 and variance .0004 · 4/3.
fn two_methods(design: Design, offset: usize) -> Scores {
    let rows = [[0.62, 0.78, 0.82, 0.98], [0.5, 0.7, 0.7, 0.9]];
    let cells = (0..2).flat_map(|m| {
        (0..4).map(move |run| Cell { repeat: run + m * offset, ..Cell::new(m, 0, rows[m][run]) })
    });
    Scores {
        cells: cells.collect(),
        repeats: (0..8).map(|id| id.to_string()).collect(),
        design,
        ..table(&[[0.0], [0.0]])
    }
}

fn bound(scores: &Scores, options: &Options) -> f64 {
    select(scores, options).unwrap().ranked("m1").unwrap().upper_bound.unwrap()
}

fn with_errors(rows: &[impl AsRef<[f64]>], errors: &[f64]) -> Scores {
    let mut scores = table(rows);
    scores.cells.iter_mut().for_each(|cell| cell.error = Some(errors[cell.task]));
    scores
}

#[test]
fn the_standard_error_fits_the_design() {
    let variance: f64 = 0.0004 * 4.0 / 3.0;
    for (design, source, overlap) in [
        (Design::Runs, Source::Runs, 0.0),
        (Design::Folds { folds: 4 }, Source::Folds, 1.0 / 3.0),
        (Design::Splits { test_fraction: 0.2 }, Source::Splits, 0.25),
    ] {
        let scores = two_methods(design, 0);
        assert_close(
            bound(&scores, &on(Scale::Absolute)),
            0.1 + T3 * ((0.25 + overlap) * variance).sqrt(),
            1e-9,
        );
        let selection = plain(&scores);
        assert_eq!(selection.notes.contains(&Note::RerunsOnly), source == Source::Runs);
        assert_eq!(selection.uncertainty.unwrap().source, source);
    }
}

#[test]
fn runs_with_different_ids_are_unpaired() {
    let mut scores = two_methods(Design::Runs, 4);
    scores.cells[..4]
        .iter_mut()
        .zip([0.6, 0.8, 0.8, 1.0])
        .for_each(|(cell, score)| cell.score = score);
    assert_close(
        bound(&scores, &on(Scale::Absolute)),
        0.1 + T6 * (2.0 * 0.08 / 3.0 / 4.0_f64).sqrt(),
        1e-9,
    );
}

#[test]
fn a_bound_is_in_the_picks_own_units() {
    let scores = with_errors(&[[0.8, 0.5], [0.6, 0.5]], &[0.01, 0.0]);
    let absolute = 0.2 + Z * 0.01 * 2.0_f64.sqrt();
    assert_close(bound(&scores, &on(Scale::Absolute)), absolute, 1e-9);
    assert_close(bound(&scores, &from_json(r#"{"weights": "t0=1,t1=3"}"#)), absolute / 4.0, 1e-9);
    assert_close(bound(&scores, &on(Scale::Range)), absolute / 0.2, 1e-8);
    assert_close(
        bound(&scores, &on(Scale::Relative)),
        0.25 + Z * 0.01 * 0.75_f64.hypot(1.0) / 0.8,
        1e-9,
    );
    assert_close(plain(&scores).by_task[0].pick_interval.unwrap()[1], 0.8 + Z * 0.01, 1e-9);
}

#[test]
fn a_bounded_metric_has_bounded_regret() {
    let mut scores = with_errors(&[[0.9], [0.6]], &[0.5]);
    scores.tasks[0].bounded = true;
    assert_eq!(bound(&scores, &on(Scale::Absolute)), 1.0);
    assert_eq!(plain(&scores).by_task[0].pick_interval, Some([0.0, 1.0]));
}

#[test]
fn two_methods_are_separated_by_a_one_sided_test() {
    let at =
        |lead: f64| plain(&with_errors(&[[0.5 + lead * 0.01 * 2.0_f64.sqrt()], [0.5]], &[0.01]));
    assert_eq!(at(1.5).notes[1], Note::CannotSeparate { others: 1, all: true });
    assert_eq!(at(1.8).uncertainty.unwrap().plausible, ["m0"]);
    // Φ(1) of the draws pick the leader. Tied, the pick's regret out of bag is E|N(0, 1)| errors.
    assert_close(at(1.0).best().pick_frequency.unwrap(), 0.841, 0.025);
    assert_close(
        at(0.0).uncertainty.unwrap().out_of_bag_regret / 0.01 / 2.0_f64.sqrt(),
        0.798,
        0.04,
    );
}

#[test]
fn the_true_pick_stays_plausible_among_lucky_specialists() {
    let truth: Vec<Vec<f64>> = (0..9)
        .map(|m| (0..4).map(|t| if m == 0 || m % 4 == t { 0.7 } else { 0.8 }).collect())
        .collect();
    let trials = (0..200).map(|seed| plain(&runs(&truth, 8, 0.03, seed)));
    let lines: Vec<_> = trials.map(|selection| selection.ranked("m0").unwrap().clone()).collect();
    assert!(lines.iter().filter(|line| line.plausible == Some(true)).count() >= 184);
    assert!(lines.iter().filter(|line| line.upper_bound >= Some(0.1)).count() >= 190);
}

#[test]
fn scores_without_noise_give_no_bounds() {
    let mut scores = table(&[[0.9, 0.8], [0.7, 0.6]]);
    assert!(plain(&scores).notes.contains(&Note::NoBounds { tasks: vec![] }));
    scores.cells[0].error = Some(0.01);
    assert!(plain(&scores).notes.contains(&Note::NoBounds { tasks: vec!["t1".into()] }));
    scores.cells[1].error = Some(0.01);
    assert!(plain(&scores).notes.contains(&Note::BorrowedErrors { cells: 2 }));
    assert_close(bound(&scores, &on(Scale::Absolute)), 0.2 + Z * 0.01 * 2.0_f64.sqrt(), 1e-9);
}

#[test]
fn a_noisy_task_and_a_simpler_rival_are_pointed_out() {
    let mut scores = with_errors(&[[0.89, 0.89, 0.8], [0.9, 0.9, 0.77]], &[0.002, 0.002, 0.05]);
    scores.methods[0].family = Some(Family::Learned);
    scores.methods[1].name = "TrimmedMean".into();
    let notes = plain(&scores).notes;
    assert!(notes.contains(&Note::SimplerIsPlausible { method: "TrimmedMean".into() }));
    assert!(notes.iter().any(|note| matches!(note, Note::NoisyTask { task, .. } if task == "t2")));

    scores.cells.iter_mut().for_each(|cell| cell.error = Some(0.002));
    assert_eq!(plain(&scores).notes, []);
}
