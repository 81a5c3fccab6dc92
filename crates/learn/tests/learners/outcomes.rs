//! The modern learners on numbers, classes, levels and times to event, where the truth is known.

use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use regretless_data::{Classes, FollowUp, Outcome, Status};
use regretless_kernels::math::sigmoid;
use regretless_kernels::{Matrix, Rng, Seed};
use regretless_learn::{Features, FitContext, FitError, Learner, Model, Query, archive};

use crate::data::{configured, mean_distance, modern};

const HORIZONS: [f64; 2] = [0.4, 1.0];

fn features(rows: usize, rng: &mut Rng) -> Matrix {
    Matrix::from_fn(rows, 3, |_, _| rng.sample(StandardNormal))
}

fn train(learner: &Learner, x: &Matrix, y: &Outcome) -> Model {
    learner.train(&Features::new(x.clone()), y, &FitContext::default()).unwrap().model
}

/// Every learner's prediction of new rows is within `tolerance` of `truth` on average, and unbiased.
fn assert_recovers(x: &Matrix, y: &Outcome, truth: impl Fn(&[f64]) -> Vec<f64>, tolerance: f64) {
    let rows = features(2000, &mut Seed::new(99).rng());
    let expected = Vec::from_iter(rows.iter_rows().flat_map(truth));
    for (name, learner) in modern() {
        let model = train(&learner, x, y);
        let found = model.predict(&Query::new(&rows));
        let loaded = archive::load(&archive::save(&[&model])).unwrap();
        assert_eq!(loaded[0].predict(&Query::new(&rows)), found, "{name}");
        assert!(found.iter().all(|&value| y.kind().admits(value)), "{name}");
        let distance = mean_distance(&found, &expected);
        // These truths are linear, which deep trees follow worst.
        let allowance = if ["Forest", "DeepBoosting"].contains(&name) { 1.5 } else { 1.0 };
        assert!(distance < allowance * tolerance, "{name}: {distance}");
        for output in 0..y.outputs() {
            let mean =
                |all: &[f64]| all.iter().skip(output).step_by(y.outputs()).sum::<f64>() / 2000.0;
            assert!(
                (mean(&found) - mean(&expected)).abs() < tolerance / 2.0,
                "{name}, output {output}"
            );
        }
    }
}

#[test]
fn a_number_in_any_unit() {
    let mut rng = Seed::new(0).rng();
    let (x, truth) = (features(1500, &mut rng), |row: &[f64]| 5e4 + 1e3 * (row[0] - row[1]));
    let y = x.iter_rows().map(|row| truth(row) + 1e3 * rng.sample::<f64, _>(StandardNormal));
    assert_recovers(&x, &Outcome::Numeric(y.collect()), |row| vec![truth(row)], 250.0);
}

#[test]
fn classes_and_levels() {
    let softmax: fn(&[f64]) -> Vec<f64> = |row| {
        let odds = [1.0, row[0].exp(), (row[1] - 1.0).exp()];
        odds.iter().map(|own| own / odds.iter().sum::<f64>()).collect()
    };
    let cumulative: fn(&[f64]) -> Vec<f64> = |row| {
        let [low, high] = [-1.0, 1.0].map(|cut| sigmoid(row[0] + row[1] - cut));
        vec![1.0 - low, low - high, high]
    };
    for (shares, ordered) in [(softmax, false), (cumulative, true)] {
        let mut rng = Seed::new(1).rng();
        let x = features(2000, &mut rng);
        let draw = |row: &[f64]| {
            let (shares, draw) = (shares(row), rng.random::<f64>());
            u32::from(draw > shares[0]) + u32::from(draw > shares[0] + shares[1])
        };
        let codes = x.iter_rows().map(draw).collect();
        assert_recovers(&x, &Outcome::Classes(Classes { codes, count: 3, ordered }), shares, 0.055);
    }
}

/// Constant hazards of the event, of a competing one and of censoring.
fn hazards(row: &[f64], competing: f64) -> [f64; 3] {
    [0.6 * (0.8 * row[0]).exp(), competing * (0.5 * row[1]).exp(), 0.5]
}

fn follow_up(x: &Matrix, competing: f64, rng: &mut Rng) -> FollowUp {
    let end = |row: &[f64]| {
        let times = hazards(row, competing).map(|hazard| rng.sample::<f64, _>(Exp1) / hazard);
        let ends = times.into_iter().zip([Status::Event, Status::Competing, Status::Censored]);
        ends.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    };
    let (time, status) = x.iter_rows().map(end).unzip();
    FollowUp { time, status, horizons: HORIZONS.to_vec(), strata: None }
}

#[test]
fn risks_under_censoring_and_a_competing_cause() {
    for competing in [0.0, 0.7] {
        let mut rng = Seed::new(2).rng();
        let x = features(3000, &mut rng);
        let risks = |row: &[f64]| {
            let [own, other, _] = hazards(row, competing);
            HORIZONS
                .map(|horizon| own / (own + other) * -(-(own + other) * horizon).exp_m1())
                .to_vec()
        };
        assert_recovers(&x, &Outcome::Event(follow_up(&x, competing, &mut rng)), risks, 0.045);
    }
}

#[test]
fn unpenalised_cox_coefficients_zero_breslows_score_with_ties() {
    let mut rng = Seed::new(3).rng();
    let x = features(300, &mut rng);
    let mut outcome = follow_up(&x, 0.0, &mut rng);
    outcome.time.iter_mut().for_each(|time| *time = (*time * 8.0).floor());
    let cox = configured("Linear", &[("penalty", "0"), ("transform", "false")]);
    let slopes = train(&cox, &x, &Outcome::Event(outcome.clone())).equation().unwrap().into_vec();

    let ratio =
        |row: usize| x.row(row).iter().zip(&slopes).map(|(x, slope)| x * slope).sum::<f64>().exp();
    for feature in 0..3 {
        let term = |event: usize| {
            let at_risk = (0..300).filter(|&row| outcome.time[row] >= outcome.time[event]);
            let total: f64 = at_risk.clone().map(ratio).sum();
            x[(event, feature)]
                - at_risk.map(|row| ratio(row) * x[(row, feature)]).sum::<f64>() / total
        };
        let score: f64 =
            (0..300).filter(|&row| outcome.status[row] == Status::Event).map(term).sum();
        assert!(score.abs() < 5e-3, "{score}");
    }
}

#[test]
fn a_classic_learner_refuses_other_kinds() {
    let x = Features::new(features(20, &mut Seed::new(4).rng()));
    let y = Outcome::Numeric((0..20).map(f64::from).collect());
    let fit = Learner::named("LogReg").unwrap().train(&x, &y, &FitContext::default());
    assert!(matches!(fit, Err(FitError::Data(text)) if text.contains("yes-or-no")));
}
