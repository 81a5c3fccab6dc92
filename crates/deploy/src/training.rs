//! What a model remembers of its training cohort as a whole.

use std::collections::{BTreeMap, BTreeSet};

use regretless_kernels::{Matrix, Scaler};
use regretless_study::{Encoder, NumberRule};
use regretless_table::Table;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::overlap::Fingerprints;

/// A value within this many standard deviations of the mean is never far out.
const LEAST_REACH: f64 = 10.0;
/// A value is wild if it is this many times as far from the mean as a limit…
const WILD_FACTOR: f64 = 3.0;
/// …or is negative, unlike any training value, and this many standard deviations below the mean.
const WILD_NEGATIVE: f64 = 5.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Training {
    /// The table's rows, labelled or not.
    pub rows: usize,
    /// The column that told the patients apart.
    pub group: Option<String>,
    /// Of the rows as the model's first encoder gives them.
    pub fingerprints: Fingerprints,
    pub numbers: Vec<Moments>,
    /// For each text column, the rows that have a value.
    pub texts: BTreeMap<String, usize>,
    /// For the record only, so that no later change to the settings can keep a file from opening.
    pub settings: serde_json::Value,
}

/// A numeric column, over the rows that have a value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Moments {
    pub name: String,
    pub count: usize,
    pub mean: f64,
    pub deviation: f64,
    /// A value outside these is likelier a code or another unit than a patient's.
    pub limits: [f64; 2],
    /// What was written beside the numbers, if anything.
    pub unit: Option<String>,
}

impl Training {
    pub fn new(
        table: &Table,
        encoders: &[&Encoder],
        group: Option<String>,
        settings: &impl Serialize,
    ) -> Result<Self, Error> {
        let mut seen = BTreeSet::new();
        let numbers = encoders.iter().flat_map(|encoder| &encoder.numbers);
        let numbers = numbers.filter(|rule| seen.insert(&rule.name));
        let texts = encoders.iter().flat_map(|encoder| &encoder.categories).map(|rule| {
            let filled = table.column(&rule.name)?.categories().counts().iter().sum();
            Ok((rule.name.clone(), filled))
        });
        Ok(Self {
            rows: table.rows(),
            group,
            fingerprints: Fingerprints::new(encoders[0], table)?,
            numbers: numbers
                .map(|rule| Moments::of(table, &rule.name))
                .collect::<Result<_, _>>()?,
            texts: texts.collect::<Result<_, Error>>()?,
            settings: serde_json::json!(settings),
        })
    }

    /// For complete numeric rows that are no longer at hand, and so have no fingerprints.
    pub fn of_summaries(rows: usize, encoder: &Encoder, columns: &[[f64; 4]]) -> Self {
        let moments = |(rule, &[mean, deviation, least, most]): (&NumberRule, &[f64; 4])| Moments {
            name: rule.name.clone(),
            count: rows,
            mean,
            deviation,
            limits: limits(mean, deviation, [least, most]),
            unit: None,
        };
        Self {
            rows,
            group: None,
            fingerprints: Fingerprints::default(),
            numbers: encoder.numbers.iter().zip(columns).map(moments).collect(),
            texts: BTreeMap::new(),
            settings: serde_json::Value::Null,
        }
    }

    pub fn check(&self) -> Result<(), String> {
        match self.numbers.iter().all(|column| column.deviation >= 0.0) {
            true => Ok(()),
            false => Err("a standard deviation is negative".into()),
        }
    }
}

impl Moments {
    /// Whether a value is not only outside the limits, as a long tail's may be, but past belief.
    pub fn is_wild(&self, value: f64) -> bool {
        let Self { mean, deviation, limits: [low, high], .. } = *self;
        let was_never_negative = low > -4.0 * deviation;
        // Were its values free to be negative, so many so near to zero would have included some.
        let stops_at_zero = self.count >= 100 && mean < 1.5 * deviation;
        let floor = match was_never_negative {
            true if stops_at_zero => low.min(0.0),
            true => low.min(0.0).min(mean - WILD_NEGATIVE * deviation),
            false => mean - WILD_FACTOR * (mean - low),
        };
        deviation > 0.0 && (value < floor || value > mean + WILD_FACTOR * (high - mean))
    }

    fn of(table: &Table, name: &str) -> Result<Self, Error> {
        let column = table.column(name)?;
        let mut values = column.numbers()?.to_vec();
        values.retain(|value| !value.is_nan());
        let (count, all) = (values.len(), values.iter().copied());
        let extremes = [all.clone().fold(f64::MAX, f64::min), all.fold(f64::MIN, f64::max)];
        let scaler = Scaler::fit(&Matrix::from_vec(count, 1, values));
        let mean = scaler.mean[0] / scaler.prescale[0];
        let deviation = scaler.deviation(0).min(f64::MAX);
        let limits = limits(mean, deviation, extremes);
        let unit = column.unit().map(|(_, unit)| unit.into());
        Ok(Self { name: name.into(), count, mean, deviation, limits, unit })
    }
}

/// Twice as far out as any training row, so that flags and long tails pass. The limits are rounded, and
/// so give no patient's value away.
fn limits(mean: f64, deviation: f64, [least, most]: [f64; 2]) -> [f64; 2] {
    let reach = |gap: f64| (2.0 * (gap / deviation).ceil()).max(LEAST_REACH) * deviation;
    // A smaller unit puts a positive quantity near zero, which is only a few deviations away.
    let floor = match least {
        _ if least > deviation / 2.0 => (least / 8.0).log2().floor().exp2(),
        0.0.. => 0.0,
        _ => f64::MIN,
    };
    let (low, high) = (mean - reach(mean - least), mean + reach(most - mean));
    [low.max(floor).max(f64::MIN), high.min(f64::MAX)]
}
