//! The guards against a feature that is the outcome, and against an id that tells of it.

use regretless_table::{abridged, quoted};

use super::roles::Roles;
use super::strength::{Gauge, LEAK_AUROC};
use super::{Cohort, Feature};
use crate::chance::luck;
use crate::{Error, FeatureStrength, Note, parallel};

/// The features listed for each target.
const STRONGEST: usize = 5;
/// The leaks spelt out in the error.
const LEAKS_SHOWN: usize = 12;
/// More columns than this that all look like ids are measurements, such as counts of reads.
const MOST_IDS: usize = 3;
/// A column of codes may number the patients if it has this many.
const FEWEST_PATIENTS: usize = 6;

/// Each target's strongest single features. A leak stops the run, or is noted if its column is trusted.
pub(super) fn strongest_features(
    cohort: &mut Cohort,
    features: &[Feature],
    roles: &Roles,
) -> Result<Vec<Vec<FeatureStrength>>, Error> {
    let gauge = Gauge::new(cohort);
    let aurocs: Vec<Vec<f64>> = parallel::map(features, |feature| gauge.aurocs(feature)).collect();

    let (mut leaks, mut maybe_patients) = (Vec::new(), None);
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
            if cohort.groups.is_none()
                && feature.is_whole()
                && feature.distinct().len() >= FEWEST_PATIENTS
            {
                maybe_patients.get_or_insert(quoted(&feature.name));
            }
            leaks.push(format!(
                "{} alone predicts {} (AUROC {auroc:.3})",
                quoted(&feature.name),
                quoted(&target.name)
            ));
        }
    }
    if !leaks.is_empty() {
        let or_group = maybe_patients.map_or(String::new(), |name| {
            format!(
                "If {name} says whose row it is, pass --group {name}: ignoring it would put one \
                 patient's rows in different folds, and inflate every score. "
            )
        });
        let problem = format!(
            "the outcome seems to leak into the features: {}. {or_group}Add a leaking column to --ignore, or \
             to --trust if it really is known before the outcome",
            abridged(leaks, LEAKS_SHOWN)
        );
        return Err(Error::at(&cohort.source, problem));
    }
    refuse_telling_ids(cohort, features, &aurocs)?;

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

fn may_be_an_id(cohort: &Cohort, feature: &Feature) -> bool {
    cohort.notes.iter().any(|note| {
        matches!(note, Note::DistinctIntegers { columns }
            if columns.len() <= MOST_IDS && columns.contains(&feature.name))
    })
}

/// Whole numbers that never repeat may be an id or a measurement. If they tell of an outcome, as
/// the numbers of a registry of cases do, it matters which.
fn refuse_telling_ids(
    cohort: &Cohort,
    features: &[Feature],
    aurocs: &[Vec<f64>],
) -> Result<(), Error> {
    for (feature, aurocs) in features.iter().zip(aurocs).filter(|pair| may_be_an_id(cohort, pair.0))
    {
        for (&auroc, target) in aurocs.iter().zip(&cohort.targets) {
            if auroc > 0.5 + luck(cohort.cases(target, 0..cohort.rows())) {
                let problem = format!(
                    "{} is a different whole number in every row, like an id, and alone predicts \
                     {} (AUROC {auroc:.3}). Name an id in --ignore, and a measurement in --trust",
                    quoted(&feature.name),
                    quoted(&target.name)
                );
                return Err(Error::at(&cohort.source, problem));
            }
        }
    }
    Ok(())
}
