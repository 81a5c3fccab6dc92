//! Times one learner for `benches/learners.py`: scaling or binning, fitting and predicting.
//!
//! Usage: `time_learner NAME FEATURES TRAINING_ROWS THREADS SECONDS`. Standard input holds rows of
//! native doubles, each ending in its label. Prints the least seconds that a fit took, and then the
//! probabilities of the rows after the training rows.

use std::error::Error;
use std::io::Read;
use std::time::Instant;

use regretless_kernels::{Matrix, Seed};
use regretless_learn::{Features, Labels, Learner, predict_all};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [name, cols, rows, threads, seconds] = &args[..] else {
        return Err("usage: time_learner NAME FEATURES TRAINING_ROWS THREADS SECONDS".into());
    };
    let learner = Learner::named(name).ok_or("no such learner")?;
    let (cols, rows, seconds): (usize, usize, f64) =
        (cols.parse()?, rows.parse()?, seconds.parse()?);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.parse()?)
        .use_current_thread()
        .build_global()?;

    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let values: Vec<f64> =
        bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect();
    let table = Matrix::from_vec(values.len() / (cols + 1), cols + 1, values);
    let x = Matrix::from_fn(table.rows(), cols, |row, col| table[(row, col)]);
    let y: Vec<bool> = table.column(cols).take(rows).map(|label| label == 1.0).collect();
    let (train, test) = (x.select_rows(0..rows), x.select_rows(rows..x.rows()));

    let (began, mut least) = (Instant::now(), f64::INFINITY);
    loop {
        let (owned, start) = (train.clone(), Instant::now());
        let model = learner.fit(&Features::new(owned), &Labels::new(&y), Seed::new(0))?;
        let probabilities = predict_all(&[&model], &test);
        least = least.min(start.elapsed().as_secs_f64());
        if began.elapsed().as_secs_f64() >= seconds {
            println!("{}", serde_json::json!([least, probabilities[0]]));
            return Ok(());
        }
    }
}
