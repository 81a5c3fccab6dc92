//! Synthetic out-of-fold predictions with known AUROCs.
//!
//! A method sees a row as `separation · label + noise`, with standard normal noise that is partly
//! shared by all methods, so its AUROC is `Φ(separation / √2)`. It predicts the true posterior.

use rand::{RngExt, seq::SliceRandom};
use rand_distr::StandardNormal;
use regretless_data::Truth;
use regretless_kernels::{Matrix, Rng, Seed};
use regretless_metrics::{Block, HeldOut, Metric, Predictions};
use regretless_select::{Method, Scores};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::truth::{METHODS, TASKS};

const ROWS: usize = 546;
const POSITIVES: [usize; TASKS] = [134, 89, 47, 31, 218];
const FOLDS: usize = 5;
const REPEATS: usize = 2;
/// The share of a method's noise that all methods have, by method number in turn.
const SHARED: [f64; 3] = [0.8, 0.9, 0.6];
/// The share that changes from repeat to repeat.
const REFITTING: f64 = 0.05;

pub const AUROC: Cohort = Cohort { metric: Metric::Auroc, group_size: 1 };

#[derive(Clone, Copy)]
pub struct Cohort {
    pub metric: Metric,
    /// Each patient has this many rows, which differ only as repeats do.
    pub group_size: usize,
}

fn normals(count: usize, rng: &mut Rng) -> Vec<f64> {
    (0..count).map(|_| rng.sample(StandardNormal)).collect()
}

fn separation(auroc: f64) -> f64 {
    Normal::standard().inverse_cdf(auroc) * std::f64::consts::SQRT_2
}

impl Cohort {
    pub fn scores(self, aurocs: &Matrix, seed: Seed) -> Scores {
        let mut rng = seed.rng();
        let predictions = Predictions {
            methods: (0..METHODS).map(|m| Method::new(m.to_string())).collect(),
            tasks: (0..TASKS).map(|t| t.to_string()).collect(),
            blocks: (0..TASKS).flat_map(|t| self.blocks(aurocs, t, &mut rng)).collect(),
            groups: Some(
                (0..ROWS * self.group_size).map(|row| (row / self.group_size) as u32).collect(),
            ),
            pooled: false,
        };
        predictions.scores(self.metric, seed.value())
    }

    fn blocks(self, aurocs: &Matrix, task: usize, rng: &mut Rng) -> Vec<Block> {
        let mut patients: Vec<usize> = (0..ROWS).collect();
        patients.shuffle(rng);
        let mut labels = [false; ROWS];
        patients[..POSITIVES[task]].iter().for_each(|&patient| labels[patient] = true);
        let (shared, own) = (normals(ROWS, rng), normals(METHODS * ROWS, rng));
        let mut blocks = Vec::new();
        for repeat in 0..REPEATS {
            patients.shuffle(rng);
            patients.sort_by_key(|&patient| labels[patient]);
            for fold in 0..FOLDS {
                let held_out = patients.iter().skip(fold).step_by(FOLDS);
                let rows: Vec<usize> = held_out
                    .flat_map(|patient| patient * self.group_size..(patient + 1) * self.group_size)
                    .collect();
                let labels: Vec<bool> =
                    rows.iter().map(|row| labels[row / self.group_size]).collect();
                let predict = |m: usize| {
                    let parts =
                        [SHARED[m % 3], 1.0 - SHARED[m % 3] - REFITTING, REFITTING].map(f64::sqrt);
                    let noise =
                        rows.iter().map(|row| row / self.group_size).zip(normals(rows.len(), rng));
                    let noise = noise.map(|(at, fresh)| {
                        parts[0] * shared[at] + parts[1] * own[m * ROWS + at] + parts[2] * fresh
                    });
                    Some(self.prediction(task, aurocs.row(m)[task], &labels, noise))
                };
                let predictions = (0..METHODS).map(predict).collect();
                blocks.push(Block {
                    task,
                    repeat,
                    fold,
                    rows: rows.iter().map(|&row| row as u32).collect(),
                    truth: Truth::binary(&labels),
                    follow_up: None,
                    predictions,
                });
            }
        }
        blocks
    }

    fn prediction(
        self,
        task: usize,
        auroc: f64,
        labels: &[bool],
        noise: impl Iterator<Item = f64>,
    ) -> HeldOut {
        let (gap, odds) =
            (separation(auroc), POSITIVES[task] as f64 / (ROWS - POSITIVES[task]) as f64);
        let posterior = |seen: f64| 1.0 / (1.0 + (gap * (gap / 2.0 - seen)).exp() / odds);
        let cut = match self.metric {
            Metric::Sensitivity { specificity } => Normal::standard().inverse_cdf(specificity),
            _ => gap / 2.0,
        };
        let probabilities = labels
            .iter()
            .zip(noise)
            .map(|(&label, noise)| posterior(gap * f64::from(label) + noise));
        HeldOut { threshold: Some(posterior(cut)), ..HeldOut::of_risks(probabilities.collect()) }
    }

    /// Each cell's mean fold score over many cohorts, with higher better. Every cell of a task sees
    /// the same noise, so equal AUROCs give equal scores.
    pub fn expected_scores(self, aurocs: &Matrix) -> Matrix {
        const SAMPLES: usize = 5000;
        Matrix::from_fn(METHODS, TASKS, |m, task| {
            let mut rng = Seed::default().child(task as u64).rng();
            let score = |sample: usize| {
                let labels: Vec<bool> = (0..ROWS)
                    .skip(sample % FOLDS)
                    .step_by(FOLDS)
                    .map(|row| row >= ROWS - POSITIVES[task])
                    .collect();
                let prediction = self.prediction(
                    task,
                    aurocs.row(m)[task],
                    &labels,
                    normals(labels.len(), &mut rng).into_iter(),
                );
                prediction.score(self.metric, &Truth::binary(&labels)).expect("both classes")
            };
            let mean = (0..SAMPLES).map(score).sum::<f64>() / SAMPLES as f64;
            if self.metric.is_loss() { -mean } else { mean }
        })
    }
}
