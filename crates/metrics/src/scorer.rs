//! Every metric as a function of row weights.
//!
//! The rows are sorted once. One pass then scores `L` weightings side by side, so the same code
//! gives the plain score (one lane of ones) and a block of bootstrap resamples (a lane each).

use std::ops::{Add, Div, Mul, Sub};

use crate::{LOG_LOSS_CLIP, Metric, order::Order};

/// The precision of the lanes.
pub(crate) trait Real:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// A slack on a count of rows, which covers the rounding of `(1 − specificity) · negatives`.
    const SLACK: f64;

    fn of(value: f64) -> Self;
}

impl Real for f64 {
    const SLACK: f64 = 1e-9;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }
}

impl Real for f32 {
    const SLACK: f64 = 1e-3;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }
}

/// How much rows with these class totals count when folds are pooled.
#[inline(always)]
pub(crate) fn mass<T: Real>(metric: Metric, positives: T, negatives: T) -> T {
    match metric {
        Metric::LogLoss | Metric::Brier => positives + negatives,
        Metric::Auroc | Metric::BalancedAccuracy => positives * negatives,
        _ if negatives > T::of(0.0) => positives,
        _ => T::of(0.0),
    }
}

/// One method's predictions on one fold, arranged for a metric. Rows are known by their unit: the
/// index of their weight.
pub(crate) struct Scorer {
    metric: Metric,
    rows: Rows,
}

enum Rows {
    /// Each row's unit and loss.
    Losses(Vec<(u32, f64)>),
    /// The units by falling probability.
    Ranked(Levels),
    /// Two levels: the rows called positive, then the rest.
    Split(Levels),
}

/// Units in groups that no threshold of interest separates.
#[derive(Default)]
struct Levels {
    units: Vec<u32>,
    /// The positives and then the negatives that each level takes from `units`.
    sizes: Vec<[u32; 2]>,
}

impl Levels {
    fn ranked(labels: &[bool], probabilities: &[f64], unit: impl Fn(usize) -> u32) -> Self {
        let mut levels = Self { units: Vec::with_capacity(labels.len()), sizes: Vec::new() };
        for tie in Order::new(probabilities).ties() {
            let sizes =
                [true, false].map(|class| levels.take(tie.of_class(labels, class).map(&unit)));
            match levels.sizes.last_mut() {
                // Only a positive moves a metric, so a run of negatives is one level.
                Some([0, negatives]) if sizes[0] == 0 => *negatives += sizes[1],
                _ => levels.sizes.push(sizes),
            }
        }
        levels
    }

    fn split(labels: &[bool], called: impl Fn(usize) -> bool, unit: impl Fn(usize) -> u32) -> Self {
        let mut levels = Self::default();
        for call in [true, false] {
            let rows = |class| (0..labels.len()).filter(move |&row| labels[row] == class);
            let sizes = [true, false].map(|class| {
                levels.take(rows(class).filter(|&row| called(row) == call).map(&unit))
            });
            levels.sizes.push(sizes);
        }
        levels
    }

    fn take(&mut self, units: impl Iterator<Item = u32>) -> u32 {
        let before = self.units.len();
        self.units.extend(units);
        (self.units.len() - before) as u32
    }

    /// Folds `step(lane, sum, level, so_far)` over the levels that hold positives, where `level` is
    /// the weight of the level's positives and negatives, and `so_far` that of all levels down to
    /// and including it. Returns the sum and the two class totals.
    #[inline(always)]
    fn walk<T: Real, const L: usize>(
        &self,
        weight: &impl Fn(u32) -> [T; L],
        step: impl Fn(usize, T, [T; 2], [T; 2]) -> T,
    ) -> [[T; L]; 3] {
        let [mut sum, mut hits, mut alarms] = [[T::of(0.0); L]; 3];
        let mut rest = self.units.as_slice();
        for &[positives, negatives] in &self.sizes {
            let (positives, after) = rest.split_at(positives as usize);
            let (negatives, after) = after.split_at(negatives as usize);
            rest = after;
            let lost = total(negatives, weight);
            add(&mut alarms, lost);
            if !positives.is_empty() {
                let gained = total(positives, weight);
                add(&mut hits, gained);
                for lane in 0..L {
                    sum[lane] = step(
                        lane,
                        sum[lane],
                        [gained[lane], lost[lane]],
                        [hits[lane], alarms[lane]],
                    );
                }
            }
        }
        [sum, hits, alarms]
    }
}

#[inline(always)]
fn add<T: Real, const L: usize>(sum: &mut [T; L], more: [T; L]) {
    for lane in 0..L {
        sum[lane] = sum[lane] + more[lane];
    }
}

#[inline(always)]
fn total<T: Real, const L: usize>(units: &[u32], weight: &impl Fn(u32) -> [T; L]) -> [T; L] {
    let mut sum = [T::of(0.0); L];
    for &unit in units {
        add(&mut sum, weight(unit));
    }
    sum
}

/// `a / b`, or 0 where there is no weight.
#[inline(always)]
fn share<T: Real>(a: T, b: T) -> T {
    if b > T::of(0.0) { a / b } else { T::of(0.0) }
}

impl Scorer {
    /// `None` if the rows allow no score.
    pub fn new(
        metric: Metric,
        labels: &[bool],
        probabilities: &[f64],
        threshold: Option<f64>,
        unit: impl Fn(usize) -> u32,
    ) -> Option<Self> {
        assert_eq!(labels.len(), probabilities.len(), "one probability for each label");
        if metric.weight(labels) == 0.0 || probabilities.iter().any(|p| p.is_nan()) {
            return None;
        }
        let losses = |loss: fn(f64) -> f64| {
            let truth = |row: usize| {
                if labels[row] { probabilities[row] } else { 1.0 - probabilities[row] }
            };
            Rows::Losses((0..labels.len()).map(|row| (unit(row), loss(truth(row)))).collect())
        };
        let split =
            |at: f64| Rows::Split(Levels::split(labels, |row| probabilities[row] >= at, &unit));
        let rows = match (metric, threshold) {
            (Metric::LogLoss, _) => losses(|p| -p.clamp(LOG_LOSS_CLIP, 1.0 - LOG_LOSS_CLIP).ln()),
            (Metric::Brier, _) => losses(|p| (1.0 - p) * (1.0 - p)),
            (Metric::BalancedAccuracy, _) => split(threshold.unwrap_or(0.5_f64.next_up())),
            (Metric::Sensitivity { .. }, Some(threshold)) => split(threshold),
            _ => Rows::Ranked(Levels::ranked(labels, probabilities, &unit)),
        };
        Some(Self { metric, rows })
    }

    /// The score and the [`mass`] under each lane of weights. A lane with no mass has a finite,
    /// meaningless score.
    #[inline(always)]
    pub fn weighted<T: Real, const L: usize>(
        &self,
        weight: impl Fn(u32) -> [T; L],
    ) -> ([T; L], [T; L]) {
        let [mut score, positives, negatives] = match &self.rows {
            Rows::Losses(rows) => summed_loss(rows, &weight),
            Rows::Ranked(levels) => self.rank_score(levels, &weight),
            Rows::Split(levels) => self.split_score(levels, &weight),
        };
        let mut masses = positives;
        for lane in 0..L {
            masses[lane] = mass(self.metric, positives[lane], negatives[lane]);
            score[lane] = share(score[lane], masses[lane]);
        }
        (score, masses)
    }

    /// The score times its mass, and the class totals.
    #[inline(always)]
    fn rank_score<T: Real, const L: usize>(
        &self,
        levels: &Levels,
        weight: &impl Fn(u32) -> [T; L],
    ) -> [[T; L]; 3] {
        match self.metric {
            Metric::AveragePrecision => levels
                .walk(weight, |_, sum, [gained, _], [hits, alarms]| {
                    sum + share(gained * hits, hits + alarms)
                }),
            Metric::Sensitivity { specificity } => {
                let [_, _, mut allowed] = levels.walk(weight, |_, sum, _, _| sum);
                for alarms in &mut allowed {
                    *alarms = *alarms * T::of(1.0 - specificity) + T::of(T::SLACK);
                }
                levels.walk(
                    weight,
                    |lane, sum, _, [hits, alarms]| if alarms <= allowed[lane] { hits } else { sum },
                )
            }
            _ => concordant_pairs(levels, weight),
        }
    }

    #[inline(always)]
    fn split_score<T: Real, const L: usize>(
        &self,
        levels: &Levels,
        weight: &impl Fn(u32) -> [T; L],
    ) -> [[T; L]; 3] {
        // Balanced accuracy is the AUROC of the calls.
        let mut sums = concordant_pairs(levels, weight);
        if self.metric != Metric::BalancedAccuracy {
            sums[0] = total(&levels.units[..levels.sizes[0][0] as usize], weight);
        }
        sums
    }
}

/// The pairs in which the positive outranks the negative, a tie counting half.
#[inline(always)]
fn concordant_pairs<T: Real, const L: usize>(
    levels: &Levels,
    weight: &impl Fn(u32) -> [T; L],
) -> [[T; L]; 3] {
    let [mut pairs, positives, negatives] = levels
        .walk(weight, |_, sum, [gained, tied], [_, alarms]| {
            sum + gained * (alarms - tied * T::of(0.5))
        });
    for lane in 0..L {
        pairs[lane] = positives[lane] * negatives[lane] - pairs[lane];
    }
    [pairs, positives, negatives]
}

/// The summed loss, with all the weight counted as one class.
#[inline(always)]
fn summed_loss<T: Real, const L: usize>(
    rows: &[(u32, f64)],
    weight: &impl Fn(u32) -> [T; L],
) -> [[T; L]; 3] {
    let [mut sum, mut weights, none] = [[T::of(0.0); L]; 3];
    for &(unit, loss) in rows {
        let row = weight(unit);
        for lane in 0..L {
            sum[lane] = sum[lane] + row[lane] * T::of(loss);
        }
        add(&mut weights, row);
    }
    [sum, weights, none]
}
