//! Times one job from its file to its result, through the library and on one thread, for
//! `benches/interfaces.py`. Prints the least seconds that it took.
//!
//! Usage: `time_job JOB FILE [TARGETS [METHOD] | MODEL]`, where the job is named as its command.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use regretless::deploy::{self, FitOptions, Model};
use regretless::report::Report;
use regretless::study::{Imported, Plan, Settings, Watch};
use regretless::{minimax, scores, select, table};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BUDGET_SECONDS: f64 = 0.3;

fn main() -> Result<(), Box<dyn Error>> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let args = Vec::from_iter(args.iter().map(String::as_str));
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (began, mut least) = (Instant::now(), f64::INFINITY);
    while began.elapsed().as_secs_f64() < BUDGET_SECONDS {
        let start = Instant::now();
        run(&args)?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("{least}");
    Ok(())
}

fn run(args: &[&str]) -> Result<(), Box<dyn Error>> {
    let read = |file| table::read(file, &Default::default());
    let outcomes =
        |targets: &str| Settings { targets: vec![targets.into()], ..Settings::default() };
    let (options, watch) = (select::Options::default(), Watch::default());
    match *args {
        [job @ ("select" | "report"), file] => {
            let reading = scores::read(&[file], &Default::default(), &Default::default())?;
            let selection = select::select(&reading.scores, &options)?;
            black_box((job == "report").then(|| Report::new(&selection).html()));
        }
        ["score", file] => {
            let Imported { manifest, units } = Imported::new(&read(file)?, &Default::default())?;
            black_box(manifest.conclude(units, &options)?);
        }
        ["evaluate", file, targets] => {
            let methods = vec!["classic".into()];
            let settings = Settings { methods, repeats: Some(1), ..outcomes(targets) };
            black_box(Plan::new(&read(file)?, &settings)?.evaluate(&options, watch)?);
        }
        ["fit", file, targets, method] => {
            let options = FitOptions { method: method.into(), ..FitOptions::default() };
            black_box(deploy::fit(&read(file)?, &outcomes(targets), &options, &[], watch)?);
        }
        ["predict", file, model] => {
            black_box(Model::load(model)?.predict(&read(file)?, &Default::default())?);
        }
        ["minimax", file, target] => {
            let (target, lambda) = (target.into(), Some(0.01));
            let settings = minimax::Settings { target, lambda, cv: false, ..Default::default() };
            black_box(minimax::fit(&read(file)?, &settings, watch)?);
        }
        _ => return Err("usage: time_job JOB FILE [TARGETS [METHOD] | MODEL]".into()),
    }
    Ok(())
}
