//! Synthetic problems.

use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_kernels::{Matrix, Seed};
use regretless_learn::{Features, Labels, Learner, Model, Query};

/// Normal features, of which the first three are shifted by 1.5 in about a third of the rows.
pub fn shifted(rows: usize, cols: usize, seed: u64) -> (Matrix, Vec<bool>) {
    let mut rng = Seed::new(seed).rng();
    let y: Vec<bool> = (0..rows).map(|row| row == 0 || (row > 1 && rng.random_bool(0.3))).collect();
    let shift = |row: usize, col: usize| if y[row] && col < 3 { 1.5 } else { 0.0 };
    (
        Matrix::from_fn(rows, cols, |row, col| {
            rng.sample::<f64, _>(StandardNormal) + shift(row, col)
        }),
        y,
    )
}

pub fn learners() -> impl Iterator<Item = (&'static str, Learner)> {
    Learner::names().into_iter().map(|name| (name, Learner::named(name).unwrap()))
}

pub fn fit(learner: &Learner, x: &Matrix, y: &[bool]) -> Model {
    learner.fit(&Features::new(x.clone()), &Labels::new(y), Seed::new(1)).unwrap()
}

pub fn predict(model: &Model, rows: &Matrix) -> Vec<f64> {
    let probabilities = model.predict(&Query::new(rows));
    assert!(probabilities.iter().all(|p| (0.0..=1.0).contains(p)), "{probabilities:?}");
    probabilities
}

pub fn mean_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>() / a.len() as f64
}

pub fn modern() -> impl Iterator<Item = (&'static str, Learner)> {
    learners().filter(|(_, learner)| learner.is_modern())
}

/// The learner of this name, with `key=value` settings.
pub fn configured(name: &str, settings: &[(&str, &str)]) -> Learner {
    let mut learner = Learner::named(name).unwrap();
    settings.iter().for_each(|(key, value)| learner.set(key, value).unwrap());
    learner
}

pub fn auroc(y: &[bool], p: &[f64]) -> f64 {
    let class = |class| p.iter().zip(y).filter(move |(_, y)| **y == class).map(|(p, _)| *p);
    let wins = class(true)
        .flat_map(|a| class(false).map(move |b| if a == b { 0.5 } else { f64::from(a > b) }));
    wins.sum::<f64>() / (class(true).count() * class(false).count()) as f64
}
