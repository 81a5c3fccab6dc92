//! The flags that say what to fit, which `evaluate` and `fit` share.

use regretless_metrics::Metric;
use regretless_study::{ClassWeight, Settings};

use crate::flags::one_of;

/// What the cohort's columns are for, and how the methods are fitted.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "The cohort and the methods", about = None, long_about = None)]
pub(crate) struct StudyFlags {
    /// The outcome columns; every column without another role is a feature
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    targets: Vec<String>,
    /// The label values that count as positive, if they are not 1, yes, true, + or positive
    #[arg(long, value_name = "VALUE,...", value_delimiter = ',', allow_negative_numbers = true)]
    positive: Vec<String>,
    /// Columns that are no features
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns to keep though they look like an id or a leak
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    trust: Vec<String>,
    /// Keep rows with one value of this column, such as a patient's, together in every split
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// The candidates; aggregators combine the base models named, or all nine [default: the standard 24]
    #[arg(long, value_name = "A,B:key=value", value_delimiter = ',')]
    methods: Vec<String>,
    /// auroc, average_precision, log_loss, brier, balanced_accuracy, or sensitivity@0.9 (at that specificity)
    #[arg(long, value_name = "NAME", default_value_t = Metric::default())]
    metric: Metric,
    /// Whether both classes weigh the same in every fit
    #[arg(long, value_name = "HOW", default_value_t = ClassWeight::default(), ignore_case = true, value_parser = one_of::<ClassWeight>(["none", "balanced"]))]
    class_weight: ClassWeight,
    /// Folds within each training part, for fitting the aggregators
    #[arg(long, value_name = "K", default_value_t = Settings::default().inner_folds)]
    inner_folds: usize,
    /// The root of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl StudyFlags {
    /// These settings, with the standard protocol.
    pub fn settings(&self) -> Settings {
        let flags = self.clone();
        Settings {
            targets: flags.targets,
            positive: flags.positive,
            ignore: flags.ignore,
            trust: flags.trust,
            group: flags.group,
            methods: flags.methods,
            metric: flags.metric,
            class_weight: flags.class_weight,
            inner_folds: flags.inner_folds,
            seed: flags.seed,
            ..Settings::default()
        }
    }
}
