//! Average precision.

use regretless_select::metric_names;

use crate::ranking::{self, Ranking, over_positives};
use crate::scorer::{Definition, Ratio, Real};

pub(super) const DEFINITION: Definition = Definition {
    key: "average_precision",
    name: metric_names::AVERAGE_PRECISION,
    any_kind: false,
    weight: ranking::positives,
    scorer: |fold| Box::new(Precisions(Ranking::by_risk(fold))),
};

struct Precisions(Ranking);

impl Ratio for Precisions {
    #[inline(always)]
    fn sums<T: Real, const L: usize>(&self, count: impl Fn(u32) -> [T; L]) -> [[T; L]; 2] {
        over_positives(self.0.walk(&count, |_, sum, [gained, _], [hits, alarms]| {
            if hits > T::of(0.0) { sum + gained * hits / (hits + alarms) } else { sum }
        }))
    }
}
