//! Every SIMD level against the plain one. The level is a setting of the whole process, so this
//! test has a binary to itself.

#[path = "learners/data.rs"]
#[expect(dead_code, reason = "the other tests use the rest")]
mod data;

use data::{fit, learners, mean_distance, predict, shifted};
use regretless_kernels::simd::at_each_level;

#[test]
fn every_level_fits_the_plain_level_s_model() {
    for (rows, cols) in [(230, 300), (4200, 5)] {
        let ((x, y), (queries, _)) = (shifted(rows, cols, 0), shifted(100, cols, 1));
        for (name, learner) in learners() {
            let results = at_each_level(|| predict(&fit(&learner, &x, &y), &queries));
            // Rounding can tip a choice between equally good splits, or the epoch at which training stops.
            let is_chosen = ["RF_", "Forest", "GBM_", "Boosting", "MLP_"]
                .iter()
                .any(|part| name.contains(part));
            let tolerance = if is_chosen {
                0.02
            } else if learner.is_modern() {
                2e-3
            } else {
                1e-4
            };
            for (level, found) in &results[1..] {
                let distance = mean_distance(found, &results[0].1);
                assert!(distance < tolerance, "{name} at {level}: {distance}");
            }
        }
    }
}
