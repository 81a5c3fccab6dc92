//! `regretless score`

use std::path::PathBuf;

use regretless_metrics::Metric;
use regretless_study::{Imported, RunFolder, ScoreSettings};

use crate::flags::{DecisionFlags, InputFlags};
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
    /// auroc, average_precision, log_loss, brier, balanced_accuracy, or sensitivity@0.9 (at that specificity)
    #[arg(long, value_name = "NAME", default_value_t = Metric::default())]
    metric: Metric,
    /// The label values that count as positive, if they are not 1, yes, true, + or positive
    #[arg(long, value_name = "VALUE,...", value_delimiter = ',', allow_negative_numbers = true)]
    positive: Vec<String>,
    /// Columns that are no methods
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Resample rows with one value of this column, such as a patient's, together
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Weigh a task's folds by their size, as evaluate --tasks-by does [default: only if a fold lacks a class]
    #[arg(long)]
    pooled: bool,
    /// The root of the resampling
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    decision: DecisionFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: results::OutputFlags,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let Args {
        predictions,
        out,
        metric,
        positive,
        ignore,
        group,
        pooled,
        seed,
        decision,
        input,
        output,
    } = args;
    output.spare(&predictions)?;
    let settings = ScoreSettings { metric, positive, ignore, group, pooled, seed };
    let Imported { outline, units } =
        Imported::new(&regretless_table::read(&predictions, &input.options())?, &settings)?;
    let options = decision.options();
    let results = outline.conclude(units, &options)?;
    let folder = RunFolder::open(&out, &outline, &options, None)?;
    results::tell(outline.notes());
    results::deliver(&results, &outline, &folder, &output)
}
