//! Synthetic problems.

use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_kernels::{Matrix, Seed};
use regretless_linear::minimax::{self, Data, Features, Fit, Options, Penalty, Target};
use regretless_linear::{Error, Loss};

pub const LOSSES: [Loss; 3] = [Loss::ZeroOne, Loss::Log, Loss::Squared];
pub const PENALTIES: [Penalty; 5] =
    [Penalty::L1, Penalty::L2, Penalty::Ridge, Penalty::Group, Penalty::Max];

#[derive(Clone, Debug)]
pub struct Sample {
    pub features: Matrix,
    pub labels: Vec<usize>,
    pub values: Vec<f64>,
}

pub fn noise(rows: usize, cols: usize, seed: u64) -> Matrix {
    let mut rng = Seed::new(seed).rng();
    Matrix::from_fn(rows, cols, |_, _| rng.sample(StandardNormal))
}

impl Sample {
    /// The value is `3·x₀ − 2·x₁ + x₂` plus noise, and the classes are equal ranges of its rank.
    pub fn new(rows: usize, cols: usize, classes: usize, seed: u64) -> Self {
        let (features, errors) = (noise(rows, cols, seed), noise(rows, 1, !seed));
        let signal =
            |row: &[f64]| row.iter().zip([3.0, -2.0, 1.0]).map(|(x, w)| x * w).sum::<f64>();
        let values: Vec<f64> = features
            .iter_rows()
            .zip(errors.column(0))
            .map(|(row, error)| signal(row) + error)
            .collect();
        let (mut order, mut labels) = ((0..rows).collect::<Vec<_>>(), vec![0; rows]);
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        order.iter().enumerate().for_each(|(rank, &row)| labels[row] = rank * classes / rows);
        Self { features, labels, values }
    }

    pub fn with_features(&self, change: impl Fn(usize, f64) -> f64) -> Self {
        let (rows, cols) = Features::Dense(&self.features).shape();
        let features =
            Matrix::from_fn(rows, cols, |row, col| change(col, self.features[(row, col)]));
        Self { features, ..self.clone() }
    }

    pub fn data(&self, loss: Loss) -> Data<'_> {
        let is_real = loss == Loss::Squared;
        Data::new(
            &self.features,
            if is_real { Target::Values(&self.values) } else { Target::Classes(&self.labels) },
        )
    }

    pub fn try_fit(&self, options: &Options) -> Result<Fit, Error> {
        minimax::fit(self.data(options.loss), options)
    }

    pub fn fit(&self, options: &Options) -> Fit {
        self.try_fit(options).unwrap()
    }
}

/// A tight fit at one strength. The group penalty has two overlapping groups in columns 0 to 2.
pub fn fixed(loss: Loss, penalty: Penalty, strength: f64) -> Options {
    Options {
        loss,
        penalty: Some(penalty),
        epsilon: (penalty != Penalty::Ridge).then_some(strength),
        lambda: (penalty == Penalty::Ridge).then_some(strength),
        groups: if penalty == Penalty::Group { vec![vec![0, 1], vec![1, 2]] } else { Vec::new() },
        cv: false,
        tolerance: 1e-8,
        ..Options::default()
    }
}

pub fn every_kind(strength: f64) -> impl Iterator<Item = Options> {
    LOSSES.into_iter().flat_map(move |loss| PENALTIES.map(|penalty| fixed(loss, penalty, strength)))
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}

pub fn on_threads<T: Send>(threads: usize, run: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}
