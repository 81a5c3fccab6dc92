//! Rows that repeat one another. A copy in the training rows lets a model remember instead of predict.

use rand::seq::SliceRandom;
use regretless_kernels::panels::WIDTH;
use regretless_kernels::points::{BAND, Points};
use regretless_kernels::vector::squared_distance_with;
use regretless_kernels::{Matrix, Scaler, Seed, stop, vectorize};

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
/// Once some are found, all the rows of a cohort up to this size are searched.
const MOST_SEARCHED: usize = 50_000;

/// Numbers the rows so that those of one group, and copies of one row, share a number.
pub(super) fn blocks(
    features: &[Feature],
    groups: Option<&[u32]>,
    notes: &mut Vec<Note>,
) -> Vec<u32> {
    let rows = features[0].values.len() as u32;
    let groups = groups.map_or_else(|| (0..rows).collect(), <[u32]>::to_vec);
    let copies = copies(features);
    if !copies.is_empty() {
        notes.push(Note::Duplicates { rows: copies.iter().map(|set| set.len() - 1).sum() });
    }
    joined(&groups, &copies)
}

/// The rows' `blocks`, with the rows of each of the `sets` in one.
fn joined(blocks: &[u32], sets: &[Vec<usize>]) -> Vec<u32> {
    let mut parents: Vec<u32> = (0..blocks.len() as u32).collect();
    for pair in sets.iter().flat_map(|set| set.windows(2)) {
        let [one, other] = [pair[0], pair[1]].map(|row| root(&mut parents, blocks[row]));
        parents[other as usize] = one;
    }
    renumbered(blocks.iter().map(|&block| root(&mut parents, block)))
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

/// Keeps together the rows that are far closer to each other than to their later neighbours, if
/// there are many. With groups, which could run together, or in a huge cohort, it only points them out.
///
/// In `m` dimensions the nearest neighbour is within `r` times the tenth's distance with a chance of
/// about `9 r^m`. The ratio is set to make that a thousandth. Neighbours mostly agree on coarse
/// features, so each of those counts as a sixteenth of a dimension.
pub(super) fn join_near_duplicates(cohort: &mut Cohort, features: &[Feature]) {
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
    let checked = (MOST_WORK / points.as_slice().len())
        .clamp(MOST_CHECKED / 10, MOST_CHECKED)
        .min(rows.len());
    let sample = Vec::from_iter((0..checked).map(|step| step * rows.len() / checked));
    let count_in = |points: &Matrix<f32>| with_twins(points, &cohort.blocks, &sample, ratio).len();
    let found = count_in(&points);
    if found < 2 || 100 * found < checked {
        return;
    }
    // Among a few coarse features chance makes many twins, as it does once the columns are shuffled.
    let by_chance = count_in(&with_shuffled_columns(&points)) as f64;
    if found as f64 <= by_chance + 6.0 * by_chance.sqrt() {
        return;
    }
    if cohort.groups.is_some() || rows.len() > MOST_SEARCHED {
        return cohort.notes.push(Note::NearDuplicates { rows: found, checked });
    }
    let sets = with_twins(&points, &cohort.blocks, &rows, ratio);
    cohort.notes.push(Note::NearDuplicatesJoined { rows: sets.len() });
    cohort.blocks = joined(&cohort.blocks, &sets);
}

fn with_shuffled_columns(points: &Matrix<f32>) -> Matrix<f32> {
    let (mut shuffled, mut rng) = (points.clone(), Seed::new(0).rng());
    let mut order = Vec::from_iter(0..points.rows());
    for col in 0..points.cols() {
        order.shuffle(&mut rng);
        order
            .iter()
            .enumerate()
            .for_each(|(row, &other)| shuffled[(row, col)] = points[(other, col)]);
    }
    shuffled
}

/// Each of `rows` that has twins, together with them.
fn with_twins(points: &Matrix<f32>, blocks: &[u32], rows: &[usize], ratio: f64) -> Vec<Vec<usize>> {
    let packed = Points::new(points.cols(), points.iter_rows());
    let set_of = |(&row, [nearer @ .., (later, _)]): (&usize, Nearest)| {
        let is_twin = |square: f32| later.is_finite() && f64::from(square / later) < ratio * ratio;
        let twins = nearer.iter().filter(|(square, _)| is_twin(*square));
        Some(twins.map(|twin| twin.1).chain([row]).collect::<Vec<_>>()).filter(|set| set.len() > 1)
    };
    let of_band = |band: &[usize]| {
        stop::point();
        let nearest = nearest_strangers(points, &packed, blocks, band);
        Vec::from_iter(band.iter().zip(nearest).filter_map(set_of))
    };
    parallel::map(rows.chunks(BAND), of_band).flatten().collect()
}

/// Squared distances and numbers of rows, nearest first.
type Nearest = [(f32, usize); LATER_NEIGHBOUR];

/// For each of `rows`, the nearest unequal rows of other blocks.
///
/// The packed distances are quick, but too rough for twins. So they only rule rows out.
fn nearest_strangers(
    points: &Matrix<f32>,
    packed: &Points,
    blocks: &[u32],
    rows: &[usize],
) -> Vec<Nearest> {
    let queries = Vec::from_iter(rows.iter().map(|&row| points.row(row)));
    let margins = Vec::from_iter(queries.iter().map(|query| packed.margin(query)));
    let mut found = Vec::from_iter(rows.iter().map(|&row| [(f32::INFINITY, row); LATER_NEIGHBOUR]));
    vectorize!(simd => packed.for_each_tile(simd, &queries, #[inline(always)] |first, line, tile| {
        for (at, rough) in (first..).zip(tile) {
            let nearest = &mut found[at];
            let limit = margins[at].above(nearest[LATER_NEIGHBOUR - 1].0).min(f32::MAX);
            for other in rough.lanes_within(simd, limit).map(|lane| line * WIDTH + lane) {
                let square = squared_distance_with(simd, queries[at], points.row(other));
                if square < nearest[LATER_NEIGHBOUR - 1].0 && square > 0.0 && blocks[other] != blocks[rows[at]] {
                    let place = nearest.partition_point(|near| near.0 <= square);
                    nearest[place..].rotate_right(1);
                    nearest[place] = (square, other);
                }
            }
        }
    }));
    found
}
