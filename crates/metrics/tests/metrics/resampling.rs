use rand::RngExt;
use regretless_data::{Prediction, Truth};
use regretless_kernels::Seed;
use regretless_metrics::{Block, HeldOut, Metric, Pooled, Predictions};
use regretless_select::{Method, Options, Scores, Source, select};

use crate::METRICS;

/// One task in `folds` folds. The first method is good, the second poor, the third copies the first.
fn cohort(rows: u32, folds: u32) -> Predictions {
    let mut rng = Seed::new(1).rng();
    let noise: Vec<f64> = (0..rows).map(|_| rng.random()).collect();
    let block = |fold: u32| {
        let rows: Vec<u32> = (fold..rows).step_by(folds as usize).collect();
        let labels: Vec<bool> = rows.iter().map(|row| row % 7 < 2).collect();
        let predict = |signal: f64| {
            let probability = |(&row, &label): (&u32, &bool)| {
                signal * f64::from(label) + (1.0 - signal) * noise[row as usize]
            };
            Some(HeldOut::of_risks(rows.iter().zip(&labels).map(probability).collect()))
        };
        Block {
            fold: fold as usize,
            predictions: [0.3, 0.05, 0.3].map(predict).into(),
            rows,
            truth: Truth::binary(&labels),
            ..Block::default()
        }
    };
    Predictions {
        methods: ["good", "poor", "copy"].map(Method::new).into(),
        tasks: vec!["task".into()],
        blocks: (0..folds).map(block).collect(),
        ..Predictions::default()
    }
}

fn mean_and_variance(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values: Vec<f64> = values.collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64)
}

/// The first cell's scores, in bag and out of bag.
fn resampled(scores: &Scores) -> [Vec<f64>; 2] {
    let resamples = scores.resamples.as_ref().unwrap();
    [&resamples.in_bag, &resamples.out_of_bag]
        .map(|all| all[..resamples.count].iter().map(|&score| score.into()).collect())
}

fn spread(scores: &Scores) -> f64 {
    mean_and_variance(resampled(scores)[0].iter().copied()).1.sqrt()
}

#[test]
fn the_spread_of_auroc_is_delongs() {
    let predictions = cohort(400, 1);
    let block = &predictions.blocks[0];
    let p = block.predictions[0].as_ref().unwrap().values.as_slice();
    let class = |class: bool| {
        block.truth.y.iter().zip(p).filter(move |&(&y, _)| y == f64::from(class)).map(|(_, &p)| p)
    };
    let part = |own: bool| {
        let placements =
            class(own).map(|a| mean_and_variance(class(!own).map(|b| f64::from(a > b))).0);
        mean_and_variance(placements).1 / class(own).count() as f64
    };
    let ratio = spread(&predictions.scores(Metric::Auroc, 0)) / (part(true) + part(false)).sqrt();
    assert!((ratio - 1.0).abs() < 0.07, "{ratio}");
}

#[test]
fn resamples_centre_on_the_score_and_left_out_rows_mirror_them() {
    for metric in METRICS {
        let scores = cohort(3000, 5).scores(metric, 0);
        let observed = mean_and_variance(
            scores.cells.iter().filter(|cell| cell.method == 0).map(|cell| cell.score),
        )
        .0;
        let [in_bag, out_of_bag] = resampled(&scores);
        let (mean, variance) = mean_and_variance(in_bag.iter().copied());
        assert!(
            variance > 0.0 && (mean - observed).abs() < 0.4 * variance.sqrt(),
            "{metric}: {mean} against {observed}"
        );
        let slope = mean_and_variance(
            in_bag.iter().zip(&out_of_bag).map(|(a, b)| (a - mean) * (b - observed)),
        )
        .0 / variance;
        assert!((slope + 1.0).abs() < 0.3, "{metric}: {slope}");
    }
}

#[test]
fn more_repeats_of_the_same_rows_do_not_shrink_the_spread() {
    let (once, mut twice) = (cohort(300, 5), cohort(300, 5));
    twice.blocks.extend(once.blocks.iter().map(|block| Block { repeat: 1, ..block.clone() }));
    let [once, twice] =
        [once, twice].map(|predictions| spread(&predictions.scores(Metric::Auroc, 0)));
    assert!((once - twice).abs() < 1e-6);
}

#[test]
fn a_groups_rows_are_drawn_together() {
    let (single, mut doubled) = (cohort(300, 5), cohort(300, 5));
    for block in &mut doubled.blocks {
        block.rows.extend(block.rows.clone().iter().map(|row| row + 300));
        block.truth.y.extend_from_within(..);
        block.predictions.iter_mut().flatten().for_each(|prediction| {
            prediction.values = Prediction::new(prediction.values.as_slice().repeat(2), 1)
        });
    }
    let of = |predictions: &Predictions| spread(&predictions.scores(Metric::Brier, 0));
    assert!(of(&doubled) < 0.8 * of(&single));
    doubled.groups = Some((0..600).map(|row| row % 300).collect());
    assert!((of(&doubled) - of(&single)).abs() < 1e-6);
}

#[test]
fn pooled_folds_count_by_their_pairs() {
    let block = |fold: usize, labels: &[bool], p: &[f64]| Block {
        fold,
        rows: (0..labels.len()).map(|row| (10 * fold + row) as u32).collect(),
        truth: Truth::binary(labels),
        predictions: vec![Some(HeldOut::of_risks(p.into()))],
        ..Block::default()
    };
    let blocks = vec![
        block(0, &[true, false, false, false], &[0.9, 0.1, 0.2, 0.3]),
        block(1, &[true, false], &[0.1, 0.9]),
        block(2, &[false], &[0.5]),
    ];
    for (pooled, expected) in [(true, 0.75), (false, 0.5)] {
        let predictions = Predictions {
            methods: vec![Method::new("only")],
            blocks: blocks.clone(),
            pooled,
            ..cohort(9, 1)
        };
        let selection = select(&predictions.scores(Metric::Auroc, 0), &Options::default()).unwrap();
        assert_eq!(selection.scores.get(0, 0), Some(expected));
    }
}

#[test]
fn a_selection_rests_on_the_rows_at_any_thread_count() {
    let mut predictions = cohort(500, 5);
    predictions.blocks[0].predictions[1] = None;
    for metric in [Metric::Auroc, Metric::Brier] {
        let answer = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| select(&predictions.scores(metric, 7), &Options::default()).unwrap())
        };
        let selection = answer(1);
        assert_eq!(selection.ranking, answer(3).ranking);
        assert_eq!(selection.best().pick_frequency, Some(0.5));
        let uncertainty = selection.uncertainty.unwrap();
        assert_eq!(
            (uncertainty.source, uncertainty.plausible),
            (Source::Rows, vec!["copy".into(), "good".into()])
        );
    }
}

#[test]
fn agreeing_on_every_row_is_no_proof_of_zero_regret() {
    let selection = select(&cohort(350, 5).scores(Metric::Auroc, 0), &Options::default()).unwrap();
    assert_eq!(selection.best().max_regret, 0.0);
    assert_eq!(selection.best().upper_bound, Some(-(0.05_f64.ln()) / 100.0));
}

#[test]
fn the_spread_keeps_falling_beyond_the_most_units() {
    let [fewer, more] =
        [5000, 20_000].map(|rows| spread(&cohort(rows, 1).scores(Metric::Brier, 0)));
    assert!((fewer / more - 2.0).abs() < 0.15, "{fewer} and {more}");
}

/// One repeat is good and one poor, and each fold has risks on a scale of its own.
#[test]
fn the_area_under_the_curve_is_the_mean_of_all_folds_and_no_step_is_one_patient() {
    let mut blocks = cohort(210, 5).blocks;
    for block in blocks.clone() {
        let poor = block.predictions[1].as_ref().unwrap().values.as_slice().iter();
        let risks = poor.map(|risk| risk / (1 + block.fold) as f64).collect();
        blocks.push(Block {
            repeat: 1,
            predictions: vec![Some(HeldOut::of_risks(risks))],
            ..block
        });
    }
    let mean =
        blocks.iter().map(|block| block.score(Metric::Auroc, 0).unwrap()).sum::<f64>() / 10.0;
    let curves = Pooled::of_folds(&Vec::from_iter(&blocks), 0, true).unwrap().curves();
    let steps = || curves.roc.windows(2).map(|step| (step[0], step[1]));
    let area: f64 = steps().map(|(a, b)| (b[0] - a[0]) * (a[1] + b[1]) / 2.0).sum();
    assert!((area - mean).abs() < 0.003, "{area} and {mean}");
    assert!(steps().all(|(a, b)| 150.0 * (b[0] - a[0]) + 60.0 * (b[1] - a[1]) > 4.999));
    assert_eq!(curves.calibration.iter().map(|bin| bin.rows).sum::<usize>(), 210);
}
