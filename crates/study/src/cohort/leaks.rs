//! The guard against a feature that is the outcome.

use regretless_kernels::Seed;
use regretless_table::quoted;

use super::roles::Roles;
use super::strength::{Cells, FOLDS};
use super::{Cohort, Feature};
use crate::{Error, FeatureStrength, Note, parallel};

/// One feature this good is more likely a copy of the outcome than a predictor of it.
const LEAK_AUROC: f64 = 0.98;
/// The features listed for each target.
const STRONGEST: usize = 5;
/// The leaks spelt out in the error.
const LEAKS_SHOWN: usize = 12;

/// Each target's strongest single features. A leak stops the run, or is noted if its column is trusted.
pub(super) fn strongest_features(
    cohort: &mut Cohort,
    features: &[Feature],
    roles: &Roles,
) -> Result<Vec<Vec<FeatureStrength>>, Error> {
    let rows: Vec<usize> = (0..cohort.rows()).collect();
    // The guard's verdict is about the data, so it does not follow the user's seed.
    let folds = crate::folds::stratified(cohort, &cohort.targets, &rows, None, FOLDS, Seed::new(0));
    let of_feature = |feature| {
        let cells = Cells::new(feature);
        cohort.targets.iter().map(|target| cells.auroc(&target.labels, &folds)).collect()
    };
    let aurocs: Vec<Vec<f64>> = parallel::map(features, of_feature).collect();

    let mut leaks = Vec::new();
    for (feature, aurocs) in features.iter().zip(&aurocs) {
        let best = aurocs.iter().zip(&cohort.targets).max_by(|a, b| a.0.total_cmp(b.0));
        let Some((&auroc, target)) = best.filter(|best| *best.0 >= LEAK_AUROC) else { continue };
        if roles.trusts(&feature.name) {
            cohort.notes.push(Note::TrustedLeak {
                column: feature.name.clone(),
                target: target.name.clone(),
                auroc,
            });
        } else {
            leaks.push(format!(
                "{} alone predicts {} (AUROC {auroc:.3})",
                quoted(&feature.name),
                quoted(&target.name)
            ));
        }
    }
    if !leaks.is_empty() {
        return Err(Error::at(&cohort.source, describe(&leaks)));
    }

    let strongest = |target: usize| {
        let mut order: Vec<usize> = (0..features.len()).collect();
        order.sort_by(|&a, &b| aurocs[b][target].total_cmp(&aurocs[a][target]));
        let strength = |&at: &usize| FeatureStrength {
            name: features[at].name.clone(),
            auroc: aurocs[at][target],
        };
        order.iter().take(STRONGEST).map(strength).collect()
    };
    Ok((0..cohort.targets.len()).map(strongest).collect())
}

fn describe(leaks: &[String]) -> String {
    let more = match leaks.len().saturating_sub(LEAKS_SHOWN) {
        0 => String::new(),
        more => format!("; and {more} more"),
    };
    format!(
        "the outcome seems to leak into the features: {}{more}. Add such a column to --ignore, \
         or to --trust if it really is known before the outcome",
        leaks[..leaks.len().min(LEAKS_SHOWN)].join("; ")
    )
}
