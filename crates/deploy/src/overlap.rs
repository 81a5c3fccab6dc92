//! Recognising training rows in another cohort, without keeping them.

use std::collections::BTreeSet;

use regretless_error::Error;
use regretless_study::Encoder;
use regretless_table::Table;
use serde::{Deserialize, Serialize};

/// With fewer different rows, another cohort could have the same fingerprint by chance.
const FEWEST_DISTINCT_ROWS: usize = 20;
/// Enough to find a twentieth of the training rows, and too few to list a large cohort.
const SKETCHED_ROWS: usize = 128;

/// Hashes of the encoded training rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fingerprints {
    /// One hash of all the rows, in any order.
    whole: Option<String>,
    /// The least hashes of the rows that occur once, which are a random sample of those rows.
    sketch: Vec<u64>,
    /// How many different rows occur once.
    singles: usize,
    /// How many occur twice.
    doubles: usize,
}

impl Fingerprints {
    pub fn new(encoder: &Encoder, table: &Table) -> Result<Self, Error> {
        let mut hashes = row_hashes(encoder, table)?;
        hashes.sort_unstable();
        let occurring =
            |times| hashes.chunk_by(|a, b| a == b).filter(move |same| same.len() == times);
        Ok(Self {
            sketch: occurring(1).take(SKETCHED_ROWS).map(|same| same[0]).collect(),
            singles: occurring(1).count(),
            doubles: occurring(2).count(),
            whole: whole(hashes),
        })
    }

    /// About how many of the `training_rows` are in `table`, if it has more than chance would give it.
    pub fn overlap(
        &self,
        training_rows: usize,
        encoder: &Encoder,
        table: &Table,
    ) -> Result<Option<usize>, Error> {
        let hashes = row_hashes(encoder, table)?;
        // This also works where the features are too coarse for any one row to be telling.
        let start = hashes.get(..training_rows).and_then(|start| whole(start.to_vec()));
        if start.is_some() && start == self.whole {
            return Ok(Some(training_rows));
        }
        let present: BTreeSet<u64> = hashes.iter().copied().collect();
        let found = self.sketch.iter().filter(|hash| present.contains(hash)).count() as f64;
        // Good and Turing: a new patient repeats a row that was seen once with probability
        // 2 · doubles / rows. Half a double is added, since none seen does not mean none possible.
        let repeats = (2.0 * self.doubles as f64 + 1.0) / training_rows as f64;
        let sampled = self.sketch.len() as f64 / self.singles as f64;
        let by_chance = hashes.len() as f64 * repeats * sampled;
        let is_sure = found > 2.0 + by_chance + 4.0 * by_chance.sqrt();
        Ok(is_sure.then(|| ((found / sampled).round() as usize).min(hashes.len())))
    }
}

/// In single precision, so that a row which lost its last digits in a spreadsheet is still itself.
fn row_hashes(encoder: &Encoder, table: &Table) -> Result<Vec<u64>, Error> {
    let hash = |row: &[f64]| {
        let bytes: Vec<[u8; 4]> = row.iter().map(|&value| (value as f32).to_le_bytes()).collect();
        let hash = blake3::hash(bytes.as_flattened());
        // Six bytes are exact in any reader of JSON.
        hash.as_bytes()[..6].iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    let frame = encoder.frame_of_table(table)?;
    let pieces =
        frame.pieces().map(|piece| Vec::from_iter(piece.into_dense().iter_rows().map(hash)));
    Ok(pieces.flatten().collect())
}

fn whole(mut hashes: Vec<u64>) -> Option<String> {
    hashes.sort_unstable();
    let is_telling = hashes.chunk_by(|a, b| a == b).count() >= FEWEST_DISTINCT_ROWS;
    let bytes: Vec<[u8; 8]> = hashes.into_iter().map(u64::to_le_bytes).collect();
    is_telling.then(|| blake3::hash(bytes.as_flattened()).to_string())
}
