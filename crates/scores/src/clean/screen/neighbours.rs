//! What a column's place among the others says. Scores stand together, and facts beside them.

use std::ops::Range;

use super::evidence::{is_whole, rounding};
use crate::means::extremes;

/// The most columns among which averages are looked for, and the rows on which each is checked.
const MOST_COLUMNS: usize = 100;
const MOST_ROWS: usize = 40;
/// An average counts if chance would give one in the table less often than this.
const CHANCE: f64 = 1e-3;
/// So many adjacent columns of scores are a block.
const BLOCK: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Inside,
    /// Next to a column of facts.
    Edge,
    /// Cut off from most of the scores by columns of facts.
    Apart,
}

/// Each column that is the mean of some adjacent others, with those.
pub(super) fn averages(columns: &[&[f64]]) -> Vec<(usize, Range<usize>)> {
    let count = if columns.len() > MOST_COLUMNS { 0 } else { columns.len() };
    let steps: Vec<_> = columns[..count].iter().map(|column| rounding(column)).collect();
    let candidates: Vec<_> = (0..count).filter(|&at| !is_whole(columns[at])).collect();
    let mut found = Vec::new();
    for start in 0..count {
        let mut sums = vec![0.0; columns[start].len().min(MOST_ROWS)];
        for end in start + 1..=count {
            sums.iter_mut().zip(columns[end - 1]).for_each(|(sum, value)| *sum += value);
            let run = start..end;
            let is_mean = |&at: &usize| {
                let tolerance = steps[at].midpoint(steps[start]) + 1e-12;
                let gap = |row: usize| (columns[at][row] - sums[row] / run.len() as f64).abs();
                let mut rows = (0..sums.len()).filter(|&row| !gap(row).is_nan());
                let by_chance = |row: usize| {
                    let (least, most) = extremes(run.clone().map(|member| columns[member][row]));
                    (8.0 * tolerance / (most - least)).min(1.0)
                };
                let chance = rows.try_fold(count.pow(2) as f64, |chance, row| {
                    (gap(row) <= tolerance).then(|| chance * by_chance(row))
                });
                // F1 lies too near the mean of precision and recall for two columns to tell.
                run.len() >= BLOCK && chance.is_some_and(|chance| chance < CHANCE)
            };
            let outside = candidates.iter().copied().filter(|at| !run.contains(at));
            found.extend(outside.filter(is_mean).map(|at| (at, run.clone())));
        }
    }
    found
}

/// Where each column stands. `is_fact` marks columns of facts, `is_score` those taken for scores, and
/// `follows_words` those with a column of words before them.
pub(super) fn placements(
    is_fact: &[bool],
    is_score: &[bool],
    follows_words: &[bool],
) -> Vec<Placement> {
    let (mut blocks, mut sizes) = (Vec::new(), vec![0]);
    for at in 0..is_fact.len() {
        sizes.extend((is_fact[at] || follows_words[at]).then_some(0));
        let block = sizes.len() - 1;
        sizes[block] += usize::from(is_score[at]);
        blocks.push(block);
    }
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let has_main_block = largest >= BLOCK && 2 * largest > sizes.iter().sum::<usize>();
    let placement = |at: usize| {
        if has_main_block && sizes[blocks[at]] < BLOCK {
            Placement::Apart
        } else if is_fact[at.saturating_sub(1)] || is_fact.get(at + 1) == Some(&true) {
            Placement::Edge
        } else {
            Placement::Inside
        }
    };
    (0..is_fact.len()).map(placement).collect()
}
