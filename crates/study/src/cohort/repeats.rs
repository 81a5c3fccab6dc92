//! The guard against repeated patients under a name that does not say so.
//!
//! Two rows with one value of a real feature, such as age, differ in outcome about as often as two rows
//! with neighbouring values. Two rows with one patient's id hardly ever do. McNemar's test tells these apart.

use rand::seq::SliceRandom;
use regretless_kernels::Seed;
use regretless_table::{Column, quoted};

use super::roles::Roles;
use super::{Cohort, Feature};
use crate::{Error, parallel};

/// With fewer values that repeat, a column is a code.
const FEWEST_VALUES: usize = 20;
/// The most chance that any column of a cohort of independent rows is taken for an id.
const FALSE_ALARM: f64 = 1e-3;

/// Stops at a column whose equal values mark rows of one patient that the folds could part.
pub(super) fn check(cohort: &Cohort, roles: &Roles, index: Option<&Column>) -> Result<(), Error> {
    // Whoever gave a group has thought of repeats, and may ignore a column for other reasons.
    let ignored = roles.ignored.iter().filter(|_| roles.group.is_none());
    let named = roles.candidates.iter().chain(ignored).filter(|column| roles.guards(column));
    let columns: Vec<&Column> = named.copied().chain(index).collect();
    let level = FALSE_ALARM / (columns.len() * cohort.targets.len()) as f64;
    // A file sorted by outcome would make any equal values look alike.
    let mut shuffled = Vec::from_iter(0..cohort.rows());
    shuffled.shuffle(&mut Seed::new(0).rng());

    let suspect = |column: &&Column| {
        let triples = triples(cohort, &Feature::read(column, &cohort.table_rows).ok()?, &shuffled);
        cohort.targets.iter().position(|target| is_clustered(&triples, &target.labels, level))
    };
    let found =
        parallel::map(&columns, suspect).zip(&columns).find_map(|(at, column)| Some((at?, column)));
    let Some((target, &column)) = found else { return Ok(()) };
    let mend = if index.is_some_and(|index| std::ptr::eq(index, column)) {
        "Give this unnamed column a header, and name it in --group".to_owned()
    } else {
        let name = quoted(column.name());
        format!(
            "Pass --group {name} to keep them together. If the rows are independent, name it in --trust"
        )
    };
    let problem = format!(
        "rows that share a value here nearly always share {}, as one patient's rows would, and in \
         different folds they would inflate every score. {mend}",
        quoted(&cohort.targets[target].name)
    );
    Err(Error::at(column.place(), problem))
}

/// For each repeated value: a row with it, another from another block, and a row with the next value.
fn triples(cohort: &Cohort, feature: &Feature, shuffled: &[usize]) -> Vec<[usize; 3]> {
    let values = &feature.values;
    if feature.present().any(|value| value.fract() != 0.0) {
        return Vec::new();
    }
    let mut rows: Vec<usize> =
        shuffled.iter().copied().filter(|&row| !values[row].is_nan()).collect();
    rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let sets: Vec<&[usize]> = rows.chunk_by(|&a, &b| values[a] == values[b]).collect();
    // No patient has a fifth of the rows. An amount that is mostly 0, and else one of a few tariffs, does.
    if sets.iter().any(|set| 5 * set.len() > rows.len()) {
        return Vec::new();
    }
    let triple = |pair: &[&[usize]]| {
        let first = pair[0][0];
        let other = pair[0].iter().find(|&&row| cohort.blocks[row] != cohort.blocks[first])?;
        Some([first, *other, *pair[1].last()?])
    };
    sets.windows(2).filter_map(triple).collect()
}

/// Whether a row's label differs from its neighbour's far more often than from its namesake's.
fn is_clustered(triples: &[[usize; 3]], labels: &[Option<bool>], level: f64) -> bool {
    let (mut namesake_only, mut neighbour_only) = (0.0_f64, 0.0_f64);
    for triple in triples {
        if let [Some(own), Some(namesake), Some(neighbour)] = triple.map(|row| labels[row]) {
            namesake_only += f64::from(own != namesake && own == neighbour);
            neighbour_only += f64::from(own == namesake && own != neighbour);
        }
    }
    // Chernoff's bound on the chance of so uneven a split of fair coins.
    let even = (namesake_only + neighbour_only) / 2.0;
    let term = |count: f64| if count > 0.0 { count * (count / even).ln() } else { 0.0 };
    let chance = (-term(namesake_only) - term(neighbour_only)).exp();
    triples.len() >= FEWEST_VALUES && 4.0 * namesake_only < neighbour_only && chance < level
}
