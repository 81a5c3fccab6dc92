//! Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997).

use crate::Discrete;

/// Naive Bayes in which each feature also depends on its parent in a tree.
pub struct Tan {
    /// The parent of each feature; the root, feature 0, has none.
    pub parents: Vec<Option<usize>>,
    /// For each feature, `ln P(x_j | parent, +) − ln P(x_j | parent, −)`, a row per parent's level.
    evidence: Vec<Vec<Vec<f64>>>,
    prior: f64,
}

/// For each level of one feature, for each level of another, the rows of each class.
type Counts = Vec<Vec<[f64; 2]>>;

impl Tan {
    /// Takes the tree with the most `Σ I(X_i; X_j | Y)`, and adds 1 to each count of its tables.
    pub fn fit(features: &[Discrete], labels: &[bool]) -> Self {
        let information = |one: usize, other: usize| {
            conditional_information(&count(&features[one], &features[other], labels))
        };
        let parents = heaviest_tree(features.len(), information);
        let nothing = Discrete { levels: 1, codes: vec![0; labels.len()] };
        let evidence = |(feature, parent): (&Discrete, &Option<usize>)| {
            let parent = parent.map_or(&nothing, |parent| &features[parent]);
            count(parent, feature, labels).iter().map(|counts| log_ratios(counts)).collect()
        };
        let [negatives, positives] = totals(&nothing.counts(labels));
        Self {
            evidence: features.iter().zip(&parents).map(evidence).collect(),
            prior: ((positives + 1.0) / (negatives + 1.0)).ln(),
            parents,
        }
    }

    /// The log odds of the positive class for each row.
    pub fn scores(&self, features: &[Discrete]) -> Vec<f64> {
        let mut scores = vec![self.prior; features[0].codes.len()];
        for ((feature, parent), evidence) in features.iter().zip(&self.parents).zip(&self.evidence)
        {
            for (row, score) in scores.iter_mut().enumerate() {
                let above = parent.map_or(0, |parent| features[parent].codes[row]);
                *score += evidence[above][feature.codes[row]];
            }
        }
        scores
    }
}

fn count(one: &Discrete, other: &Discrete, labels: &[bool]) -> Counts {
    let mut counts = vec![vec![[0.0; 2]; other.levels]; one.levels];
    for ((&first, &second), &label) in one.codes.iter().zip(&other.codes).zip(labels) {
        counts[first][second][usize::from(label)] += 1.0;
    }
    counts
}

fn totals<'a>(counts: impl IntoIterator<Item = &'a [f64; 2]>) -> [f64; 2] {
    counts.into_iter().fold([0.0; 2], |sum, cell| [sum[0] + cell[0], sum[1] + cell[1]])
}

fn log_ratios(counts: &[[f64; 2]]) -> Vec<f64> {
    let [negatives, positives] = totals(counts).map(|total| total + counts.len() as f64);
    counts
        .iter()
        .map(|cell| ((cell[1] + 1.0) / positives * negatives / (cell[0] + 1.0)).ln())
        .collect()
}

/// `n · I(A; B | Y) = n [H(A, Y) + H(B, Y) − H(A, B, Y) − H(Y)]`.
fn conditional_information(counts: &Counts) -> f64 {
    let n_log_n = |cell: [f64; 2]| -> f64 { cell.iter().map(|n| n * n.max(1.0).ln()).sum() };
    let joint: f64 = counts.iter().flatten().copied().map(n_log_n).sum();
    let first: f64 = counts.iter().map(totals).map(n_log_n).sum();
    let column = |level: usize| totals(counts.iter().map(|row| &row[level]));
    let second: f64 = (0..counts[0].len()).map(column).map(n_log_n).sum();
    joint - first - second + n_log_n(totals(counts.iter().flatten()))
}

/// Prim's algorithm from node 0: each node's parent in a maximum spanning tree.
fn heaviest_tree(nodes: usize, weight: impl Fn(usize, usize) -> f64) -> Vec<Option<usize>> {
    let (mut parents, mut links) = (vec![None; nodes], vec![f64::MIN; nodes]);
    let (mut outside, mut newest) = (Vec::from_iter(1..nodes), 0);
    while !outside.is_empty() {
        for &node in &outside {
            let link = weight(newest, node);
            if link > links[node] {
                (links[node], parents[node]) = (link, Some(newest));
            }
        }
        outside.sort_by(|&a, &b| links[b].total_cmp(&links[a]));
        newest = outside.remove(0);
    }
    parents
}
