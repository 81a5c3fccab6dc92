//! Labelled rows, and intervals that allow for several rows from one patient.

use std::collections::BTreeMap;

use regretless_table::{Levels, Table};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::Error;

/// An estimate with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The lower end; `None`, like the upper, where the rows say nothing of the noise.
    pub lower: Option<f64>,
    /// The upper end.
    pub upper: Option<f64>,
}

impl Interval {
    fn new(value: f64, ends: Option<[f64; 2]>) -> Self {
        let ends = ends.filter(|ends| ends.iter().all(|end| end.is_finite()));
        Self { value, lower: ends.map(|ends| ends[0]), upper: ends.map(|ends| ends[1]) }
    }
}

/// An estimate's variance, and the number of independent units that it rests on.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    pub variance: f64,
    pub units: usize,
}

/// The rows of a table that have a label.
pub(crate) struct Sample {
    /// Their places in the table.
    pub rows: Vec<usize>,
    pub labels: Vec<bool>,
    pub groups: Option<Vec<u32>>,
    alpha: f64,
}

impl Sample {
    pub fn new(
        table: &Table,
        labels: &[Option<bool>],
        group: Option<&str>,
        alpha: f64,
    ) -> Result<Self, Error> {
        let (rows, labels): (Vec<usize>, _) =
            labels.iter().enumerate().filter_map(|(row, label)| Some((row, (*label)?))).unzip();
        let Some(group) = group else { return Ok(Self { rows, labels, groups: None, alpha }) };
        let column = table.column(group)?;
        let code = |&row: &usize| match column.categories().codes[row] {
            Levels::MISSING => {
                Err(column.error(row, "the group is missing. Fill it in, or remove the row"))
            }
            code => Ok(code),
        };
        Ok(Self {
            groups: Some(rows.iter().map(code).collect::<Result<_, _>>()?),
            rows,
            labels,
            alpha,
        })
    }

    /// The noise of a sum of terms with mean 0, each from the row at its index: the sandwich estimate.
    pub fn noise(&self, terms: impl Iterator<Item = (usize, f64)>) -> Noise {
        let mut sums = BTreeMap::new();
        for (at, term) in terms {
            *sums
                .entry(self.groups.as_ref().map_or(at, |groups| groups[at] as usize))
                .or_insert(0.0) += term;
        }
        let (squares, units) = (sums.values().map(|sum| sum * sum).sum::<f64>(), sums.len());
        Noise { variance: squares * units as f64 / (units as f64 - 1.0), units }
    }

    /// The share of the rows that pass `among` for which `hits` holds, with Wilson's interval.
    pub fn proportion(
        &self,
        among: impl Fn(usize) -> bool,
        hits: impl Fn(usize) -> bool,
    ) -> Option<Interval> {
        let rows = (0..self.rows.len()).filter(|&at| among(at));
        let count = Some(rows.clone().count() as f64).filter(|&count| count > 0.0)?;
        let share = rows.clone().filter(|&at| hits(at)).count() as f64 / count;
        if self.groups.is_none() {
            let quantile = Normal::standard().inverse_cdf(1.0 - self.alpha / 2.0);
            return Some(Interval::new(share, Some(wilson(share, count, quantile))));
        }
        let noise = self.noise(rows.map(|at| (at, (f64::from(hits(at)) - share) / count)));
        let variance = noise.variance.max(share * (1.0 - share) / count);
        Some(self.bounded(share, Noise { variance, ..noise }))
    }

    /// For a value from 0 to 1: Wilson's interval, at the number of trials that has this variance.
    pub fn bounded(&self, value: f64, noise: Noise) -> Interval {
        let trials = value * (1.0 - value) / noise.variance;
        let trials = if trials.is_normal() { trials } else { noise.units as f64 };
        Interval::new(value, self.quantile(noise).map(|quantile| wilson(value, trials, quantile)))
    }

    /// For a positive value: symmetric on the log scale.
    pub fn positive(&self, value: f64, noise: Noise) -> Interval {
        let ends = |margin: f64| [-margin, margin].map(|step| value * (step / value).exp());
        Interval::new(value, self.margin(noise).map(ends))
    }

    pub fn symmetric(&self, value: f64, noise: Noise) -> Interval {
        Interval::new(value, self.margin(noise).map(|margin| [value - margin, value + margin]))
    }

    fn margin(&self, noise: Noise) -> Option<f64> {
        Some(self.quantile(noise)? * noise.variance.sqrt()).filter(|&margin| margin > 0.0)
    }

    fn quantile(&self, noise: Noise) -> Option<f64> {
        // Beyond this the quantile has settled, and its inversion only loses precision.
        const MOST_FREEDOM: f64 = 1e4;
        let freedom = (noise.units as f64 - 1.0).min(MOST_FREEDOM);
        Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(1.0 - self.alpha / 2.0))
    }
}

fn wilson(share: f64, trials: f64, quantile: f64) -> [f64; 2] {
    let pull = quantile * quantile / trials;
    let half_width = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt();
    let end = |side: f64| (share + pull / 2.0 + side * half_width) / (1.0 + pull);
    [end(-1.0).min(share).max(0.0), end(1.0).max(share).min(1.0)]
}
