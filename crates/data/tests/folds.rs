//! The fold maker and the tuning loop, on synthetic outcomes.

use std::convert::Infallible;

use rand::RngExt;
use regretless_data::folds::Folds;
use regretless_data::tuning::tune;
use regretless_data::{Classes, FollowUp, Outcome, Status, Target};
use regretless_kernels::Seed;

fn uniform(rows: usize, seed: u64) -> Vec<f64> {
    let mut rng = Seed::new(seed).rng();
    (0..rows).map(|_| rng.random()).collect()
}

/// How many more rows of a stratum the fullest fold has than the emptiest.
fn spread(folds: &Folds, is_member: impl Fn(usize) -> bool) -> usize {
    let count = |fold| folds.held_out(fold).into_iter().filter(|&row| is_member(row)).count();
    let counts: Vec<usize> = (0..folds.count()).map(count).collect();
    counts.iter().max().unwrap() - counts.iter().min().unwrap()
}

#[test]
fn every_kind_of_outcome_is_balanced() {
    for seed in 0..20 {
        let deal = |outcome| Folds::stratified(&outcome, None, 5, Seed::new(seed));
        let (draws, others) = (uniform(200, seed), uniform(200, seed + 100));

        let codes: Vec<u32> = draws.iter().map(|draw| (6.0 * draw * draw) as u32).collect();
        let classes = Classes { codes: codes.clone(), count: 7, ordered: false };
        let folds = deal(Outcome::Classes(classes));
        assert!((0..6).all(|class| spread(&folds, |row| codes[row] == class) <= 1));

        let folds = deal(Outcome::Numeric(draws.iter().map(|draw| draw.powi(9)).collect()));
        let quintile = |row: usize| draws.iter().filter(|&&other| other < draws[row]).count() / 40;
        assert!((0..5).all(|part| spread(&folds, |row| quintile(row) == part) <= 1));

        let folds = deal(Outcome::Numeric(draws.iter().map(|draw| draw.min(0.06)).collect()));
        assert!(spread(&folds, |row| draws[row] < 0.06) <= 1, "those below a ceiling");

        let status = |&draw: &f64| if draw < 0.3 { Status::Event } else { Status::Censored };
        let status = others.iter().map(status).collect();
        let follow_up = FollowUp { time: draws, status, horizons: vec![0.2, 0.6], strata: None };
        let folds = deal(Outcome::Event(follow_up.clone()));
        for &horizon in &follow_up.horizons {
            assert!(spread(&folds, |row| follow_up.is_case(row, horizon)) <= 1);
            assert!(spread(&folds, |row| follow_up.is_lost(row, horizon)) <= 1);
        }
    }
}

#[test]
fn groups_stay_whole_and_no_fold_is_empty() {
    let outcome = Outcome::Binary((0..30).map(|row| row % 4 == 0).collect());
    let groups: Vec<u32> = (0..30).map(|row| u32::MAX - row % 3).collect();
    let folds = Folds::stratified(&outcome, Some(&groups), 5, Seed::new(0));
    assert_eq!(folds.count(), 3);
    assert!((3..30).all(|row| folds.of_row()[row] == folds.of_row()[row - 3]));
}

#[test]
fn hundreds_of_rare_targets_each_reach_every_fold() {
    let rows: Vec<usize> = (0..600).collect();
    let target = |seed| {
        let labels = uniform(600, seed).iter().map(|&draw| draw < 0.04).collect();
        Target::new("y", "y", Vec::new(), Outcome::Binary(labels), [true; 600])
    };
    let targets: Vec<Target> = (0..300).map(target).collect();
    let folds = Folds::for_targets(&targets, &rows, None, None, 5, Seed::new(0));
    for labels in targets.iter().filter_map(|target| target.outcome.binary()) {
        assert!((0..5).all(|fold| folds.held_out(fold).iter().any(|&row| labels[row])));
    }
}

#[test]
fn tuning_pools_the_folds_passes_ties_and_stops_when_its_patience_ends() {
    let path = |scale: f64| {
        [3.0, 1.0, 1.0, 1.0, 2.0, 2.0, 0.0].map(|value| Ok::<_, Infallible>(vec![scale * value]))
    };
    let run = |patience| {
        let folds = vec![(vec![1], path(1.0).into_iter()), (vec![0], path(10.0).into_iter())];
        tune(folds, patience, |values| values.iter().sum()).unwrap().unwrap()
    };
    assert_eq!(run(2).losses, [33.0, 11.0, 11.0, 11.0, 22.0, 22.0]);
    assert_eq!((run(2).best, run(2).out_of_fold), (1, vec![10.0, 1.0]));
    assert_eq!(run(3).best, 6);
}
