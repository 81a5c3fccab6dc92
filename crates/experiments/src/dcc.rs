//! The discrete Chebyshev classifier (Eban, Mezuman and Globerson, 2014) on the marginals of
//! `(x_j, y)`: the least worst-case hinge loss over all distributions that have them.
//!
//! ```text
//! min Σ_j ⟨v_j, μ_j⟩ + max_{y,c} { [c ≠ y] + Σ_j max_a (w_j(a,c) − w_j(a,y) − v_j(a,y)) }
//! ```
//!
//! For two classes this linear program needs no solver. Its dual asks for the largest mass `m` of
//! cases that both classes can share: `r_j(a) ≤ min_y μ_j(a,y)` and `Σ_a r_j(a) = m` for every `j`.
//! So its value is `2 min_j Σ_a min_y μ_j(a,y)`, and the vote of that one feature's levels attains it.

use crate::Discrete;

/// A solution of the program, with weight on one feature.
pub struct Dcc {
    /// The feature with the least training error by itself.
    pub feature: usize,
    /// `w(a, +) − w(a, −)` for each of its levels.
    pub weights: Vec<f64>,
    /// The program's value.
    pub worst_case_hinge: f64,
}

impl Dcc {
    /// Solves the program. A level that leaves its weight open goes to the larger class.
    pub fn fit(features: &[Discrete], labels: &[bool]) -> Self {
        let mistakes = |feature: &Discrete| -> f64 {
            feature.counts(labels).iter().map(|cell| cell[0].min(cell[1])).sum()
        };
        let (feature, fewest) = (features.iter().map(mistakes).enumerate())
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("there is a feature");
        let lean = crate::positive_share(labels) - 0.5;
        let vote = |cell: &[f64; 2]| (cell[1] - cell[0] + lean).signum();
        Self {
            feature,
            weights: features[feature].counts(labels).iter().map(vote).collect(),
            worst_case_hinge: 2.0 * fewest / labels.len() as f64,
        }
    }

    /// The score of the positive class less that of the negative, for each row.
    pub fn scores(&self, features: &[Discrete]) -> Vec<f64> {
        features[self.feature].codes.iter().map(|&code| self.weights[code]).collect()
    }
}
