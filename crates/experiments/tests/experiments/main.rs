//! The comparison classifiers against independent solutions of their problems, and the protocol.

mod discrete;
mod linear;
mod protocol;

use rand::RngExt;
use regretless_experiments::Discrete;
use regretless_kernels::Seed;

/// Synthetic features of three levels, each leaning on the label and on the one before.
fn chained(rows: usize, columns: usize, seed: u64) -> (Vec<Discrete>, Vec<bool>) {
    let mut rng = Seed::new(seed).rng();
    let labels: Vec<bool> = (0..rows).map(|_| rng.random_bool(0.4)).collect();
    let mut codes = vec![0; rows];
    let next = |_| {
        let [by_label, by_last] = [(); 2].map(|()| rng.random_range(0.1..0.5));
        for (code, &label) in codes.iter_mut().zip(&labels) {
            if rng.random_bool(by_label) {
                *code = label.into();
            } else if !rng.random_bool(by_last) {
                *code = rng.random_range(0..3);
            }
        }
        Discrete { levels: 3, codes: codes.clone() }
    };
    ((0..columns).map(next).collect(), labels)
}
