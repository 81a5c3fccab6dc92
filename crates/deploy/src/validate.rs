//! A saved model on a later or an outside cohort.

use regretless_table::figures::count;
use regretless_table::{Table, listed, quoted};
use serde::{Deserialize, Serialize};

use crate::performance::{DEFAULT_ALPHA, Sample};
use crate::shift::Shift;
use crate::training::Training;
use crate::{Classifier, Error, Measure, Model, Performance, Target};

const SCORES: [Measure; 4] =
    [Measure::Auroc, Measure::AveragePrecision, Measure::LogLoss, Measure::Brier];

/// How to measure. The fields are named as the flags.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ValidateOptions {
    /// The column whose equal values mark one patient's rows; by default the one that the model was fitted with.
    pub group: Option<String>,
    /// The chance that an interval may miss.
    pub alpha: f64,
}

impl Default for ValidateOptions {
    fn default() -> Self {
        Self { group: None, alpha: DEFAULT_ALPHA }
    }
}

/// How a model did on a labelled cohort.
#[derive(Clone, Debug, Serialize)]
pub struct Validation {
    /// The model's method.
    pub method: String,
    /// The cohort's rows, labelled or not.
    pub rows: usize,
    /// The column whose groups were taken as the independent units.
    pub group: Option<String>,
    /// The chance that an interval may miss.
    pub alpha: f64,
    /// Each target that has labels here.
    pub targets: Vec<Performance>,
    /// What speaks against the model, or against this cohort as a test of it.
    pub warnings: Vec<String>,
}

impl Model {
    /// Measures the model on labelled rows.
    pub fn validate(&self, cohort: &Table, options: &ValidateOptions) -> Result<Validation, Error> {
        let alpha = options.alpha;
        if !(1e-6..=0.5).contains(&alpha) {
            return Err(Error::at(
                "--alpha",
                format!("{alpha} is out of range. Give a number from 0.000001 to 0.5"),
            ));
        }
        self.check_columns(cohort)?;
        let (method, group) = ("the minimax model".into(), options.group.clone());
        let mut validation = Validation {
            method,
            rows: cohort.rows(),
            group,
            alpha,
            targets: Vec::new(),
            warnings: Vec::new(),
        };
        validation.warnings.extend(self.overlap(cohort)?);
        validation.choose_group(self.training().group.as_deref(), cohort);
        match self {
            Self::Classifier(classifier) => validation.measure_classifier(classifier, cohort)?,
            Self::Minimax(minimax) => validation.measure_minimax(&minimax.model, cohort)?,
        }
        let mut shift = Shift::new(self);
        shift.add(cohort)?;
        validation.warnings.extend(validation.targets.iter().flat_map(Performance::warnings));
        validation.warnings.extend(shift.warnings());
        Ok(validation)
    }

    fn overlap(&self, cohort: &Table) -> Result<Option<String>, Error> {
        let Training { rows, fingerprints, .. } = self.training();
        Ok(fingerprints.overlap(*rows, self.encoders()[0], cohort)?.map(|shared| {
            let part =
                if shared >= *rows { "all".into() } else { format!("about {} of", count(shared)) };
            format!(
                "This is no validation: the cohort includes {part} the {} rows that the model was \
                 fitted to, so the measures flatter it. Use other patients.",
                count(*rows)
            )
        }))
    }
}

impl Validation {
    fn measure_classifier(&mut self, classifier: &Classifier, cohort: &Table) -> Result<(), Error> {
        let targets = &classifier.targets;
        self.method = classifier.method.clone();
        let has_labels = |target: &Target| {
            cohort.column(&target.column).is_ok_and(|column| !column.is_all_missing())
        };
        if !targets.iter().any(has_labels) {
            return Err(no_labels(
                cohort,
                targets.iter().map(|target| target.column.as_str()).collect(),
            ));
        }
        for (target, all) in targets.iter().zip(classifier.probabilities(cohort)?) {
            if !has_labels(target) {
                self.warnings
                    .push(format!("{}: the cohort has no labels for it.", quoted(&target.name)));
                continue;
            }
            let sample = Sample::new(
                cohort,
                &target.read_labels(cohort)?,
                self.group.as_deref(),
                self.alpha,
            )?;
            let probabilities: Vec<f64> = sample.rows.iter().map(|&row| all[row]).collect();
            let mut performance = Performance::new(&target.name, &sample);
            performance.add_scores(&sample, &probabilities, &SCORES);
            performance.add_calibration(&sample, &probabilities);
            performance.add_threshold(&sample, &probabilities, target.threshold);
            self.targets.push(performance);
        }
        Ok(())
    }

    fn choose_group(&mut self, in_training: Option<&str>, cohort: &Table) {
        match in_training.filter(|_| self.group.is_none()) {
            Some(name) if cohort.find(name).is_some() => self.group = Some(name.into()),
            Some(name) => self.warnings.push(format!(
                "The model was fitted with the groups in {}, which this cohort lacks, so each row counts as a \
                 patient. If some share one, name their column in --group.",
                quoted(name)
            )),
            None => {}
        }
    }

    fn measure_minimax(
        &mut self,
        model: &regretless_study::minimax::Model,
        cohort: &Table,
    ) -> Result<(), Error> {
        let losses = model.losses(cohort)?;
        let is_wrong: Vec<_> = losses.iter().map(|loss| loss.map(|loss| loss > 0.0)).collect();
        let sample = Sample::new(cohort, &is_wrong, self.group.as_deref(), self.alpha)?;
        let rows = sample.rows.len();
        if rows == 0 {
            return Err(no_labels(cohort, vec![&model.target]));
        }
        let measure = if model.is_numeric() {
            let shares = losses.iter().flatten().map(|loss| loss / rows as f64);
            let mean: f64 = shares.clone().sum();
            let noise = sample.noise(shares.map(|share| share - mean / rows as f64).enumerate());
            (Measure::MeanSquaredError, mean.is_finite().then(|| sample.positive(mean, noise)))
        } else {
            (Measure::ErrorRate, sample.proportion(|_| true, |at| sample.labels[at]))
        };
        let name = model.target.clone();
        self.targets.push(Performance {
            name,
            rows,
            measures: [measure].into(),
            ..Performance::default()
        });
        Ok(())
    }
}

fn no_labels(cohort: &Table, mut columns: Vec<&str>) -> Error {
    columns.dedup();
    let problem = format!(
        "it has no labels in {}. Add them, or use predict for unlabelled rows",
        listed(columns)
    );
    Error::at(cohort.source(), problem)
}
