//! `regretless predict`

use std::io::{self, Seek, Write};
use std::path::PathBuf;

use anyhow::Context;
use regretless_deploy::{Model, PredictOptions};
use regretless_report::{Format, render_predictions};
use regretless_table::{batches, write_atomically};

use crate::flags::{InputFlags, one_of};
use crate::output;

/// The most output that waits in memory. More waits in a temporary file.
const HELD_BYTES: usize = 8 << 20;

/// Apply a saved model to new rows
///
/// The output has a row for each input row, and a column of probabilities named after each target. Columns
/// are found by name, in any order; others are passed over. If any row is refused, nothing is written.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretless predict model.rgl new-patients.csv --id patient_id
  regretless predict model.rgl registry.parquet --out risks.csv
  regretless predict minimax.rgl rows.csv --randomised --seed 7")]
pub(crate) struct Args {
    /// A file written by fit or minimax
    model: PathBuf,
    /// A table with the model's features; - reads standard input
    rows: PathBuf,
    /// Columns to copy to the output, such as the patient's id
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    id: Vec<String>,
    /// Columns whose values are right, however far they lie from the training rows
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    trust: Vec<String>,
    /// For a minimax model: draw each class by the randomised rule [default: the top score]
    #[arg(long, alias = "randomized")]
    randomised: bool,
    /// The seed of those draws
    #[arg(long, value_name = "N", default_value_t = 0, requires = "randomised")]
    seed: u64,
    /// Write to this file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The form of the result; only csv takes any number of rows in bounded memory
    #[arg(long, default_value = "csv", ignore_case = true, value_parser = one_of::<Format>(Format::ALL.map(Format::name)))]
    format: Format,
    #[command(flatten)]
    input: InputFlags,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    if let Some(out) = &args.out {
        output::refuse_to_overwrite(out, &[&args.model, &args.rows], "--out")?;
    }
    let Args { id, trust, randomised, seed, .. } = args;
    let options = PredictOptions { id, trust, randomised, seed };
    let mut held = tempfile::spooled_tempfile(HELD_BYTES);
    let warnings = if args.format == Format::Csv {
        // For a few rows, these two are most of the work.
        let (model, rows) =
            rayon::join(|| Model::load(&args.model), || batches(&args.rows, &args.input.options()));
        model?.predict_to_csv(rows?, &options, &mut held)?
    } else {
        let model = Model::load(&args.model)?;
        let (predictions, warnings) = model.predict(&args.input.read(&args.rows)?, &options)?;
        let text = render_predictions(&predictions, args.format);
        held.write_all(text.as_bytes()).context("cannot write the predictions")?;
        warnings
    };
    output::warnings(&warnings);
    let deliver =
        |out: &mut dyn Write| held.rewind().and_then(|()| io::copy(&mut held, out).map(drop));
    match &args.out {
        Some(path) => Ok(write_atomically(path, deliver)?),
        None => output::print(deliver),
    }
}
