//! The concordance of numbers, levels and classes, in `n log n` time.
//!
//! `C = Σ w[i] w[j] (1{p[i] > p[j]} + ½ 1{p[i] = p[j]}) / Σ w[i] w[j]`, over pairs with `y[i] > y[j]`.
//!
//! A resample moves `C` by the sum of its rows' influences (the Hájek projection, as in DeLong's
//! variance), so it costs one pass over the rows.

use regretless_data::{Kind, Truth};

use crate::order::{Order, RankSums, Tie};
use crate::ranking::class_totals;
use crate::row_sums::{RowSums, total_weight};
use crate::scorer::Fold;

/// A concordance, and how much it changes with one more copy of each row.
struct Concordance {
    value: f64,
    influence: Vec<f64>,
}

/// For each row, its weight times the weight of the rows with a lower outcome, and with a higher one.
fn partners(truth: &Truth) -> Vec<[f64; 2]> {
    let order = Order::new(&truth.y);
    let mut partners = vec![[0.0; 2]; truth.y.len()];
    let mut sweep = |side: usize, ties: &mut dyn Iterator<Item = Tie>| {
        let mut passed = 0.0;
        for tie in ties {
            tie.rows().for_each(|row| partners[row][side] = truth.weight(row) * passed);
            passed += tie.rows().map(|row| truth.weight(row)).sum::<f64>();
        }
    };
    sweep(0, &mut order.ties().rev());
    sweep(1, &mut order.ties());
    partners
}

/// The weight of the pairs of rows whose outcomes differ.
pub(crate) fn pairs(truth: &Truth) -> f64 {
    match truth.kind.is_risk() {
        true => class_totals(truth).iter().product(),
        false => partners(truth).iter().map(|[lower, _]| lower).sum(),
    }
}

impl Concordance {
    fn new(truth: &Truth, predicted: &[f64]) -> Self {
        let (order, ranks) = (Order::new(&truth.y), Order::new(predicted).ranks());
        // Each row's pairs that are in the right order: with lower outcomes, then with higher ones.
        let mut right = vec![0.0; ranks.len()];
        let (mut lower, mut higher) = (RankSums::new(&ranks), RankSums::new(&ranks));
        for tie in order.ties().rev() {
            tie.rows().for_each(|row| right[row] = lower.outranked(ranks[row]));
            tie.rows().for_each(|row| lower.add(ranks[row], truth.weight(row)));
        }
        for tie in order.ties() {
            tie.rows().for_each(|row| right[row] += higher.total - higher.outranked(ranks[row]));
            tie.rows().for_each(|row| higher.add(ranks[row], truth.weight(row)));
        }
        right.iter_mut().enumerate().for_each(|(row, right)| *right *= truth.weight(row));

        let all: Vec<f64> = partners(truth).iter().map(|[lower, higher]| lower + higher).collect();
        let pairs = all.iter().sum::<f64>() / 2.0;
        let value = right.iter().sum::<f64>() / 2.0 / pairs;
        let influence = right.iter().zip(&all).map(|(right, all)| (right - value * all) / pairs);
        Self { value, influence: influence.collect() }
    }

    /// The mean, over the classes that are present, of each one's AUROC against the rest.
    fn of_classes(truth: &Truth, shares: &[f64]) -> Self {
        let mut sum = Self { value: 0.0, influence: vec![0.0; truth.y.len()] };
        let classes = present_classes(truth);
        for &class in &classes {
            let column = shares.iter().skip(class).step_by(truth.outputs.len()).copied();
            let own = Self::new(&truth.against_rest(class), &column.collect::<Vec<_>>());
            sum.value += own.value / classes.len() as f64;
            for (sum, own) in sum.influence.iter_mut().zip(own.influence) {
                *sum += own / classes.len() as f64;
            }
        }
        sum
    }
}

fn present_classes(truth: &Truth) -> Vec<usize> {
    let shares = truth.baseline();
    (0..shares.len()).filter(|&class| shares[class] > 0.0).collect()
}

/// Levels rank by the expected level.
pub(crate) fn linearised(fold: &Fold) -> RowSums {
    let Fold { truth, values, .. } = *fold;
    let expected = |shares: &[f64]| (0..).zip(shares).map(|(at, p)| f64::from(at) * p).sum();
    let Concordance { value, influence } = match truth.kind {
        Kind::Classes => Concordance::of_classes(truth, values),
        Kind::Ordinal => {
            let levels: Vec<f64> = values.chunks(truth.outputs.len()).map(expected).collect();
            Concordance::new(truth, &levels)
        }
        _ => Concordance::new(truth, values),
    };
    let total = total_weight(truth);
    RowSums::new(fold, |row| {
        let share = truth.weight(row) / total;
        [share * value + influence[row], share]
    })
}

/// The variance of the concordance of predictions that have nothing to do with these outcomes.
///
/// For `n` negatives and `p` positives it is Mann and Whitney's `(1/n + 1/p) / 12`.
pub(crate) fn chance_variance(truth: &Truth) -> f64 {
    if truth.kind == Kind::Classes {
        let classes = present_classes(truth);
        let sum: f64 = classes.iter().map(|&at| chance_variance(&truth.against_rest(at))).sum();
        // Shares that sum to 1 give any two of k AUROCs a correlation of 1 / (k − 1)².
        return sum / (classes.len() * classes.len().saturating_sub(1)) as f64;
    }
    let partners = partners(truth);
    let squares: f64 = partners.iter().map(|[lower, higher]| (lower - higher).powi(2)).sum();
    squares / 12.0 / partners.iter().map(|[lower, _]| lower).sum::<f64>().powi(2)
}
