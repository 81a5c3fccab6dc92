//! Tables and helpers that the tests share.

use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_kernels::Seed;
use regretless_select::{Better, Cell, Options, Scale, Scores, Selection, select};

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

/// Higher-is-better scores of the methods `m0`, `m1`, ... on the tasks `t0`, `t1`, ...
pub fn table(rows: &[impl AsRef<[f64]>]) -> Scores {
    Scores::from_rows(
        &names("m", rows.len()),
        &names("t", rows[0].as_ref().len()),
        Better::Higher,
        rows,
    )
}

/// Scores in (0, 1] on a grid of this many levels: few levels give many ties.
pub fn random_rows(seed: u64, methods: usize, tasks: usize, levels: u32) -> Vec<Vec<f64>> {
    let mut rng = Seed::new(seed).rng();
    let mut score = || f64::from(rng.random_range(1..=levels)) / f64::from(levels);
    (0..methods).map(|_| (0..tasks).map(|_| score()).collect()).collect()
}

/// Small tables of many shapes, with and without ties, and a scale for each.
pub fn small_tables(count: u64) -> impl Iterator<Item = (Vec<Vec<f64>>, Options)> {
    (0..count).map(|seed| {
        let at = seed as usize;
        let rows = random_rows(seed, 2 + at % 7, 2 + at % 5, [3, 10, 100, 100_000][at % 4]);
        (rows, on([Scale::Absolute, Scale::Relative, Scale::Range][at % 3]))
    })
}

/// Runs with normal noise around true scores.
pub fn runs(truth: &[impl AsRef<[f64]>], count: usize, noise: f64, seed: u64) -> Scores {
    let (mut scores, mut rng) = (table(truth), Seed::new(seed).rng());
    let cells =
        scores.cells.iter().flat_map(|&cell| (0..count).map(move |repeat| Cell { repeat, ..cell }));
    let noisy = |cell: Cell| Cell {
        score: cell.score + noise * rng.sample::<f64, _>(StandardNormal),
        ..cell
    };
    scores.cells = cells.map(noisy).collect();
    scores.repeats = names("r", count);
    scores
}

pub fn on(scale: Scale) -> Options {
    Options { regret: Some(scale), ..Options::default() }
}

pub fn from_json(json: &str) -> Options {
    serde_json::from_str(json).unwrap()
}

pub fn plain(scores: &Scores) -> Selection {
    select(scores, &on(Scale::Absolute)).unwrap()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}
