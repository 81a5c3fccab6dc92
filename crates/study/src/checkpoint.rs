//! A work unit's result as bytes, for a checkpoint file or for another process.
//!
//! The layout is one line of JSON, then little-endian doubles (for each task and each method that did not
//! fail: its threshold or NaN, then its probabilities), then the BLAKE3 hash of all that.

use regretless_metrics::{Block, Prediction};
use serde::{Deserialize, Serialize};

use crate::unit::TaskResult;
use crate::{Outline, UnitResult};

const FORMAT: u32 = 1;

/// Why some bytes are no result of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadCheckpoint {
    /// They were cut or altered.
    #[error("the checkpoint is damaged")]
    Damaged,
    /// They are whole, but come from other data or settings.
    #[error("the checkpoint belongs to another run")]
    Foreign,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    run: String,
    /// Empty in the earliest checkpoints.
    #[serde(default)]
    release: String,
    unit: usize,
    seconds: Vec<(String, f64)>,
    tasks: Vec<TaskHeader>,
}

#[derive(Serialize, Deserialize)]
struct TaskHeader {
    task: usize,
    rows: Vec<u32>,
    /// A `0` or a `1` for each row.
    labels: String,
    /// The methods without predictions, and why.
    failures: Vec<(usize, String)>,
    limits: Vec<Option<f64>>,
}

impl UnitResult {
    /// The bytes that [`from_bytes`](Self::from_bytes) reads back exactly, for this run only.
    pub fn to_bytes(&self, run: &Outline) -> Vec<u8> {
        let tasks = self.tasks.iter().map(TaskHeader::new).collect();
        let header = Header {
            format: FORMAT,
            run: run.id.clone(),
            release: self.release.clone(),
            unit: self.unit,
            seconds: self.seconds.clone(),
            tasks,
        };
        let mut bytes = serde_json::to_vec(&header).expect("plain data has a JSON form");
        bytes.push(b'\n');
        for prediction in self.tasks.iter().flat_map(|task| &task.block.predictions).flatten() {
            bytes.extend(prediction.threshold.unwrap_or(f64::NAN).to_le_bytes());
            bytes.extend(
                prediction.probabilities.iter().flat_map(|probability| probability.to_le_bytes()),
            );
        }
        let hash = blake3::hash(&bytes);
        bytes.extend(hash.as_bytes());
        bytes
    }

    /// Reads a result of this run, checking its hash and every index and length in it.
    pub fn from_bytes(bytes: &[u8], run: &Outline) -> Result<Self, BadCheckpoint> {
        let (header, numbers) = split(bytes).ok_or(BadCheckpoint::Damaged)?;
        if header.run != run.id {
            return Err(BadCheckpoint::Foreign);
        }
        let mut numbers = numbers.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
        let tasks =
            header.tasks.into_iter().map(|task| task.into_result(run, header.unit, &mut numbers));
        let tasks = tasks
            .collect::<Option<_>>()
            .filter(|_| header.unit < run.units() && numbers.next().is_none());
        Ok(Self {
            unit: header.unit,
            release: header.release,
            tasks: tasks.ok_or(BadCheckpoint::Damaged)?,
            seconds: header.seconds,
        })
    }
}

fn split(bytes: &[u8]) -> Option<(Header, &[u8])> {
    let (body, _) = bytes.split_last_chunk().filter(|(body, hash)| blake3::hash(body) == **hash)?;
    let (line, numbers) = body.split_at(body.iter().position(|&byte| byte == b'\n')? + 1);
    let header: Header = serde_json::from_slice(line).ok()?;
    (header.format == FORMAT).then_some((header, numbers))
}

impl TaskHeader {
    fn new(TaskResult { block, reasons, limits }: &TaskResult) -> Self {
        let failed =
            (0..block.predictions.len()).filter(|&method| block.predictions[method].is_none());
        Self {
            task: block.task,
            rows: block.rows.clone(),
            labels: block.labels.iter().map(|&label| if label { '1' } else { '0' }).collect(),
            failures: failed.zip(reasons.iter().cloned()).collect(),
            limits: limits.clone(),
        }
    }

    fn into_result(
        self,
        run: &Outline,
        unit: usize,
        numbers: &mut impl Iterator<Item = f64>,
    ) -> Option<TaskResult> {
        let Self { task, rows, labels, failures, limits } = self;
        let &(repeat, fold) = run.units.get(unit)?;
        let row_limit = run.groups.as_ref().map_or(regretless_table::limits::ROWS, Vec::len);
        if task >= run.tasks.len()
            || labels.len() != rows.len()
            || rows.iter().any(|&row| row as usize >= row_limit)
        {
            return None;
        }
        let mut read = |method: usize| {
            if failures.iter().any(|failure| failure.0 == method) {
                return Some(None);
            }
            let threshold = Some(numbers.next()?).filter(|threshold| !threshold.is_nan());
            let probabilities =
                rows.iter().map(|_| numbers.next().filter(|p| (0.0..=1.0).contains(p)));
            Some(Some(Prediction {
                probabilities: probabilities.collect::<Option<_>>()?,
                threshold,
            }))
        };
        let predictions = (0..run.methods.len()).map(&mut read).collect::<Option<_>>()?;
        let labels = labels.bytes().map(|label| label == b'1').collect();
        let block = Block { task, repeat, fold, rows, labels, predictions };
        Some(TaskResult {
            block,
            reasons: failures.into_iter().map(|failure| failure.1).collect(),
            limits,
        })
    }
}
