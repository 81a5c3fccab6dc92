use microlp::{ComparisonOp, OptimizationDirection, Problem};
use regretless_experiments::{Dcc, Discrete, Tan};

use crate::chained;

/// The share of rows with this label and these `(feature, level)` pairs.
fn share(features: &[Discrete], labels: &[bool], label: bool, levels: &[(usize, usize)]) -> f64 {
    let matches = |&row: &usize| {
        labels[row] == label && levels.iter().all(|&(j, a)| features[j].codes[row] == a)
    };
    (0..labels.len()).filter(matches).count() as f64 / labels.len() as f64
}

/// The DCC's linear program as it is stated, with `w` free or held at `fixed`.
fn chebyshev_program(features: &[Discrete], labels: &[bool], fixed: Option<&Dcc>) -> f64 {
    const FREE: (f64, f64) = (-100.0, 100.0);
    let mut program = Problem::new(OptimizationDirection::Minimize);
    let worst = program.add_var(1.0, FREE);
    let mut sums = [(); 4].map(|()| vec![(worst, 1.0)]);
    for j in 0..features.len() {
        let maxima = [(); 4].map(|()| program.add_var(0.0, FREE));
        for a in 0..3 {
            let v =
                [false, true].map(|y| program.add_var(share(features, labels, y, &[(j, a)]), FREE));
            let held = fixed.map(|dcc| if dcc.feature == j { dcc.weights[a] } else { 0.0 });
            let w = [0.0, 1.0].map(|c| program.add_var(0.0, held.map_or(FREE, |w| (c * w, c * w))));
            for (pair, &most) in maxima.iter().enumerate() {
                let (y, c) = (pair / 2, pair % 2);
                let mut terms = vec![(most, 1.0), (v[y], 1.0)];
                if c != y {
                    terms.extend([(w[c], -1.0), (w[y], 1.0)]);
                }
                program.add_constraint(terms, ComparisonOp::Ge, 0.0);
            }
        }
        sums.iter_mut().zip(maxima).for_each(|(sum, most)| sum.push((most, -1.0)));
    }
    for (pair, sum) in sums.into_iter().enumerate() {
        program.add_constraint(sum, ComparisonOp::Ge, f64::from(pair / 2 != pair % 2));
    }
    program.solve().unwrap().into_solution().unwrap().objective()
}

#[test]
fn dcc_solves_its_linear_program() {
    for seed in 0..12 {
        let (features, labels) = chained(15 + 20 * seed as usize, 4, seed);
        let dcc = Dcc::fit(&features, &labels);
        for fixed in [None, Some(&dcc)] {
            let value = chebyshev_program(&features, &labels, fixed);
            assert!((value - dcc.worst_case_hinge).abs() < 1e-8, "seed {seed}: {value}");
        }
    }
}

#[test]
fn tan_finds_the_best_of_all_trees() {
    for seed in 0..8 {
        let (features, labels) = chained(200, 5, seed);
        let information = |i: usize, j: usize| -> f64 {
            let term = |cell: usize| {
                let (one, other) = ((i, cell % 3), (j, cell / 3 % 3));
                let p = |levels: &[(usize, usize)]| share(&features, &labels, cell >= 9, levels);
                p(&[one, other]) * (p(&[one, other]) * p(&[]) / p(&[one]) / p(&[other])).ln()
            };
            (0..18).map(term).filter(|term| term.is_finite()).sum()
        };
        let table: Vec<Vec<f64>> =
            (0..5).map(|i| (0..5).map(|j| information(i, j)).collect()).collect();
        let weight = |parents: &[usize; 5]| (1..5).map(|j| table[j][parents[j]]).sum::<f64>();
        let is_tree =
            |parents: &[usize; 5]| (0..5).all(|j| (0..5).fold(j, |node, _| parents[node]) == 0);
        let all = (0..625).map(|code| [0, code % 5, code / 5 % 5, code / 25 % 5, code / 125]);
        let best = all.filter(is_tree).map(|parents| weight(&parents)).fold(0.0, f64::max);

        let tan = Tan::fit(&features, &labels);
        let found = std::array::from_fn(|j| tan.parents[j].unwrap_or(0));
        assert!(is_tree(&found) && (weight(&found) - best).abs() < 1e-12, "seed {seed}");
    }
}

#[test]
fn tan_multiplies_smoothed_conditionals() {
    let (features, labels) = chained(60, 4, 0);
    let tan = Tan::fit(&features, &labels);
    for (row, score) in tan.scores(&features).into_iter().enumerate() {
        let [negative, positive] = [false, true].map(|y| {
            let count = |levels: &[(usize, usize)]| 60.0 * share(&features, &labels, y, levels);
            let own = |j: usize| (j, features[j].codes[row]);
            let conditional = |j: usize| {
                let given = Vec::from_iter(tan.parents[j].map(own));
                (count(&[&given[..], &[own(j)]].concat()) + 1.0) / (count(&given) + 3.0)
            };
            (count(&[]) + 1.0) * (0..4).map(conditional).product::<f64>()
        });
        assert!((score - (positive / negative).ln()).abs() < 1e-10);
    }
}
