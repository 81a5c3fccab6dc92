//! Rows that repeat one another. A copy in the training rows lets a model remember instead of predict.

use regretless_kernels::Scaler;
use regretless_kernels::vector::squared_distance;

use super::{Cohort, Feature, renumbered};
use crate::encoder::Scope;
use crate::{Encoder, Note, parallel};

/// Equal rows are copies if fewer than this many such matches are expected by chance.
const CHANCE_MATCHES: f64 = 0.01;
/// A row's nearest neighbour is compared with this later one.
const LATER_NEIGHBOUR: usize = 10;
/// The most rows checked for a near-duplicate.
const MOST_CHECKED: usize = 600;
/// Checking stops short of this many multiplications, though never below a tenth of [`MOST_CHECKED`].
const MOST_WORK: usize = 500_000_000;

/// Numbers the rows so that those of one group, and copies of one row, share a number.
pub(super) fn blocks(
    features: &[Feature],
    groups: Option<&[u32]>,
    notes: &mut Vec<Note>,
) -> Vec<u32> {
    let rows = features[0].values.len();
    let mut parents: Vec<u32> = (0..rows as u32).collect();
    let groups = groups.map_or_else(|| parents.clone(), <[u32]>::to_vec);
    let copies = copies(features);
    if !copies.is_empty() {
        notes.push(Note::Duplicates { rows: copies.iter().map(|set| set.len() - 1).sum() });
    }
    for pair in copies.iter().flat_map(|set| set.windows(2)) {
        let [one, other] = [pair[0], pair[1]].map(|row| root(&mut parents, groups[row]));
        parents[other as usize] = one;
    }
    renumbered(groups.iter().map(|&group| root(&mut parents, group)))
}

/// Finds a set's representative, halving the path on the way.
fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}

/// The sets of rows whose features are equal, and too rich for that to be a coincidence.
fn copies(features: &[Feature]) -> Vec<Vec<usize>> {
    let rows = features[0].values.len();
    let cells = |row: usize| features.iter().map(move |feature| feature.values[row].to_bits());
    let mut order: Vec<usize> = (0..rows).collect();
    order.sort_unstable_by(|&a, &b| cells(a).cmp(cells(b)));
    let sets: Vec<&[usize]> =
        order.chunk_by(|&a, &b| cells(a).eq(cells(b))).filter(|set| set.len() > 1).collect();
    if sets.is_empty() {
        return Vec::new();
    }

    // Were the features independent, another row would match with the product of the values' frequencies.
    let log_frequencies = |feature: &Feature| -> Vec<f64> {
        let sorted = sorted_bits(feature);
        let of_set = |set: &&[usize]| {
            let value = feature.values[set[0]].to_bits();
            let count = sorted.partition_point(|&other| other <= value)
                - sorted.partition_point(|&other| other < value);
            ((count - set.len() + 1) as f64 / (rows - set.len() + 1) as f64).ln()
        };
        sets.iter().map(of_set).collect()
    };
    let by_feature: Vec<Vec<f64>> = parallel::map(features, log_frequencies).collect();
    let expected =
        |set: usize| rows as f64 * by_feature.iter().map(|logs| logs[set]).sum::<f64>().exp();
    // A pattern that a twentieth of the cohort shares is a kind of patient, however unlikely it looks.
    let is_copied =
        |&set: &usize| expected(set) < CHANCE_MATCHES && sets[set].len() <= (rows / 20).max(10);
    (0..sets.len()).filter(is_copied).map(|set| sets[set].to_vec()).collect()
}

/// The values in an order that puts equal ones, and missing ones, side by side.
fn sorted_bits(feature: &Feature) -> Vec<u64> {
    let mut sorted: Vec<u64> = feature.values.iter().map(|value| value.to_bits()).collect();
    sorted.sort_unstable();
    sorted
}

/// Whether a feature is spread over many values, unlike a flag, a code or an amount that is mostly zero.
fn is_measured(feature: &&Feature) -> bool {
    let sorted = sorted_bits(feature);
    feature.levels.is_none()
        && sorted.chunk_by(|a, b| a == b).all(|run| 4 * run.len() < sorted.len())
}

/// Points out rows that are far closer to a row of another block than to their later neighbours.
///
/// In `m` dimensions the nearest neighbour is within `r` times the tenth's distance with a chance of
/// about `9 r^m`. The ratio is set to make that a thousandth. Neighbours mostly agree on coarse
/// features, so each of those counts as a sixteenth of a dimension.
pub(super) fn near_duplicates(cohort: &Cohort, features: &[Feature]) -> Option<Note> {
    let rows: Vec<usize> = (0..cohort.rows()).collect();
    let measured = features.iter().filter(is_measured).take(10).count();
    let dimensions = measured as f64 + (features.len() - measured) as f64 / 16.0;
    let ratio = 1e-4_f64.powf(dimensions.recip()).min(0.3);

    let encoder = Encoder::fit(&cohort.features, &rows, Scope::Cohort);
    let encoded = encoder.encode(&cohort.features, &rows);
    let mut scaler = Scaler::fit(&encoded);
    // Standardised, a rare level would set its few rows far from all others, and so make twins of them.
    scaler.factor[encoder.numbers.len()..].fill(1.0);
    let points = scaler.transform_f32(&encoded);
    let has_twin = |row: usize| {
        let others = rows.iter().filter(|&&other| cohort.blocks[other] != cohort.blocks[row]);
        let squares = others.map(|&other| squared_distance(points.row(row), points.row(other)));
        let mut squares: Vec<f32> = squares.filter(|&square| square > 0.0).collect();
        squares.len() >= LATER_NEIGHBOUR && {
            let (nearer, &mut later, _) =
                squares.select_nth_unstable_by(LATER_NEIGHBOUR - 1, f32::total_cmp);
            nearer.iter().any(|&square| f64::from(square / later) < ratio * ratio)
        }
    };
    let checked = (MOST_WORK / points.as_slice().len())
        .clamp(MOST_CHECKED / 10, MOST_CHECKED)
        .min(rows.len());
    let twins = parallel::map((0..checked).map(|step| step * rows.len() / checked), has_twin)
        .filter(|&found| found)
        .count();
    (twins >= 2 && 100 * twins >= checked).then_some(Note::NearDuplicates { rows: twins, checked })
}
