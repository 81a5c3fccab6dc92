//! The guard against repeated patients under a name that does not say so.
//!
//! Two rows with one value of a real feature, such as age, are about as alike as two rows with
//! neighbouring values. Two rows with one patient's id are far more alike: in their outcome or, where
//! that changes from visit to visit, in their other features. A sign test tells these apart.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rand::seq::SliceRandom;
use regretless_kernels::Seed;
use regretless_table::{Column, quoted};

use super::roles::Roles;
use super::{Cohort, Feature};
use crate::encoder::median;
use crate::{Error, parallel};

/// With fewer values that repeat, a column is a code.
const FEWEST_VALUES: usize = 20;
/// The most chance that any column of a cohort of independent rows is taken for an id.
const FALSE_ALARM: f64 = 1e-3;
/// How much more often a patient's other row must be the only one to agree than a stranger's row.
const ODDS: f64 = 4.0;
/// With more rows than this to a value, it may be a hospital's, whose patients share some features.
const FEW_VISITS: usize = 20;
/// The first features, which mostly include the fixed ones, are enough to know a patient by.
const MOST_FEATURES: usize = 100;
/// And so many repeated values are enough to compare them on.
const MOST_TRIPLES: usize = 2_000;

/// A row, its namesake with the same value, and a neighbour with the next value.
type Triple = [usize; 3];
/// For each row, a label, or the side of a feature's median on which it lies.
type Sides = Vec<Option<bool>>;

/// Stops at a column whose equal values mark rows of one patient that the folds could part.
pub(super) fn check(
    cohort: &Cohort,
    features: &[Feature],
    roles: &Roles,
    index: Option<&Column>,
) -> Result<(), Error> {
    // Whoever gave a group has thought of repeats, and may ignore a column for other reasons.
    let ignored = roles.ignored.iter().filter(|_| roles.group.is_none());
    let named = roles.candidates.iter().chain(ignored).filter(|column| roles.guards(column));
    let columns: Vec<&Column> = named.copied().chain(index).collect();
    let level = FALSE_ALARM / (columns.len() * (cohort.targets.len() + 2)) as f64;
    // A file sorted by outcome would make any equal values look alike.
    let mut shuffled = Vec::from_iter(0..cohort.rows());
    shuffled.shuffle(&mut Seed::new(0).rng());
    let sides = LazyLock::new(|| Vec::from_iter(features.iter().take(MOST_FEATURES).map(sides)));

    let what_is_shared = |column: &&Column| {
        let feature = Feature::read(column, &cohort.table_rows).ok()?;
        let triples =
            triples(cohort, &feature, &shuffled).filter(|all| all.len() >= FEWEST_VALUES)?;
        let is_shared = |labels: &Sides| is_lopsided(&signs(&triples, labels), ODDS, level);
        if let Some(target) = cohort.targets.iter().find(|target| is_shared(&target.labels)) {
            return Some(format!("nearly always share {}", quoted(&target.name)));
        }
        let others = sides.iter().zip(features).filter(|(_, other)| other.name != feature.name);
        let has_few_rows = feature.present().count() <= FEW_VISITS * feature.distinct().len();
        (roles.group.is_none()
            && look_alike(&triples, others.map(|other| other.0), has_few_rows, level))
        .then(|| "are alike in their other features".into())
    };
    let mut found = parallel::map(&columns, what_is_shared).zip(&columns);
    let Some((likeness, &column)) = found.find_map(|(found, column)| Some((found?, column))) else {
        return Ok(());
    };
    let mend = if index.is_some_and(|index| std::ptr::eq(index, column)) {
        "Give this unnamed column a header, and name it in --group".to_owned()
    } else {
        let name = quoted(column.name());
        format!(
            "Pass --group {name} to keep them together. If the rows are independent, name it in --trust"
        )
    };
    let problem = format!(
        "rows that share a value here {likeness}, like one patient's rows, and in different \
         folds they would inflate every score. {mend}"
    );
    Err(Error::at(column.place(), problem))
}

/// A triple for each value that occurs in two blocks, unless the values are measured or one is common.
fn triples(cohort: &Cohort, feature: &Feature, shuffled: &[usize]) -> Option<Vec<Triple>> {
    let values = &feature.values;
    if feature.present().any(|value| value.fract() != 0.0) {
        return None;
    }
    let mut rows: Vec<usize> =
        shuffled.iter().copied().filter(|&row| !values[row].is_nan()).collect();
    rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let sets: Vec<&[usize]> = rows.chunk_by(|&a, &b| values[a] == values[b]).collect();
    // No patient has a fifth of the rows. An amount that is mostly 0, and else one of a few tariffs, does.
    if sets.iter().any(|set| 5 * set.len() > rows.len()) {
        return None;
    }
    let triple = |pair: &[&[usize]]| {
        let first = pair[0][0];
        let other = pair[0].iter().find(|&&row| cohort.blocks[row] != cohort.blocks[first])?;
        Some([first, *other, *pair[1].last()?])
    };
    Some(sets.windows(2).filter_map(triple).collect())
}

fn sides(feature: &Feature) -> Sides {
    let middle = median(feature.present(), &mut Vec::new());
    let is_top = feature.present().all(|value| value <= middle);
    let side = |value: f64| if is_top { value < middle } else { value > middle };
    feature.values.iter().map(|&value| (!value.is_nan()).then(|| side(value))).collect()
}

/// For each triple, 1 if only the namesake is on the row's side, −1 if only the neighbour is, or else 0.
fn signs(triples: &[Triple], sides: &Sides) -> Vec<i32> {
    let sign = |triple: &Triple| match triple.map(|row| sides[row]) {
        [Some(own), Some(namesake), Some(neighbour)] => {
            i32::from(own == namesake) - i32::from(own == neighbour)
        }
        _ => 0,
    };
    triples.iter().map(sign).collect()
}

/// Whether namesakes agree on the features taken together or, if they have few rows, on two fixed ones.
fn look_alike<'a>(
    triples: &[Triple],
    features: impl Iterator<Item = &'a Sides>,
    has_few_rows: bool,
    level: f64,
) -> bool {
    let triples = &triples[..triples.len().min(MOST_TRIPLES)];
    let mut by_feature: Vec<_> = features.map(|sides| signs(triples, sides)).collect();
    by_feature.sort_by_cached_key(|signs| Reverse(signs.iter().sum::<i32>()));
    // The first may merely restate the column, as a region does a town.
    let [_, rest @ ..] = &by_feature[..] else { return false };
    let totals: Vec<i32> =
        (0..triples.len()).map(|at| rest.iter().map(|signs| signs[at]).sum()).collect();
    let is_fixed = |signs: &Vec<i32>| is_lopsided(signs, ODDS, level / by_feature.len() as f64);
    is_lopsided(&totals, if has_few_rows { ODDS / 2.0 } else { ODDS }, level)
        || (has_few_rows && rest.first().is_some_and(is_fixed))
}

/// Whether the positive signs are over `odds` times as many as the negative ones, and not by chance.
fn is_lopsided(signs: &[i32], odds: f64, level: f64) -> bool {
    let [more, fewer] =
        [1, -1].map(|wanted| signs.iter().filter(|sign| sign.signum() == wanted).count() as f64);
    // Chernoff's bound on the chance of so uneven a split of fair coins.
    let even = (more + fewer) / 2.0;
    let term = |count: f64| if count > 0.0 { count * (count / even).ln() } else { 0.0 };
    odds * fewer < more && (-term(more) - term(fewer)).exp() < level
}
