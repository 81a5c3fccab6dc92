//! Solves minimax problems read from standard input, one JSON object to a line, and prints a line
//! of results for each. The oracle tests and the benchmark reach the library through this.
//!
//! `features` names a file of little-endian doubles, row after row. With `budget`, the fit is
//! repeated for that many seconds and the least time is reported.

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use regretless_kernels::Matrix;
use regretless_linear::minimax::{self, Data, Features, Options, Prepared, Target};
use regretless_linear::{Loss, SparseMatrix};
use serde::Deserialize;
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    features: PathBuf,
    target: Vec<f64>,
    options: Options,
    /// The norm as text, since JSON has no infinity.
    norm: Option<String>,
    hinge: bool,
    sparse: bool,
    largest_epsilon: bool,
    budget: f64,
    /// 0 for one per core.
    threads: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(request.threads).build()?;
        let refusal = |error: Box<dyn Error>| json!({ "error": error.to_string() });
        println!("{}", pool.install(|| answer(request).unwrap_or_else(refusal)));
    }
    Ok(())
}

fn answer(mut request: Request) -> Result<Value, Box<dyn Error>> {
    let bytes = std::fs::read(&request.features)?;
    let values: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    let dense = Matrix::from_vec(request.target.len(), values.len() / request.target.len(), values);
    let sparse = request.sparse.then(|| SparseMatrix::from_dense(&dense));
    let features = sparse.as_ref().map_or(Features::Dense(&dense), Features::Sparse);

    let options = &mut request.options;
    options.norm = request.norm.map(|text| text.parse()).transpose()?;
    if request.hinge {
        options.loss = Loss::Hinge;
    }
    let labels: Vec<usize> = request.target.iter().map(|&label| label as usize).collect();
    let target = match options.loss {
        Loss::Squared => Target::Values(&request.target),
        _ => Target::Classes(&labels),
    };
    let data = Data::new(features, target);
    if request.largest_epsilon {
        return Ok(json!(Prepared::new(data, options)?.largest_epsilon()?));
    }

    let (began, mut seconds) = (Instant::now(), f64::INFINITY);
    let fit = loop {
        let start = Instant::now();
        let fit = minimax::fit(data, options)?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
        if began.elapsed().as_secs_f64() >= request.budget {
            break fit;
        }
    };
    let rule = match options.loss {
        Loss::Squared => fit.model.predict_values(features)?,
        _ => fit.model.probabilities(features)?.into_vec(),
    };
    Ok(json!({
        "seconds": seconds,
        "status": fit.status,
        "objective": fit.objective,
        "duality_gap": fit.duality_gap,
        "worst_case_risk": fit.worst_case_risk,
        "epsilon": fit.epsilon,
        "coefficients": fit.model.coefficients(),
        "intercept": fit.model.intercept(),
        "adversary": fit.adversary.as_slice(),
        "rule": rule,
    }))
}
