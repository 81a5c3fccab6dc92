//! `regretless evaluate`

use std::path::PathBuf;

use regretless_study::{Plan, Resumed, RunFolder, Settings, Shard};

use crate::flags::{DecisionFlags, InputFlags};
use crate::study_flags::StudyFlags;
use crate::{output, progress, results};

/// Cross-validate many methods on a cohort, and pick the one with the least worst-case regret
#[derive(clap::Args)]
#[command(override_usage = "regretless evaluate <COHORT> --targets <A,B> --out <DIR> [OPTIONS]")]
#[command(after_help = "\
Examples:
  regretless evaluate cohort.csv --targets relapse,death --out run
  regretless evaluate visits.xlsx --targets sepsis --group patient_id --tasks-by hospital --out run
  regretless evaluate cohort.csv --targets 'out_*' --methods LogReg:C=0.1,RF_100,GBM_50,TrimmedMean --out run
  regretless evaluate cohort.csv --targets relapse,death --shard 2/8 --out shard-2

Lists of columns take names, ranges (first:last) and patterns (lab_*). The same command resumes a stopped run.")]
pub(crate) struct Args {
    /// A table with a row per patient or visit; - reads standard input
    cohort: PathBuf,
    /// The folder for the results and the checkpoints
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    protocol: ProtocolFlags,
    #[command(flatten)]
    decision: DecisionFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: results::OutputFlags,
}

/// How the methods are compared.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The protocol", about = None, long_about = None)]
struct ProtocolFlags {
    /// Outer folds
    #[arg(long, value_name = "K", default_value_t = Settings::default().folds, conflicts_with_all = ["fold_column", "hold_out_tasks"])]
    folds: usize,
    /// Repeats of the cross-validation [default: 10, or 1 with fixed folds]
    #[arg(long, value_name = "N")]
    repeats: Option<usize>,
    /// Take each row's outer fold from this column
    #[arg(long, value_name = "COLUMN")]
    fold_column: Option<String>,
    /// Score each outcome within each site or subgroup of this column, as a task of its own
    #[arg(long, value_name = "COLUMN")]
    tasks_by: Option<String>,
    /// Predict each site with models trained on the other sites only
    #[arg(long)]
    hold_out_tasks: bool,
    /// Split each aggregator's regret into a structural part and an estimation part
    #[arg(long)]
    decompose: bool,
    /// Do only the I-th of N shares of the work, for merge to join; I counts from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Args {
    fn settings(&self) -> Settings {
        let flags = self.protocol.clone();
        Settings {
            folds: flags.folds,
            repeats: flags.repeats,
            fold_column: flags.fold_column,
            tasks_by: flags.tasks_by,
            hold_out_tasks: flags.hold_out_tasks,
            decompose: flags.decompose,
            ..self.study.settings()
        }
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    args.output.spare(&args.cohort)?;
    let plan =
        Plan::new(&regretless_table::read(&args.cohort, &args.input.options())?, &args.settings())?;
    let (outline, options, shard) = (plan.outline(), args.decision.options(), args.protocol.shard);
    let folder = RunFolder::open(&args.out, outline, &options, shard)?;
    results::tell(outline.notes());

    let Resumed { finished: mut units, remaining, outdated } = folder.resume()?;
    let resumed = format!("Resuming: {} of {} work units are done.", units.len(), outline.units());
    output::notes((!units.is_empty()).then_some(resumed));
    output::notes((outdated > 0).then(|| {
        let units = regretless_table::counted(outdated, "work unit");
        format!("Set aside {units} from another release of regretless, whose learners may differ.")
    }));
    units.extend(progress::watch(|watch| {
        plan.run_units(&remaining, watch, &|unit| folder.save_unit(unit))
    })?);
    match shard {
        Some(shard) if units.len() < outline.units() => {
            output::notes([format!(
                "Shard {shard} is done. When all are, join them with regretless merge."
            )]);
            Ok(())
        }
        _ => results::deliver(&outline.conclude(units, &options)?, outline, &folder, &args.output),
    }
}
