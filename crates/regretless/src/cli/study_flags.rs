//! The flags that say what to fit, which `evaluate` and `fit` share.

use regretless_study::{ClassWeight, Settings};

use super::flags::{ColumnFlags, ScoringFlags, one_of};

/// The groups of all these flags.
pub(crate) const GROUPS: [&str; 3] = ["FittingFlags", "ColumnFlags", "ScoringFlags"];

/// What the cohort's columns are for, and how the methods are fitted.
#[derive(clap::Args, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct StudyFlags {
    #[command(flatten)]
    fitting: FittingFlags,
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    scoring: ScoringFlags,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The methods", about = None, long_about = None)]
struct FittingFlags {
    /// The outcome columns; every column without another role is a feature
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "The columns")]
    targets: Vec<String>,
    /// The candidates; aggregators combine the base models named, or all nine [default: the standard 24]
    #[arg(long, value_name = "A,B:key=value", value_delimiter = ',')]
    methods: Vec<String>,
    /// Whether both classes weigh the same in every fit
    #[arg(long, value_name = "HOW", default_value_t = ClassWeight::default(), ignore_case = true, value_parser = one_of::<ClassWeight>(["none", "balanced"]))]
    class_weight: ClassWeight,
    /// Folds within each training part, for fitting the aggregators
    #[arg(long, value_name = "K", default_value_t = Settings::default().inner_folds)]
    inner_folds: usize,
}

impl StudyFlags {
    /// These settings, with the standard protocol.
    pub fn settings(&self) -> Settings {
        let FittingFlags { targets, methods, class_weight, inner_folds } = self.fitting.clone();
        let ColumnFlags { positive, ignore, trust, group } = self.columns.clone();
        let ScoringFlags { metric, seed } = self.scoring;
        let columns = Settings { targets, positive, ignore, trust, group, ..Settings::default() };
        Settings { methods, metric, class_weight, inner_folds, seed, ..columns }
    }
}
