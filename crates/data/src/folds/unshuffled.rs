//! Folds of yes-or-no labels that follow the order of the rows, and so need no seed.

use std::collections::BTreeMap;

/// Consecutive runs of each class: the folds of scikit-learn's unshuffled `StratifiedKFold`.
pub(super) fn by_row(labels: &[bool], count: usize) -> Vec<usize> {
    let mut fold_of = vec![0; labels.len()];
    let mut dealt = 0;
    for class in [labels[0], !labels[0]] {
        let rows: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] == class).collect();
        let mut folds: Vec<usize> = (dealt..dealt + rows.len()).map(|turn| turn % count).collect();
        folds.sort_unstable();
        dealt += rows.len();
        rows.into_iter().zip(folds).for_each(|(row, fold)| fold_of[row] = fold);
    }
    fold_of
}

/// Whole groups, those with most of the rarer class first, each to the fold that lacks it most.
pub(super) fn by_group(labels: &[bool], groups: &[u32], count: usize) -> Vec<usize> {
    let rare = 2 * labels.iter().filter(|&&label| label).count() <= labels.len();
    // Rows of the rare and the common class, and the first row, so that a group's number is irrelevant.
    let mut sizes: BTreeMap<u32, ([usize; 2], usize)> = BTreeMap::new();
    for (row, (&group, &y)) in groups.iter().zip(labels).enumerate() {
        sizes.entry(group).or_insert(([0; 2], row)).0[usize::from(y != rare)] += 1;
    }
    let mut order: Vec<_> = sizes.into_iter().collect();
    order.sort_by_key(|&(_, (size, first))| (std::cmp::Reverse(size), first));
    let mut filled = vec![[0; 2]; count];
    let mut fold_of = BTreeMap::new();
    for (group, (size, _)) in order {
        let class = usize::from(size[0] == 0);
        let emptiest =
            (0..count).min_by_key(|&fold| (filled[fold][class], filled[fold][1 - class]));
        let fold = emptiest.unwrap_or(0);
        filled[fold] = [filled[fold][0] + size[0], filled[fold][1] + size[1]];
        fold_of.insert(group, fold);
    }
    groups.iter().map(|group| fold_of[group]).collect()
}
