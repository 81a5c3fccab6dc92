//! Both errors of the screen, on synthetic columns of many shapes: honest rows lost, and bad ones scored.
//!
//! `cargo test --release --test deploy -- --ignored --nocapture` prints the manual's figures.

use rand::RngExt;
use rand_distr::{Distribution, Gamma, Normal, Pareto, Poisson, StudentT};
use regretless_deploy::{Model, PredictOptions, Predicted};
use regretless_kernels::{Rng, Seed};
use regretless_study::Settings;
use regretless_table::{Column, Table};

use crate::ward::*;

type Draw = fn(&mut Rng) -> f64;

fn normal(rng: &mut Rng, mean: f64, deviation: f64) -> f64 {
    Normal::new(mean, deviation).unwrap().sample(rng)
}

fn poisson(rng: &mut Rng, mean: f64) -> f64 {
    Poisson::new(mean.max(1e-9)).unwrap().sample(rng)
}

const SHAPES: [(&str, Draw); 16] = [
    ("signed", |rng| normal(rng, 0.0, 1.0)),
    ("age", |rng| normal(rng, 62.0, 12.0).clamp(18.0, 100.0).round()),
    ("height", |rng| normal(rng, 170.0, 9.0)),
    ("weight", |rng| normal(rng, 4.3, 0.2).exp()),
    ("share", |rng| rng.random()),
    ("glucose", |rng| normal(rng, 1.8, 0.35).exp()),
    ("crp", |rng| (normal(rng, 2.0, 1.2).exp() * 10.0).round() / 10.0),
    ("troponin", |rng| normal(rng, 0.0, 2.5).exp()),
    ("pareto", |rng| Pareto::new(1.0, 1.0).unwrap().sample(rng)),
    ("student", |rng| StudentT::new(2.0).unwrap().sample(rng)),
    ("zero_inflated", |rng| f64::from(rng.random_bool(0.1)) * normal(rng, 3.0, 1.5).exp()),
    ("rare_count", |rng| poisson(rng, 0.2)),
    ("count", |rng| poisson(rng, 6.0)),
    ("overdispersed", |rng| {
        let mean = Gamma::new(0.3, 20.0).unwrap().sample(rng);
        poisson(rng, mean)
    }),
    ("few_very_ill", |rng| {
        let (mean, deviation) = if rng.random_bool(0.03) { (2.0, 1.0) } else { (0.0, 0.2) };
        normal(rng, mean, deviation).exp()
    }),
    ("flag", |rng| rng.random_bool(0.4).into()),
];

/// A column, and the factor of another unit that it is often written in.
const UNITS: [(&str, f64); 9] = [
    ("age", 12.0),
    ("height", 0.01),
    ("height", 1.0 / 2.54),
    ("weight", 2.2),
    ("share", 100.0),
    ("glucose", 18.0),
    ("glucose", 1.0 / 18.0),
    ("crp", 0.1),
    ("troponin", 1000.0),
];

const IMPOSSIBLE: [(&str, f64); 10] = [
    ("age", -5.0),
    ("age", 720.0),
    ("age", 999.0),
    ("height", 1.7),
    ("weight", 75_000.0),
    ("glucose", -1.0),
    ("crp", -999.0),
    ("signed", -99.0),
    ("count", -1.0),
    ("flag", 9.0),
];

/// Rows of every shape, with each value passed through `change` with its column's name and its row.
fn draw(rng: &mut Rng, rows: usize, change: impl Fn(&str, usize, f64) -> f64) -> Table {
    let mut column = |(name, shape): (&str, Draw)| {
        Column::from_numbers(name, (0..rows).map(|row| change(name, row, shape(rng))).collect())
    };
    let mut columns = Vec::from(SHAPES.map(&mut column));
    columns.push(Column::from_numbers("y", (0..rows).map(|row| (row % 2) as f64).collect()));
    Table::new("synthetic", columns).unwrap()
}

/// Which rows have no prediction; `None` if the batch was stopped.
fn withheld(model: &Model, rows: &Table) -> Option<Vec<bool>> {
    let (predictions, _) = model.predict(rows, &PredictOptions::default()).ok()?;
    let Predicted::Numbers(risks) = &predictions.columns[0] else { panic!("risks come first") };
    Some(risks.iter().map(|risk| risk.is_nan()).collect())
}

/// The shares of honest batches stopped, honest rows withheld, wrong units stopped, and impossible
/// values that cost their own row and not the batch.
fn rates(training_rows: usize, models: u64) -> [f64; 4] {
    let mut tallies: [Vec<bool>; 4] = Default::default();
    let [stopped, lost, units, impossible] = &mut tallies;
    let settings =
        Settings { targets: vec!["y".into()], trust: vec!["*".into()], ..Settings::default() };
    for seed in 0..models {
        let rng = &mut Seed::new(seed).child(training_rows as u64).rng();
        let cohort = draw(rng, training_rows, |_, _, value| value);
        let model = fitted(&cohort, &settings, &method("LogReg")).classifier.into();
        for rows in [1, 1, 2, 5, 10, 30, 100, 1000] {
            let honest = withheld(&model, &draw(rng, rows, |_, _, value| value));
            stopped.push(honest.is_none());
            lost.extend(honest.into_iter().flatten());
        }
        for (column, factor) in UNITS {
            let rows =
                draw(rng, 50, |name, _, value| if name == column { value * factor } else { value });
            units.push(withheld(&model, &rows).is_none());
        }
        for (column, planted) in IMPOSSIBLE {
            let rows = draw(
                rng,
                20,
                |name, row, value| if (name, row) == (column, 7) { planted } else { value },
            );
            impossible.push(withheld(&model, &rows).is_some_and(|rows| rows[7]));
        }
    }
    tallies.map(|tally| tally.iter().filter(|&&is| is).count() as f64 / tally.len() as f64)
}

#[test]
fn honest_rows_are_scored_and_planted_faults_are_caught() {
    for (rows, most_lost, least_caught) in [(30, 3e-3, 0.85), (300, 3e-4, 0.97)] {
        let found @ [stopped, lost, units, impossible] = rates(rows, 10);
        assert!(stopped == 0.0 && lost <= most_lost, "{rows} rows: {found:?}");
        assert!(units.min(impossible) >= least_caught, "{rows} rows: {found:?}");
    }
}

#[test]
#[ignore = "it only prints figures"]
fn the_figures_of_the_manual() {
    for rows in [30, 100, 300, 3000] {
        println!("{rows} rows: {:.5?}", rates(rows, 200));
    }
}
