//! What a classifier remembers of its training cohort as a whole.

use std::collections::BTreeSet;

use regretless_kernels::{Matrix, Scaler};
use regretless_study::{Encoder, Part, Settings};
use regretless_table::Table;
use serde::{Deserialize, Serialize};

use crate::Error;

/// With fewer different rows, another cohort could have the same fingerprint by chance.
const FEWEST_DISTINCT_ROWS: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Training {
    /// The table's rows, labelled or not.
    pub rows: usize,
    /// The column that told the patients apart.
    pub group: Option<String>,
    /// One hash of all the encoded rows, in any order.
    pub fingerprint: Option<String>,
    pub columns: Vec<Moments>,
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
}

impl Training {
    pub fn new(table: &Table, settings: &Settings, parts: &[Part]) -> Result<Self, Error> {
        let mut seen = BTreeSet::new();
        let rules = parts.iter().flat_map(|part| &part.encoder.numbers);
        let columns = rules.filter(|rule| seen.insert(&rule.name));
        Ok(Self {
            rows: table.rows(),
            group: settings.group.clone(),
            fingerprint: fingerprint(&parts[0].encoder, table, table.rows())?,
            columns: columns
                .map(|rule| Moments::of(table, &rule.name))
                .collect::<Result<_, _>>()?,
            settings: serde_json::json!(settings),
        })
    }

    /// Whether the table is the training cohort, perhaps in another order or with more rows below.
    pub fn is_start_of(&self, table: &Table, parts: &[Part]) -> Result<bool, Error> {
        Ok(self.fingerprint.is_some()
            && table.rows() >= self.rows
            && fingerprint(&parts[0].encoder, table, self.rows)? == self.fingerprint)
    }
}

impl Moments {
    fn of(table: &Table, name: &str) -> Result<Self, Error> {
        let mut values = table.column(name)?.numbers()?.to_vec();
        values.retain(|value| !value.is_nan());
        let count = values.len();
        let scaler = Scaler::fit(&Matrix::from_vec(count, 1, values));
        let (mean, deviation) = (scaler.mean[0] / scaler.prescale[0], scaler.deviation(0));
        Ok(Self { name: name.into(), count, mean, deviation: deviation.min(f64::MAX) })
    }
}

fn fingerprint(encoder: &Encoder, table: &Table, rows: usize) -> Result<Option<String>, Error> {
    let hash = |row: &[f64]| {
        let bytes: Vec<[u8; 8]> = row.iter().map(|value| value.to_le_bytes()).collect();
        *blake3::hash(bytes.as_flattened()).as_bytes()
    };
    let mut hashes: Vec<_> =
        encoder.encode_table(table)?.iter_rows().take(rows).map(hash).collect();
    hashes.sort_unstable();
    let is_telling = hashes.chunk_by(|a, b| a == b).count() >= FEWEST_DISTINCT_ROWS;
    Ok(is_telling.then(|| blake3::hash(hashes.as_flattened()).to_string()))
}
