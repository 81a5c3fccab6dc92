//! One run: split 70/30, tune `λ` on a further 70/30 split of the training part, refit, and test.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use regretless_data::tuning::tune;
use regretless_kernels::Seed;
use regretless_linear::Error;

use crate::{DataSet, Method, Split, synthetic};

/// The share of the rows that each split holds out.
pub const TEST_FRACTION: f64 = 0.3;

/// How one method did in one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The method.
    pub method: Method,
    /// The run, counted from 0. Methods share a run's split.
    pub run: usize,
    /// The share of test rows that it got wrong.
    pub error: f64,
    /// Whether every fit, those of the tuning included, met its tolerance.
    pub converged: bool,
}

/// Every method's outcomes on `runs` random splits of `data`.
pub fn run(data: &DataSet, runs: usize, seed: Seed) -> Result<Vec<Outcome>, Error> {
    repeat(runs, |run| {
        let encode = |parts: [&[usize]; 2]| Split::of(data, parts);
        compare(&Method::ALL, &data.labels, encode, run, seed.child(run as u64))
    })
}

/// The outcomes of the linear methods on `runs` [`synthetic`] sets of 200 rows and 10,000 features.
pub fn run_synthetic(runs: usize, seed: Seed) -> Result<Vec<Outcome>, Error> {
    let methods = [Method::Mem, Method::Svm, Method::Drc, Method::Majority];
    repeat(runs, |run| {
        let seed = seed.child(run as u64);
        let (features, labels) = synthetic(200, 10_000, seed.named("data"));
        compare(&methods, &labels, |parts| Split::of_binary(&features, &labels, parts), run, seed)
    })
}

fn repeat(
    runs: usize,
    one: impl Fn(usize) -> Result<Vec<Outcome>, Error> + Sync + Send,
) -> Result<Vec<Outcome>, Error> {
    Ok((0..runs).into_par_iter().map(one).collect::<Result<Vec<_>, _>>()?.concat())
}

fn compare(
    methods: &[Method],
    labels: &[bool],
    encode: impl Fn([&[usize]; 2]) -> Split,
    run: usize,
    seed: Seed,
) -> Result<Vec<Outcome>, Error> {
    let mut rows: Vec<usize> = (0..labels.len()).collect();
    rows.shuffle(&mut seed.rng());
    let (outer_rows, inner_rows) = (parts(&rows), parts(parts(&rows)[0]));
    let (outer, inner) = (encode(outer_rows), encode(inner_rows));
    let mistakes = |scores: &[f64], rows: &[usize]| {
        scores.iter().zip(rows).filter(|&(&score, &row)| (score > 0.0) != labels[row]).count()
    };
    // From 2¹⁰ down to 2⁻¹⁶, so that of equals the strongest comes first and wins.
    let lambdas: Vec<f64> = (-8..=5).rev().map(|power| 4_f64.powi(power)).collect();
    let outcome = |&method: &Method| {
        let trials = if method.is_tuned() { method.scores(&inner, &lambdas)? } else { Vec::new() };
        let path = trials.iter().map(|(scores, _)| Ok::<_, Error>(scores.clone()));
        let fold = (Vec::from_iter(0..inner_rows[1].len()), path);
        let tuned = tune(vec![fold], usize::MAX, |scores| mistakes(scores, inner_rows[1]) as f64)?;
        let lambda = lambdas[tuned.map_or(0, |tuned| tuned.best)];
        let (scores, converged) = method.scores(&outer, &[lambda])?.remove(0);
        let error = mistakes(&scores, outer_rows[1]) as f64 / scores.len() as f64;
        Ok(Outcome {
            method,
            run,
            error,
            converged: converged && trials.iter().all(|trial| trial.1),
        })
    };
    methods.iter().map(outcome).collect()
}

/// The training and the held-out part of shuffled rows.
fn parts(rows: &[usize]) -> [&[usize]; 2] {
    rows.split_at(rows.len() - (TEST_FRACTION * rows.len() as f64).round() as usize).into()
}
