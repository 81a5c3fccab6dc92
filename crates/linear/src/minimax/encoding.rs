//! The target as the solvers see it, and the way back.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use regretless_kernels::Matrix;
use regretless_kernels::vector::dot;

use super::data::{Data, Target};
use super::model::Rule;
use super::options::Options;
use crate::error::Error;
use crate::loss::{Loss, Risk};

/// Each class has a coefficient per feature and the Hessian grows with the square of their number.
const MOST_CLASSES: usize = 100;

/// How a target was encoded.
///
/// Classes are taken commonest first, then in order of appearance, so the solver's arithmetic does
/// not depend on their names. Values are centred and brought to a root mean square of 1.
#[derive(Clone, Debug)]
pub(super) struct Encoding {
    pub loss: Loss,
    pub risk: Risk,
    pub rule: Rule,
    /// One solver's unit of a real target; 1 for classes.
    pub unit: f64,
}

impl Encoding {
    pub fn new(data: &Data, options: &Options) -> Result<Self, Error> {
        let weights =
            data.weights.map_or_else(|| vec![1.0; data.features.shape().0], <[_]>::to_vec);
        match (data.target, options.loss == Loss::Squared) {
            (Target::Classes(labels), false) => Self::of_classes(labels, weights, options),
            (Target::Values(values), true) => Self::of_values(values, weights, options),
            (_, true) => {
                Err(Error::Data("the squared loss needs a numeric target, not classes".into()))
            }
            (_, false) => Err(Error::Data("a numeric target needs the squared loss".into())),
        }
    }

    fn of_classes(labels: &[usize], weights: Vec<f64>, options: &Options) -> Result<Self, Error> {
        let order = commonest_first(labels);
        let count = order.len();
        if count < 2 {
            return Err(Error::OneClass);
        }
        if count > MOST_CLASSES {
            return Err(Error::Data(format!(
                "the target has {count} classes and the limit is {MOST_CLASSES}; if it is a \
                 measurement, use the squared loss"
            )));
        }
        if count > 2 && options.loss == Loss::Hinge {
            return Err(Error::Data(format!("the hinge needs two classes, not {count}")));
        }
        let scored = &order[usize::from(count == 2)..];
        let hits = scored
            .iter()
            .flat_map(|class| labels.iter().map(move |label| f64::from(label == class)));
        let function = options.loss.function(scored.len(), 0.0);
        let risk = Risk::new(function, hits.collect(), weights, options.intercept);
        Ok(Self { loss: options.loss, risk, rule: Rule::Classes(order), unit: 1.0 })
    }

    fn of_values(values: &[f64], weights: Vec<f64>, options: &Options) -> Result<Self, Error> {
        if let Some(row) = values.iter().position(|value| value.is_nan() || value.abs() > 1e100) {
            let problem = format!(
                "target {row} (counting from 0) is missing or beyond 1e100; drop or rescale it"
            );
            return Err(Error::Data(problem));
        }
        let total: f64 = weights.iter().sum();
        let offsets: Vec<f64> = values.iter().map(|value| value - values[0]).collect();
        let centre =
            if options.intercept { values[0] + dot(&offsets, &weights) / total } else { 0.0 };
        let mut targets: Vec<f64> = values.iter().map(|value| value - centre).collect();
        let largest = targets.iter().fold(0.0, |top: f64, value| top.max(value.abs()));
        if largest < 1e-100 {
            let problem =
                "the target is constant, or varies by less than 1e-100; there is nothing to fit";
            return Err(Error::Data(problem.into()));
        }
        let unit = targets
            .iter()
            .zip(&weights)
            .map(|(y, weight)| weight / total * y * y)
            .sum::<f64>()
            .sqrt();
        targets.iter_mut().for_each(|target| *target /= unit);
        let rho = options.rho.unwrap_or(largest);
        let risk =
            Risk::new(options.loss.function(1, rho / unit), targets, weights, options.intercept);
        Ok(Self { loss: options.loss, risk, rule: Rule::Values { centre, rho }, unit })
    }

    /// For each score of the model: the solver's score behind it, and the factor between them.
    pub fn reported_scores(&self) -> Vec<(usize, f64)> {
        match &self.rule {
            Rule::Values { .. } => vec![(0, self.unit / 2.0)],
            Rule::Classes(order) if order.len() == 2 => {
                vec![(0, if order[1] > order[0] { 1.0 } else { -1.0 })]
            }
            Rule::Classes(order) => {
                ascending(order).into_iter().map(|score| (score, 1.0)).collect()
            }
        }
    }

    /// A row per case: the adversary's chance of each class in ascending order, or its mean.
    pub fn adversary(&self, shift: &[f64]) -> Matrix {
        let height = self.risk.height();
        let mean =
            |row, score| self.risk.targets[score * height + row] + shift[score * height + row];
        match &self.rule {
            Rule::Values { centre, .. } => Matrix::from_vec(
                height,
                1,
                (0..height).map(|row| centre + self.unit * mean(row, 0)).collect(),
            ),
            Rule::Classes(order) => {
                let ranks = ascending(order);
                let mut chances = Matrix::zeros(height, order.len());
                for (col, rank) in ranks.into_iter().enumerate() {
                    let (score, is_rest) =
                        if order.len() == 2 { (0, rank == 0) } else { (rank, false) };
                    for row in 0..height {
                        let chance = mean(row, score).clamp(0.0, 1.0);
                        chances[(row, col)] = if is_rest { 1.0 - chance } else { chance };
                    }
                }
                chances
            }
        }
    }
}

/// The distinct labels, commonest first and then in order of appearance.
fn commonest_first(labels: &[usize]) -> Vec<usize> {
    let mut tallies = BTreeMap::new();
    for (row, &label) in labels.iter().enumerate() {
        tallies.entry(label).or_insert((0, row)).0 += 1;
    }
    let mut order: Vec<usize> = tallies.keys().copied().collect();
    order.sort_by_key(|label| (Reverse(tallies[label].0), tallies[label].1));
    order
}

/// The places in `order` of its smallest label, its next smallest, and so on.
fn ascending(order: &[usize]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..order.len()).collect();
    places.sort_by_key(|&place| order[place]);
    places
}
