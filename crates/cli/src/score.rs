//! `regretless score`

use std::path::PathBuf;

use regretless_study::{Imported, RunFolder, ScoreSettings};

use crate::flags::{ColumnFlags, DecisionFlags, InputFlags, ScoringFlags};
use crate::results;

/// Pick among out-of-fold predictions that any tool made
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretless score predictions.csv --out scored
  regretless score run/predictions.csv --metric brier --out run-brier

The columns are task, repeat (optional), fold, row and label, then one of probabilities per method.
A row of the cohort has the same number everywhere. The simple aggregators of the methods are added.")]
pub(crate) struct Args {
    /// A table of held-out probabilities; - reads standard input
    predictions: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Weigh a task's folds by their size, as evaluate --tasks-by does [default: only if a fold lacks a class]
    #[arg(long)]
    pooled: bool,
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    scoring: ScoringFlags,
    #[command(flatten)]
    decision: DecisionFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: results::OutputFlags,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let Args { predictions, out, pooled, decision, input, output, .. } = args;
    let ColumnFlags { positive, ignore, trust, group } = args.columns;
    let ScoringFlags { metric, seed } = args.scoring;
    output.spare(&predictions)?;
    let settings = ScoreSettings { metric, positive, ignore, trust, group, pooled, seed };
    let Imported { outline, units } =
        Imported::new(&regretless_table::read(&predictions, &input.options())?, &settings)?;
    let options = decision.options();
    let results = outline.conclude(units, &options)?;
    let folder = RunFolder::open(&out, &outline, &options, None)?;
    results::tell(outline.notes());
    results::deliver(&results, &outline, &folder, &output)
}
