//! Sensitivity at a given specificity.

use regretless_select::metric_names;

use crate::ranking::{self, Ranking, over_positives};
use crate::scorer::{Definition, Ratio, Real, lanes};
use crate::threshold::Goal;

pub(super) const DEFINITION: Definition = Definition {
    key: "sensitivity",
    name: metric_names::SENSITIVITY,
    any_kind: false,
    weight: ranking::positives,
    scorer: |fold| match (fold.threshold, fold.goal) {
        (None, Some(Goal::Specificity(specificity))) => {
            Box::new(OnOwnCurve { ranking: Ranking::by_risk(fold), specificity })
        }
        (threshold, _) => Box::new(Called(Ranking::by_call(fold, threshold.unwrap_or(0.5)))),
    },
};

/// At a threshold that was chosen on other rows.
struct Called(Ranking);

impl Ratio for Called {
    #[inline(always)]
    fn sums<T: Real, const L: usize>(&self, count: impl Fn(u32) -> [T; L]) -> [[T; L]; 2] {
        let [_, positives, negatives] = self.0.walk(&count, |_, sum, _, _| sum);
        over_positives([self.0.first_positives(&count), positives, negatives])
    }
}

/// Read off the rows' own ROC curve.
struct OnOwnCurve {
    ranking: Ranking,
    specificity: f64,
}

impl Ratio for OnOwnCurve {
    #[inline(always)]
    fn sums<T: Real, const L: usize>(&self, count: impl Fn(u32) -> [T; L]) -> [[T; L]; 2] {
        let [_, _, negatives] = self.ranking.walk(&count, |_, sum, _, _| sum);
        let allowed: [T; L] =
            lanes(|lane| negatives[lane] * T::of(1.0 - self.specificity) + T::of(T::SLACK));
        over_positives(self.ranking.walk(
            &count,
            |lane, sum, _, [hits, alarms]| {
                if alarms <= allowed[lane] { hits } else { sum }
            },
        ))
    }
}
