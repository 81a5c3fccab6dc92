//! The flags that say what to fit, which `evaluate` and `fit` share.

use regretless_study::{ClassWeight, Settings};

use super::flags::{ColumnFlags, ScoringFlags, one_of};

/// The groups of all these flags.
pub(crate) const GROUPS: [&str; 4] =
    ["OutcomeFlags", "FittingFlags", "ColumnFlags", "ScoringFlags"];

/// What the cohort's columns are for, and how the methods are fitted.
#[derive(clap::Args, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct StudyFlags {
    #[command(flatten)]
    outcomes: OutcomeFlags,
    #[command(flatten)]
    fitting: FittingFlags,
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    scoring: ScoringFlags,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The outcomes", about = None, long_about = None)]
struct OutcomeFlags {
    /// Yes-or-no outcomes, or a task for each class; every column without a role is a feature
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    targets: Vec<String>,
    /// Time-to-event outcomes; status=2@days names one cause, and the others compete
    #[arg(long, value_name = "EVENT@TIME,...", value_delimiter = ',')]
    survival: Vec<String>,
    /// The times by which risks are wanted, in the time column's unit; EVENT=T for one outcome
    #[arg(long, value_name = "T,...", value_delimiter = ',', allow_negative_numbers = true)]
    horizon: Vec<String>,
    /// The values that mean that no event was seen, unless they are 0 or no
    #[arg(
        long,
        value_name = "EVENT=VALUE,...",
        value_delimiter = ',',
        allow_negative_numbers = true
    )]
    censored: Vec<String>,
    /// Events in columns of their own, such as death, that rule out the other outcomes' events
    #[arg(long, value_name = "EVENT@TIME,...", value_delimiter = ',')]
    competing: Vec<String>,
    /// Estimate censoring within each value of this column [default: the sites]
    #[arg(long, value_name = "COLUMN")]
    censoring_by: Option<String>,
    /// Outcomes that are numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    numeric: Vec<String>,
    /// Outcomes that are ordered levels, such as grades
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ordinal: Vec<String>,
    /// The order of levels that are words: stage=mild/moderate/severe
    #[arg(long, value_name = "A=LOW/HIGH,...", value_delimiter = ',')]
    levels: Vec<String>,
    /// Outcomes that are one of several classes, each as one task
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    classes: Vec<String>,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The methods", about = None, long_about = None)]
struct FittingFlags {
    /// The candidates, or the menus classic and modern; aggregators combine the base models named, or their menu's [default: both menus; modern on a large cohort]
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
        let OutcomeFlags {
            targets,
            survival,
            horizon,
            censored,
            competing,
            censoring_by,
            numeric,
            ordinal,
            levels,
            classes,
        } = self.outcomes.clone();
        let FittingFlags { methods, class_weight, inner_folds } = self.fitting.clone();
        let ColumnFlags { positive, ignore, trust, group } = self.columns.clone();
        let ScoringFlags { metric, seed } = self.scoring;
        let columns = Settings {
            targets,
            survival,
            horizon,
            censored,
            competing,
            censoring_by,
            numeric,
            ordinal,
            levels,
            classes,
            positive,
            ignore,
            trust,
            group,
            ..Settings::default()
        };
        Settings { methods, metric, class_weight, inner_folds, seed, ..columns }
    }
}
