//! `regretless merge`

use std::path::PathBuf;

use regretless_study::{Merged, RunFolder};

use crate::flags::DecisionFlags;
use crate::results;

/// Join the shards of an evaluation, and pick a method
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretless merge shard-* --out run
  regretless merge run --weights prevalence --out reweighted

The cohort is not read again. With no flag about the decision, those that the shards were given apply;
any such flag replaces them all.")]
pub(crate) struct Args {
    /// The folders that evaluate --shard wrote
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    decision: Option<DecisionFlags>,
    #[command(flatten)]
    output: results::OutputFlags,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let Merged { outline, units, options } = Merged::read(&args.shards)?;
    let options = args.decision.map_or(options, |flags| flags.options());
    let folder = RunFolder::open(&args.out, &outline, &options, None)?;
    results::tell(outline.notes());
    units.iter().try_for_each(|unit| folder.save_unit(unit))?;
    results::deliver(&outline.conclude(units, &options)?, &outline, &folder, &args.output)
}
