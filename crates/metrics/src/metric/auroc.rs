//! Concordance, which for risks is the area under the ROC curve.

use regretless_select::metric_names;

use crate::concordance;
use crate::ranking::Ranking;
use crate::scorer::{Definition, Ratio, Real, lanes};

pub(super) const DEFINITION: Definition = Definition {
    key: "auroc",
    name: metric_names::AUROC,
    any_kind: true,
    weight: concordance::pairs,
    scorer: |fold| match fold.truth.kind.is_risk() {
        true => Box::new(OrderedPairs(Ranking::by_risk(fold))),
        false => Box::new(concordance::linearised(fold)),
    },
};

/// The share of pairs in which the positive outranks the negative, a tie counting half.
pub(super) struct OrderedPairs(pub Ranking);

impl Ratio for OrderedPairs {
    #[inline(always)]
    fn sums<T: Real, const L: usize>(&self, count: impl Fn(u32) -> [T; L]) -> [[T; L]; 2] {
        let [wrong, positives, negatives] =
            self.0.walk(&count, |_, sum, [gained, tied], [_, alarms]| {
                sum + gained * (alarms - tied * T::of(0.5))
            });
        let pairs: [T; L] = lanes(|lane| positives[lane] * negatives[lane]);
        [lanes(|lane| pairs[lane] - wrong[lane]), pairs]
    }
}
