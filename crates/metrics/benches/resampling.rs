//! The time on one thread from synthetic predictions of 24 methods to a selection with bounds.
//!
//!     cargo bench -p regretless-metrics --bench resampling

use std::time::Instant;

use rand::{RngExt, seq::SliceRandom};
use regretless_data::Truth;
use regretless_kernels::Seed;
use regretless_metrics::{Block, HeldOut, Metric, Predictions};
use regretless_select::{Method, Options, select};

const METHODS: usize = 24;
const FOLDS: usize = 5;

fn predictions(rows: u32, tasks: usize, repeats: usize) -> Predictions {
    let mut rng = Seed::default().rng();
    let (mut order, mut blocks) = (Vec::from_iter(0..rows), Vec::new());
    for (task, repeat) in (0..tasks).flat_map(|task| (0..repeats).map(move |repeat| (task, repeat)))
    {
        order.shuffle(&mut rng);
        for fold in 0..FOLDS {
            let rows: Vec<u32> = order.iter().skip(fold).step_by(FOLDS).copied().collect();
            let labels: Vec<bool> = rows.iter().map(|row| row % (3 + task as u32) == 0).collect();
            let predict = |_| {
                let probabilities =
                    labels.iter().map(|&label| 0.3 * f64::from(label) + 0.7 * rng.random::<f64>());
                Some(HeldOut::of_risks(probabilities.collect()))
            };
            blocks.push(Block {
                task,
                repeat,
                fold,
                predictions: (0..METHODS).map(predict).collect(),
                rows,
                truth: Truth::binary(&labels),
                follow_up: None,
            });
        }
    }
    let methods = (0..METHODS).map(|method| Method::new(method.to_string())).collect();
    Predictions {
        methods,
        tasks: (0..tasks).map(|task| task.to_string()).collect(),
        blocks,
        ..Predictions::default()
    }
}

fn main() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
    let others = ["average_precision", "log_loss", "balanced_accuracy", "sensitivity"];
    let cases = [(546, 5, 10, "auroc"), (1700, 11, 10, "auroc"), (500_000, 1, 1, "auroc")];
    for (rows, tasks, repeats, metric) in
        cases.into_iter().chain(others.map(|metric| (546, 5, 10, metric)))
    {
        let (predictions, metric) =
            (predictions(rows, tasks, repeats), metric.parse::<Metric>().expect("a metric"));
        let start = Instant::now();
        let scores = pool.install(|| predictions.scores(metric, 0));
        let resampled = start.elapsed();
        pool.install(|| select(&scores, &Options::default())).expect("a valid table");
        let selected = start.elapsed() - resampled;
        println!(
            "{rows} rows, {tasks} tasks, {repeats} repeats, {metric}: scores and resamples {resampled:.0?}, selection {selected:.0?}"
        );
    }
}
