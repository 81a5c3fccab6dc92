//! Runs the experiments, prints the mean errors, and lets `select` choose among the methods.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Parser;
use regretless_experiments::{Method, Outcome, TEST_FRACTION, UCI, run, run_synthetic};
use regretless_kernels::Seed;
use regretless_report::{Cell, Format, Grid, Report};
use regretless_scores::Layout;
use regretless_table::{CsvWriter, ReadOptions, write_atomically};

/// The maximum entropy machine against five classifiers, on six UCI sets and synthetic data
#[derive(Parser)]
struct Args {
    /// The folder of adult.data, crx.data, kr-vs-kp.data, promoters.data, house-votes-84.data and hepatitis.data
    folder: PathBuf,
    /// Where to write each split's errors on the six sets
    #[arg(long, default_value = "errors.csv")]
    out: PathBuf,
    /// Splits of each set, and synthetic sets
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u16).range(2..))]
    runs: u16,
    /// The most splits of adult, which is by far the largest
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u16).range(2..))]
    adult_runs: u16,
    /// Decides the splits and the synthetic data
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

type Results = (&'static str, Vec<Outcome>);

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let sets = UCI.iter().map(|source| source.read(&args.folder)).collect::<Result<Vec<_>, _>>()?;
    let mut results = Vec::new();
    for (source, data) in UCI.iter().zip(&sets) {
        let runs = if source.name == "adult" { args.adult_runs.min(args.runs) } else { args.runs };
        results.push(timed(source.name, args.seed, |seed| run(data, runs.into(), seed))?);
    }
    write_errors(&args.out, &results)?;
    results.push(timed("synthetic", args.seed, |seed| run_synthetic(args.runs.into(), seed))?);
    writeln!(io::stdout(), "{}", mean_errors(&results).render(Format::Markdown))?;

    let layout = Layout { test_fraction: Some(TEST_FRACTION), ..Layout::default() };
    let reading = regretless_scores::read(&[args.out], &ReadOptions::default(), &layout)?;
    let selection = regretless_select::select(&reading.scores, &Default::default())?;
    Ok(Report::new(&selection).write(Format::Text, &mut io::stdout())?)
}

fn timed(
    name: &'static str,
    seed: u64,
    job: impl FnOnce(Seed) -> Result<Vec<Outcome>, regretless_linear::Error>,
) -> anyhow::Result<Results> {
    let start = Instant::now();
    let outcomes = job(Seed::new(seed).named(name))?;
    let stalled = outcomes.iter().filter(|outcome| !outcome.converged).count();
    eprintln!(
        "{name}: {:.1?}; results with a fit short of its tolerance: {stalled}",
        start.elapsed()
    );
    Ok((name, outcomes))
}

fn write_errors(path: &Path, results: &[Results]) -> Result<(), regretless_table::Error> {
    write_atomically(path, |out| {
        let mut csv = CsvWriter::new(out);
        csv.text("method").text("task").text("run").text("error").end_row()?;
        for (task, outcomes) in results {
            for outcome in outcomes.iter().filter(|outcome| outcome.method != Method::Majority) {
                csv.text(&outcome.method.name()).text(task).integer(outcome.run as u64);
                csv.number(outcome.error).end_row()?;
            }
        }
        csv.finish().map(drop)
    })
}

/// The mean error in percent, with a row for each method and a column for each set.
fn mean_errors(results: &[Results]) -> Grid {
    let names = Method::ALL.map(|method| Cell::text(method.name()));
    results.iter().fold(
        Grid::default().column("method", "error, %", names),
        |grid, (task, outcomes)| {
            let mean = |method| {
                let own = outcomes.iter().filter(|outcome| outcome.method == method);
                let total: f64 = own.clone().map(|outcome| outcome.error).sum();
                Cell::number(100.0 * total / own.count() as f64, |percent| format!("{percent:.2}"))
            };
            grid.column(*task, *task, Method::ALL.map(mean))
        },
    )
}
