//! What is particular to the maximum entropy machine.

use rand::RngExt;
use regretless_kernels::{Matrix, Seed};
use regretless_learn::{Features, Labels, Learner, Mem};

use crate::data::{fit, mean_distance, predict, shifted};

fn mem() -> Learner {
    Learner::Mem(Mem::default())
}

#[test]
fn recovers_the_true_probabilities_of_a_rare_outcome() {
    // No row is likelier positive than not, so the unweighted minimax rule would ignore the features.
    let mut rng = Seed::new(0).rng();
    let x: Matrix = Matrix::from_fn(4000, 3, |_, _| rng.random_range(-1.0..1.0));
    let truth: Vec<f64> =
        x.iter_rows().map(|row| 1.0 / (1.0 + (2.5 - 1.5 * row[0] + 0.5 * row[1]).exp())).collect();
    let y: Vec<bool> = truth.iter().map(|&chance| rng.random_bool(chance)).collect();
    let distance = mean_distance(&predict(&fit(&mem(), &x, &y), &x), &truth);
    assert!(distance < 0.015, "{distance}");
}

#[test]
fn is_not_made_confident_by_noise_that_it_can_separate() {
    let ((x, _), (rows, _), y) = (shifted(100, 200, 0), shifted(200, 200, 1), shifted(100, 1, 2).1);
    let prevalence = y.iter().filter(|&&y| y).count() as f64 / 100.0;
    assert!(mean_distance(&predict(&fit(&mem(), &x, &y), &rows), &[prevalence; 200]) < 0.1);
}

#[test]
fn calibrates_on_whole_groups() {
    // Each patient has five equal rows and a label that no feature predicts.
    let ((patients, _), outcomes) = (shifted(40, 100, 3), shifted(40, 1, 4).1);
    let groups: Vec<u32> = (0..200).map(|row| row % 40).collect();
    let features = Features::new(patients.select_rows((0..200).map(|row| row % 40)));
    let y = outcomes.repeat(5);
    let truth: Vec<f64> = outcomes.iter().map(|&y| y.into()).collect();
    let [leaked, grouped] = [None, Some(&groups[..])].map(|groups| {
        let model =
            mem().fit(&features, &Labels { groups, ..Labels::new(&y) }, Seed::new(0)).unwrap();
        mean_distance(&predict(&model, &patients), &truth)
    });
    assert!(leaked < 0.05 && grouped > 0.2, "{leaked} and {grouped}");
}
