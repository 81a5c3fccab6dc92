//! From a model's scores to its prediction.

use regretless_data::Kind;
use regretless_kernels::math::sigmoid;

use crate::arrays::{Reader, Stored, Writer};
use crate::error::LoadError;

/// The most classes or horizons that a stored model may have.
const MOST_OUTPUTS: usize = 10_000;

/// How a row's scores become its prediction.
#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    /// The score is the log odds.
    Logit,
    /// The score is a standardised number.
    Identity {
        /// The number at a score of 0.
        mean: f64,
        /// Its change for each unit of score.
        scale: f64,
    },
    /// The scores are the logarithms of this many classes' probabilities, up to a constant.
    Softmax(usize),
    /// The scores are the log odds of passing each cut between this many levels.
    Cuts(usize),
    /// The scores are this many risks.
    Risks(usize),
    /// The scores are this many classes' shares.
    Shares(usize),
    /// The scores are log hazard ratios: of the event, and of competing events if there are any.
    Hazards {
        /// The baseline hazard that each cause adds in each of some spans of time.
        increments: Vec<[f64; 2]>,
        /// For each horizon, how many spans lie before it.
        ends: Vec<usize>,
        /// The number of scores: 1 or 2.
        causes: usize,
    },
}

impl Link {
    /// The number of scores that it reads.
    pub fn scores(&self) -> usize {
        match *self {
            Self::Logit | Self::Identity { .. } => 1,
            Self::Softmax(count) | Self::Risks(count) | Self::Shares(count) => count,
            Self::Cuts(levels) => levels - 1,
            Self::Hazards { causes, .. } => causes,
        }
    }

    /// The number of values that it gives.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Cuts(levels) => *levels,
            Self::Hazards { ends, .. } => ends.len(),
            _ => self.scores(),
        }
    }

    /// The [outputs](Self::outputs) of row after row, given `score(row, index)`.
    pub fn predict(&self, rows: usize, score: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let (mut scores, mut all) = (vec![0.0; self.scores()], vec![0.0; rows * self.outputs()]);
        for (row, out) in all.chunks_mut(self.outputs()).enumerate() {
            scores.iter_mut().enumerate().for_each(|(index, slot)| *slot = score(row, index));
            self.apply(&mut scores, out);
        }
        all
    }

    fn apply(&self, scores: &mut [f64], out: &mut [f64]) {
        match self {
            Self::Logit => out[0] = sigmoid(scores[0]),
            Self::Identity { mean, scale } => out[0] = mean + scale * scores[0],
            Self::Softmax(_) => {
                let top = scores.iter().copied().fold(f64::MIN, f64::max);
                out.iter_mut().zip(scores).for_each(|(p, score)| *p = (*score - top).exp());
                Kind::Classes.reconcile(out);
            }
            Self::Cuts(_) => {
                scores.sort_unstable_by(|a, b| b.total_cmp(a));
                let mut reached = 1.0;
                for (level, p) in out.iter_mut().enumerate() {
                    let passed =
                        scores.get(level).map_or(0.0, |&score| sigmoid(score).min(reached));
                    (*p, reached) = (reached - passed, passed);
                }
            }
            Self::Risks(_) | Self::Shares(_) => {
                out.iter_mut().zip(scores).for_each(|(p, score)| *p = score.clamp(0.0, 1.0));
                if let Self::Risks(_) = self { Kind::Event } else { Kind::Classes }.reconcile(out);
            }
            Self::Hazards { increments, ends, .. } => {
                let ratio =
                    |cause: usize| scores.get(cause).map_or(0.0, |score| score.min(80.0).exp());
                let (ratios, mut spans) = ([ratio(0), ratio(1)], increments.iter());
                let (mut free, mut risk, mut done) = (1.0, 0.0, 0);
                for (out, &end) in out.iter_mut().zip(ends) {
                    for span in spans.by_ref().take(end - done) {
                        let own = span[0] * ratios[0];
                        let both = (own + span[1] * ratios[1]).max(f64::MIN_POSITIVE);
                        let leaving = -free * (-both).exp_m1();
                        (risk, free) = (risk + leaving * own / both, free - leaving);
                    }
                    (*out, done) = (f64::min(risk, 1.0), end);
                }
            }
        }
    }
}

impl Stored for Link {
    fn save(&self, writer: &mut Writer) {
        let (kind, count) = match self {
            Self::Logit => (0, 1),
            Self::Identity { mean, scale } => {
                writer.array("unit", [*mean, *scale]);
                (1, 1)
            }
            Self::Softmax(count) => (2, *count),
            Self::Cuts(count) => (3, *count),
            Self::Risks(count) => (4, *count),
            Self::Shares(count) => (5, *count),
            Self::Hazards { increments, ends, causes } => {
                writer.array("increments", increments.as_flattened());
                writer.array("ends", Vec::from_iter(ends.iter().map(|&end| end as u32)));
                (6, *causes)
            }
        };
        writer.array("link", [kind, count as u32]);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let stored = reader.exactly::<u32>("link", 2)?;
        Ok(match (stored[0], stored[1] as usize) {
            (0, 1) => Self::Logit,
            (1, 1) => {
                let unit = reader.exactly("unit", 2)?;
                Self::Identity { mean: unit[0], scale: unit[1] }
            }
            (2, count @ 2..=MOST_OUTPUTS) => Self::Softmax(count),
            (3, count @ 2..=MOST_OUTPUTS) => Self::Cuts(count),
            (4, count @ 1..=MOST_OUTPUTS) => Self::Risks(count),
            (5, count @ 2..=MOST_OUTPUTS) => Self::Shares(count),
            (6, causes @ 1..=2) => {
                let hazards = reader.array::<f64>("increments")?;
                let increments = hazards.as_chunks().0.to_vec();
                let ends =
                    Vec::from_iter(reader.array::<u32>("ends")?.iter().map(|&end| end as usize));
                reader.require(
                    "increments",
                    hazards.iter().all(|hazard| (0.0..1e100).contains(hazard)),
                )?;
                reader
                    .require("ends", ends.is_sorted() && ends.last() == Some(&increments.len()))?;
                Self::Hazards { increments, ends, causes }
            }
            _ => return Err(reader.error("link", "names no link")),
        })
    }
}
