//! Prints the seconds of one MLP fit, and the seconds that its multiply-adds alone would take at
//! this core's peak rate, for `benches/learners.py`.

use std::hint::black_box;
use std::time::Instant;

use rand::RngExt;
use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, Seed, vectorize};
use regretless_learn::{Features, Labels, Learner, Mlp};

const ROWS: usize = 350;
const FEATURES: usize = 128;

fn main() {
    // Random labels keep the loss falling, so that all the epochs run.
    let mut rng = Seed::new(0).rng();
    let x = Matrix::from_fn(ROWS, FEATURES, |_, _| rng.random());
    let y: Vec<bool> = (0..ROWS).map(|_| rng.random()).collect();
    let fit =
        |mlp: Mlp| Learner::Mlp(mlp).fit(&Features::new(x.clone()), &Labels::new(&y), Seed::new(0));
    let mlp = Mlp::default();
    let stored = |mlp| regretless_learn::archive::save(&[&fit(mlp).expect("the data are sound")]);
    assert_ne!(stored(mlp.clone()), stored(Mlp { epochs: mlp.epochs - 1, ..mlp }), "stopped early");

    let multiply_adds = 2 * ROWS * FEATURES * mlp.hidden * mlp.epochs;
    let floor = least_seconds(|| vectorize!(simd => multiply_add(simd, multiply_adds)));
    println!("[{}, {floor}, {multiply_adds}]", least_seconds(|| fit(mlp.clone())));
}

/// Enough independent chains to keep every multiply-add unit busy.
#[inline(always)]
fn multiply_add<S: Simd>(simd: S, count: usize) -> [f32; 12] {
    let factor = S::f32s::splat(simd, black_box(0.5));
    let mut chains = black_box([factor; 12]);
    for _ in 0..count / (chains.len() * S::f32s::LEN) {
        for chain in &mut chains {
            *chain = chain.mul_add(factor, factor);
        }
    }
    black_box(chains).map(|chain| chain[0])
}

fn least_seconds<T>(job: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(job());
        start.elapsed().as_secs_f64()
    };
    (0..30).map(once).fold(f64::INFINITY, f64::min)
}
