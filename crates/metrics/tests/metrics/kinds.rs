//! Horizons, numbers, levels and classes, against slow definitions.

use proptest::prelude::*;
use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_data::{Classes, FollowUp, Outcome, Prediction, Status, Truth};
use regretless_kernels::Seed;
use regretless_metrics::{
    Block, Bootstrap, HeldOut, Metric, Picture, Pooled, Predictions, cumulative_incidence,
    harrell_c, uno_c,
};
use regretless_select::Method;

use crate::seeded;

const HORIZON: f64 = 4.0;

/// Follow-up and risks with many ties. The first row is a case, and the second outlasts the horizon.
fn follow_up() -> impl Strategy<Value = (FollowUp, Vec<f64>)> {
    prop::collection::vec((0..7_u8, 0..3_usize, 0..=5_u8), 2..50).prop_map(|mut rows| {
        (rows[0].0, rows[0].1, rows[1].0) = (1, 1, 6);
        let follow_up = FollowUp {
            time: rows.iter().map(|row| row.0.into()).collect(),
            status: rows.iter().map(|row| Status::ALL[row.1]).collect(),
            horizons: vec![HORIZON],
            strata: None,
        };
        (follow_up, rows.iter().map(|row| f64::from(row.2) / 5.0).collect())
    })
}

/// The weighted share of pairs `(i, j)` with the higher prediction at `i`.
fn over_pairs(p: &[f64], weight: impl Fn(usize, usize) -> f64) -> f64 {
    let pairs = || (0..p.len()).flat_map(|i| (0..p.len()).map(move |j| (i, j)));
    let right = |i: usize, j: usize| f64::from(p[i] > p[j]) + f64::from(p[i] == p[j]) / 2.0;
    pairs().map(|(i, j)| weight(i, j) * right(i, j)).sum::<f64>()
        / pairs().map(|(i, j)| weight(i, j)).sum::<f64>()
}

/// `G(t−)`, for whole times.
fn followed(FollowUp { time, status, .. }: &FollowUp, t: f64) -> f64 {
    let factor = |s: f64| {
        let lost =
            (0..time.len()).filter(|&i| time[i] == s && status[i] == Status::Censored).count();
        let later = time.iter().filter(|&&other| other > s).count();
        if lost == 0 { 1.0 } else { later as f64 / (lost + later) as f64 }
    };
    (0..t as u8).map(|s| factor(s.into())).product()
}

fn classes(codes: Vec<u32>, ordered: bool) -> Truth {
    Outcome::Classes(Classes { codes, count: 3, ordered }).tasks().remove(0)
}

#[track_caller]
fn assert_same(value: Option<f64>, expected: f64) {
    assert!((value.unwrap() - expected).abs() < 1e-10, "{value:?} is not {expected}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_horizon_matches_the_definitions((all, p) in follow_up()) {
        let (time, status, rows) = (&all.time, &all.status, 0..p.len());
        let y = |i: usize| f64::from(status[i] == Status::Event && time[i] <= HORIZON);
        let is_known = |i: usize| status[i] != Status::Censored || time[i] >= HORIZON;
        let w = |i: usize| f64::from(is_known(i)) / followed(&all, time[i].min(HORIZON));
        let mean = |of: &dyn Fn(usize) -> f64| rows.clone().map(|i| w(i) * of(i)).sum::<f64>() / p.len() as f64;
        let truth = Outcome::Event(all.clone()).tasks().remove(0);
        let score = |metric: Metric| metric.score_of(&truth, &p, None);

        let (risk, brier) = (mean(&y), mean(&|i| (y(i) - p[i]).powi(2)));
        assert_same(Some(cumulative_incidence(&all, &[0.5, HORIZON])[1]), risk);
        assert_same(score(Metric::Auroc), over_pairs(&p, |i, j| w(i) * y(i) * w(j) * (1.0 - y(j))));
        assert_same(score(Metric::Brier), brier);
        assert_same(score(Metric::Skill), 1.0 - brier / (risk * (1.0 - risk)));

        let outlasts = |i: usize, j: usize| y(i) * f64::from(time[j] > time[i] || (time[j] == time[i] && status[j] == Status::Censored));
        let competed = |i: usize, j: usize| y(i) * f64::from(time[j] <= time[i] && status[j] == Status::Competing);
        let g = |i: usize| followed(&all, time[i]);
        assert_same(harrell_c(&all, HORIZON, &p), over_pairs(&p, |i, j| outlasts(i, j) + competed(i, j)));
        assert_same(uno_c(&all, HORIZON, &p), over_pairs(&p, |i, j| outlasts(i, j) / g(i).powi(2) + competed(i, j) / g(i) / g(j)));
    }

    #[test]
    fn a_weight_of_two_is_the_row_twice((labels, p) in crate::rows()) {
        let weights = (0..p.len()).map(|row| if row % 3 == 0 { 2.0 } else { 1.0 }).collect();
        let weighted = Truth { weights: Some(weights), ..Truth::binary(&labels) };
        let twice: Vec<usize> = (0..p.len()).chain((0..p.len()).step_by(3)).collect();
        let (copied, risks) = (Truth::binary(&labels).select(&twice), Vec::from_iter(twice.iter().map(|&row| p[row])));
        for &metric in Metric::ALL {
            assert_same(metric.score_of(&weighted, &p, None), metric.score_of(&copied, &risks, None).unwrap());
            let threshold = |truth, risks| metric.goal()?.threshold_of(truth, risks);
            prop_assert_eq!(threshold(&weighted, &p), threshold(&copied, &risks));
        }
    }

    #[test]
    fn numbers_levels_and_classes_match_the_definitions(
        mut rows in prop::collection::vec((0..3_u32, 0..=4_u8, 0..=4_u8), 3..40),
    ) {
        (rows[0].0, rows[1].0, rows[2].0) = (0, 1, 2);
        let codes: Vec<u32> = rows.iter().map(|row| row.0).collect();
        let shares = |row: &(u32, u8, u8)| [row.1, row.2, 8 - row.1 - row.2].map(|eighths| f64::from(eighths) / 8.0);
        let shares: Vec<[f64; 3]> = rows.iter().map(shares).collect();
        let expected: Vec<f64> = shares.iter().map(|p| p[1] + 2.0 * p[2]).collect();
        let y: Vec<f64> = codes.iter().map(|&code| code.into()).collect();
        let squares = |y: Vec<f64>, p: Vec<f64>| {
            let mean = y.iter().sum::<f64>() / y.len() as f64;
            y.iter().zip(p).fold([0.0; 2], |[errors, all], (y, p)| [errors + (y - p).powi(2), all + (y - mean).powi(2)])
        };
        let skill = |parts: Vec<[f64; 2]>| 1.0 - parts.iter().map(|it| it[0]).sum::<f64>() / parts.iter().map(|it| it[1]).sum::<f64>();
        let ordered = over_pairs(&expected, |i, j| f64::from(y[i] > y[j]));

        let number = Outcome::Numeric(y.clone()).tasks().remove(0);
        assert_same(Metric::Auroc.score_of(&number, &expected, None), ordered);
        assert_same(Metric::Skill.score_of(&number, &expected, None), skill(vec![squares(y.clone(), expected.clone())]));
        prop_assert_eq!(Metric::Brier.score_of(&number, &expected, None), None);

        let (levels, flat) = (classes(codes.clone(), true), shares.as_flattened());
        let cut = |k: usize| squares(y.iter().map(|&y| f64::from(y >= k as f64)).collect(), shares.iter().map(|p| p[k..].iter().sum()).collect());
        assert_same(Metric::Auroc.score_of(&levels, flat, None), ordered);
        assert_same(Metric::Skill.score_of(&levels, flat, None), skill(vec![cut(1), cut(2)]));

        let is = |k: usize| Vec::from_iter(y.iter().map(|&y| f64::from(y == k as f64)));
        let of = |k: usize| Vec::from_iter(shares.iter().map(|p| p[k]));
        let against_rest = |k: usize| { let is = is(k); over_pairs(&of(k), |i, j| is[i] * (1.0 - is[j])) };
        let unordered = classes(codes, false);
        assert_same(Metric::Auroc.score_of(&unordered, flat, None), (0..3).map(against_rest).sum::<f64>() / 3.0);
        assert_same(Metric::Skill.score_of(&unordered, flat, None), skill((0..3).map(|k| squares(is(k), of(k))).collect()));
    }
}

/// A task of each kind but yes or no, with predictions whose correlation with the outcome's cause is `signal`.
fn simulated(rows: usize, signal: f64, seed: u64) -> Vec<Block> {
    let mut rng = Seed::new(seed).rng();
    let mut normals = || Vec::from_iter((0..rows).map(|_| rng.sample::<f64, _>(StandardNormal)));
    let (cause, noise, lost) = (normals(), normals(), normals());
    let seen = |row: usize| signal * cause[row] + (1.0 - signal * signal).sqrt() * noise[row];
    let codes: Vec<u32> = cause.iter().map(|&z| u32::from(z > -0.3) + u32::from(z > 0.6)).collect();
    let shares = |row| {
        let odds = [(-seen(row)).exp(), 1.0, seen(row).exp()];
        odds.map(|own| own / odds.iter().sum::<f64>())
    };
    let ends = |row: usize| [(-cause[row]).exp(), (0.7 + lost[row]).exp()];
    let follow_up = FollowUp {
        time: (0..rows).map(|row| ends(row)[0].min(ends(row)[1])).collect(),
        status: (0..rows).map(|row| Status::ALL[usize::from(ends(row).is_sorted())]).collect(),
        horizons: vec![1.0],
        strata: None,
    };
    let block = |truth: Truth, follow_up, values: Vec<f64>| {
        let values = Prediction::new(values, truth.outputs.len());
        let predictions = vec![Some(HeldOut { values, threshold: None })];
        Block {
            rows: (0..rows as u32).collect(),
            truth,
            follow_up,
            predictions,
            ..Block::default()
        }
    };
    let risks = (0..rows).map(|row| 1.0 / (1.0 + (-seen(row)).exp())).collect();
    let numbers = (0..rows).map(|row| signal * seen(row)).collect();
    vec![
        block(Outcome::Event(follow_up.clone()).tasks().remove(0), Some(follow_up), risks),
        block(Outcome::Numeric(cause.clone()).tasks().remove(0), None, numbers),
        block(classes(codes.clone(), true), None, (0..rows).flat_map(shares).collect()),
        block(classes(codes, false), None, (0..rows).flat_map(shares).collect()),
    ]
}

fn variance(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    values.map(|value| (value - mean).powi(2)).sum::<f64>() / count
}

#[test]
fn the_bootstrap_gives_the_spread_of_fresh_cohorts() {
    let cohorts: Vec<_> = (0..400).map(|seed| simulated(200, 0.6, seed)).collect();
    for (kind, metric) in (0..4).flat_map(|kind| [(kind, Metric::Auroc), (kind, Metric::Skill)]) {
        let resampled = |cohort: &Vec<Block>| {
            let predictions = Predictions {
                methods: vec![Method::new("only")],
                tasks: vec!["task".into()],
                blocks: vec![cohort[kind].clone()],
                ..Predictions::default()
            };
            Bootstrap::new(&predictions, 0).variance(metric, 0, 0)
        };
        let actual = variance(cohorts.iter().map(|cohort| cohort[kind].score(metric, 0).unwrap()));
        let ratio = (cohorts[..10].iter().map(resampled).sum::<f64>() / 10.0 / actual).sqrt();
        assert!((0.88..1.15).contains(&ratio), "{metric} of kind {kind}: {ratio}");
    }
}

#[test]
fn the_variance_by_chance_is_that_of_unrelated_predictions() {
    let cohorts: Vec<_> = (0..400).map(|seed| simulated(200, 1e-9, seed)).collect();
    for kind in 0..4 {
        let scores = cohorts.iter().map(|cohort| cohort[kind].score(Metric::Auroc, 0).unwrap());
        let twice = Pooled::of_folds(&[&cohorts[0][kind]; 2], 0, false).unwrap();
        let ratio = (twice.chance_variance() / variance(scores)).sqrt();
        assert!((0.85..1.2).contains(&ratio), "kind {kind}: {ratio}");
    }
}

#[test]
fn pictures_count_each_patient_once_and_follow_the_predictions() {
    let cohort = simulated(600, 0.8, 0);
    let pooled = |kind: usize| Pooled::of_folds(&[&cohort[kind]; 3], 0, true).unwrap();

    let Some(Picture::RiskGroups(groups)) = pooled(0).picture() else { panic!("no risk groups") };
    let ends: Vec<[f64; 2]> = groups.iter().map(|group| *group.incidence.last().unwrap()).collect();
    assert_eq!(Vec::from_iter(groups.iter().map(|group| group.rows)), [200; 3]);
    assert!(ends.iter().all(|end| end[0] == 1.0) && ends[0][1] < 0.25 && ends[2][1] > 0.75);
    let steps = groups.iter().flat_map(|group| group.incidence.windows(2));
    assert!(steps.into_iter().all(|step| step[1][1] - step[0][1] > 4.99 / 200.0));
    // Half of all rows have the event by the horizon, though fewer are seen to.
    let observed =
        pooled(0).curves().calibration.iter().map(|bin| bin.observed / 10.0).sum::<f64>();
    assert!((observed - 0.5).abs() < 0.04, "{observed}");

    let Some(Picture::Residuals(bins)) = pooled(1).picture() else { panic!("no residuals") };
    assert!(bins.iter().all(|bin| bin.rows == 60 && bin.mean.abs() < 0.25));
    assert!(bins.iter().all(|bin| (bin.deviation - 0.6).abs() < 0.2));

    let Some(Picture::Confusion(table)) = pooled(3).picture() else { panic!("no table") };
    for (class, counts) in table.iter().enumerate() {
        let rows = cohort[3].truth.y.iter().filter(|&&y| y == class as f64).count();
        assert_eq!(counts.iter().sum::<usize>(), rows);
    }
    assert!(table[0][0] > 5 * table[0][2] && table[2][2] > 5 * table[2][0]);
}
