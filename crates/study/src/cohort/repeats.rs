//! The guard against repeated patients under a name that does not say so.
//!
//! Two rows with one value of a real feature, such as age, are about as alike as two rows with
//! neighbouring values. Two rows with one patient's id are far more alike: in their outcome or, where
//! that changes from visit to visit, in their other features. A sign test tells these apart.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rand::seq::SliceRandom;
use regretless_data::Target;
use regretless_kernels::Seed;
use regretless_table::{Column, quoted};

use super::roles::Roles;
use super::{Cohort, Feature};
use crate::{Error, parallel};
use regretless_data::median;

/// With fewer values that repeat, a column is a code.
const FEWEST_VALUES: usize = 20;
/// The most chance that any column of a cohort of independent rows is taken for an id.
const FALSE_ALARM: f64 = 1e-3;
/// How much more often a patient's other row must be the only one to agree than a stranger's row.
const ODDS: f64 = 4.0;
/// With more rows than this to a value, it may be a hospital's, whose patients share some features.
const FEW_VISITS: usize = 20;
/// Namesakes that agree on this many more features than neighbours do are as alike as three fixed
/// features would make them. Half the odds are then enough.
const BROAD: f64 = 1.5;
/// The first features, which mostly include the fixed ones, are enough to know a patient by.
const MOST_FEATURES: usize = 100;
/// And so many repeated values are enough to compare them on.
const MOST_TRIPLES: usize = 2_000;

/// A row, its namesake with the same value, and a neighbour with the next value.
type Triple = [usize; 3];

/// A feature cut at its median.
struct Halved {
    sides: Vec<Option<bool>>,
    /// Whether it has enough values to help tell one patient from the rest.
    is_fine: bool,
}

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
    let halves = LazyLock::new(|| Vec::from_iter(features.iter().take(MOST_FEATURES).map(halved)));

    let what_is_shared = |column: &&Column| {
        let feature = Feature::read(column, &cohort.table_rows).ok()?;
        let triples =
            triples(cohort, &feature, &shuffled).filter(|all| all.len() >= FEWEST_VALUES)?;
        let is_shared = |target: &&Target| {
            is_lopsided(
                &signs(&triples, &Vec::from_iter((0..cohort.rows()).map(|row| target.label(row)))),
                ODDS,
                level,
            )
        };
        if let Some(target) = cohort.targets.iter().find(is_shared) {
            return Some(format!("nearly always share {}", quoted(&target.name)));
        }
        if roles.group.is_some() {
            return None;
        }
        let others = halves.iter().zip(features).filter(|(_, other)| other.name != feature.name);
        let has_few_rows = feature.present().count() <= FEW_VISITS * feature.distinct().len();
        look_alike(&triples, others.map(|other| other.0), has_few_rows, level)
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
    if !feature.is_whole() {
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

fn halved(feature: &Feature) -> Halved {
    let middle = median(feature.present(), &mut Vec::new());
    let is_top = feature.present().all(|value| value <= middle);
    let side = |value: f64| if is_top { value < middle } else { value > middle };
    let sides = feature.values.iter().map(|&value| (!value.is_nan()).then(|| side(value)));
    let mut seen = BTreeSet::new();
    let mut values = feature.present().filter(|value| seen.insert(value.to_bits()));
    Halved { sides: sides.collect(), is_fine: values.nth(FEWEST_VALUES - 1).is_some() }
}

/// For each triple, 1 if only the namesake is on the row's side, −1 if only the neighbour is, or else 0.
fn signs(triples: &[Triple], sides: &[Option<bool>]) -> Vec<i32> {
    let sign = |triple: &Triple| match triple.map(|row| sides[row]) {
        [Some(own), Some(namesake), Some(neighbour)] => {
            i32::from(own == namesake) - i32::from(own == neighbour)
        }
        _ => 0,
    };
    triples.iter().map(sign).collect()
}

/// Whether namesakes agree on the features taken together or, if they have few rows, on two fine ones.
///
/// Sharing a sex and a race, as the people with one census weight do, tells no one from the rest.
fn look_alike<'a>(
    triples: &[Triple],
    features: impl Iterator<Item = &'a Halved>,
    has_few_rows: bool,
    level: f64,
) -> bool {
    let triples = &triples[..triples.len().min(MOST_TRIPLES)];
    let mut by_feature: Vec<_> =
        features.map(|feature| (signs(triples, &feature.sides), feature.is_fine)).collect();
    let is_fixed = |(signs, is_fine): &&(Vec<i32>, bool)| {
        *is_fine && is_lopsided(signs, ODDS, level / by_feature.len() as f64)
    };
    if has_few_rows && by_feature.iter().filter(is_fixed).count() >= 2 {
        return true;
    }
    // The strongest may merely restate the column, as a region does a town.
    by_feature.sort_by_cached_key(|(signs, _)| signs.iter().sum::<i32>());
    by_feature.pop();
    let total = |at: usize| by_feature.iter().map(|(signs, _)| signs[at]).sum();
    let totals: Vec<i32> = (0..triples.len()).map(total).collect();
    let is_broad = f64::from(totals.iter().sum::<i32>()) >= BROAD * triples.len() as f64;
    is_lopsided(&totals, if has_few_rows && is_broad { ODDS / 2.0 } else { ODDS }, level)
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
