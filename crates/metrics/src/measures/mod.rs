//! How well predictions match any kind of outcome, with confidence intervals.

mod calibration;
mod cross_validated;
mod estimate;
mod interval;
mod jackknife;
mod measure;

use std::collections::BTreeMap;

use regretless_data::{Outcome, Prediction};

use self::estimate::estimates;
pub use self::interval::Interval;
use self::interval::{Noise, Range};
use self::jackknife::Jackknife;
pub use self::measure::{Measure, Measures};

/// Predictions beside what happened.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// What happened to each row.
    pub outcome: &'a Outcome,
    /// What was predicted for the same rows.
    pub prediction: &'a Prediction,
    /// Each row's patient, if some have several rows.
    pub groups: Option<&'a [u32]>,
    /// The chance that an interval may miss.
    pub alpha: f64,
}

impl Sample<'_> {
    /// For each of the outcome's tasks, [the measures of its kind](Measure::of_kind).
    pub fn measures(&self) -> Vec<Measures> {
        self.only(&Measure::of_kind(self.outcome.kind()))
    }

    /// For each of the outcome's tasks, these measures. The intervals allow for the estimated censoring.
    pub fn only(&self, measures: &[Measure]) -> Vec<Measures> {
        let values = estimates(measures, self.outcome, self.prediction);
        let noise = Jackknife::new(self.outcome.rows(), self.groups).noise(values.len(), |rows| {
            estimates(measures, &self.outcome.select(rows), &self.prediction.select(rows))
        });
        let task = |(values, noise): (&[f64], &[Noise])| {
            let entry = |((&measure, &value), &noise): ((&Measure, &f64), &Noise)| {
                let interval = || Interval::new(value, measure.range(), noise, self.alpha);
                (measure, value.is_finite().then(interval))
            };
            measures.iter().zip(values).zip(noise).map(entry).collect()
        };
        values.chunks(measures.len()).zip(noise.chunks(measures.len())).map(task).collect()
    }

    /// The weighted share of the rows for which `hits` holds, with Wilson's interval. Where the weights
    /// differ or the rows are grouped, it is widened to the sandwich variance.
    pub fn share(
        &self,
        weight: impl Fn(usize) -> f64,
        hits: impl Fn(usize) -> bool,
    ) -> Option<Interval> {
        let rows = (0..self.outcome.rows()).filter(|&row| weight(row) > 0.0);
        let total = Some(rows.clone().map(&weight).sum::<f64>()).filter(|&total| total > 0.0)?;
        let share = rows.clone().map(|row| weight(row) * f64::from(hits(row))).sum::<f64>() / total;
        let mut by_unit = BTreeMap::new();
        for row in rows.clone() {
            let unit = self.groups.map_or(row, |groups| groups[row] as usize);
            *by_unit.entry(unit).or_insert(0.0) += weight(row) * (f64::from(hits(row)) - share);
        }
        let units = by_unit.len();
        let freedom = if self.groups.is_some() { units as f64 - 1.0 } else { f64::INFINITY };
        let squares = by_unit.values().map(|sum: &f64| (sum / total).powi(2)).sum::<f64>();
        let binomial = share * (1.0 - share) / rows.count() as f64;
        let variance = binomial.max(squares * (1.0 + freedom.recip()));
        Some(Interval::new(share, Range::Share, Noise { variance, units, freedom }, self.alpha))
    }
}
