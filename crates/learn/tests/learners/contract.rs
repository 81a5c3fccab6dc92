//! What every learner must do.

use regretless_data::{Frame, Schema};
use regretless_kernels::{Matrix, Seed};
use regretless_learn::{Features, FitError, Labels, Query, predict_all, predict_frame};

use crate::data::{auroc, configured, fit, learners, mean_distance, predict, shifted};

#[test]
fn finds_a_signal() {
    let ((x, y), (rows, truth)) = (shifted(300, 8, 0), shifted(400, 8, 1));
    for (name, learner) in learners() {
        let score = auroc(&truth, &predict(&fit(&learner, &x, &y), &rows));
        assert!(score > 0.9, "{name}: {score}, where the best possible is 0.967");
    }
}

/// The shapes are tall and wide enough for each kind of sharing.
#[test]
fn gives_one_model_at_any_thread_count() {
    for (height, width) in [(2500, 40), (13_000, 24), (210, 1500)] {
        let ((x, y), (rows, _)) = (shifted(height, width, 2), shifted(600, width, 3));
        for (name, learner) in learners() {
            let [alone, together] = [1, 3].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| predict_all(&[&fit(&learner, &x, &y)], &rows))
            });
            assert_eq!(alone, together, "{name} at {height} × {width}");
        }
    }
}

#[test]
fn predicts_a_row_alike_whatever_stands_beside_it() {
    let ((x, y), (rows, _)) = (shifted(120, 37, 4), shifted(530, 37, 5));
    for (name, learner) in learners() {
        let model = fit(&learner, &x, &y);
        let singly = (0..rows.rows()).map(|row| predict(&model, &rows.select_rows([row]))[0]);
        assert_eq!(predict_all(&[&model], &rows)[0], singly.collect::<Vec<_>>(), "{name}");
        assert!(predict(&model, &rows.select_rows([])).is_empty());
    }
}

#[test]
fn sharing_features_and_a_query_changes_nothing() {
    let ((x, y), (rows, _)) = (shifted(90, 5, 6), shifted(30, 5, 7));
    let (features, query) = (Features::new(x.clone()), Query::new(&rows));
    for y in [y.iter().rev().copied().collect(), y] {
        for (name, learner) in learners() {
            let shared = learner.fit(&features, &Labels::new(&y), Seed::new(1)).unwrap();
            assert_eq!(shared.predict(&query), predict(&fit(&learner, &x, &y), &rows), "{name}");
        }
    }
}

#[test]
fn ignores_the_units_of_the_features() {
    let ((x, y), (rows, _)) = (shifted(150, 4, 8), shifted(60, 4, 9));
    for (name, learner) in learners() {
        let plain = predict(&fit(&learner, &x, &y), &rows);
        for (unit, offset) in [(1e300, 0.0), (1e-300, 0.0), (1e-3, 1e7)] {
            let convert = |x: &Matrix| x.map(|value| value * unit + offset);
            let converted = predict(&fit(&learner, &convert(&x), &y), &convert(&rows));
            assert!(mean_distance(&plain, &converted) < 2e-3, "{name} in units of {unit:e}");
        }
    }
}

#[test]
fn separates_one_perfect_feature_and_survives_wild_rows() {
    let x = Matrix::from_fn(200, 1, |row, _| row as f64 + if row < 150 { 0.0 } else { 50.0 });
    let y: Vec<bool> = (0..200).map(|row| row >= 150).collect();
    for (name, learner) in learners() {
        let model = fit(&learner, &x, &y);
        assert_eq!(auroc(&y, &predict(&model, &x)), 1.0, "{name}");
        predict(&model, &Matrix::from_vec(2, 1, vec![f64::MAX, f64::MIN]));
    }
}

#[test]
fn ties_all_rows_when_the_features_are_constant() {
    let (x, y) = (Matrix::from_fn(60, 3, |_, col| col as f64), shifted(60, 1, 10).1);
    for (name, learner) in learners() {
        assert_eq!(auroc(&y, &predict(&fit(&learner, &x, &y), &x)), 0.5, "{name}");
    }
}

#[test]
fn fits_a_single_positive() {
    let (x, y) = (shifted(12, 2, 11).0, Vec::from_iter((0..12).map(|row| row == 3)));
    for (_, learner) in learners() {
        predict(&fit(&learner, &x, &y), &x);
    }
}

#[test]
fn leans_toward_the_heavier_class() {
    let ((x, y), (rows, _)) = (shifted(300, 1, 12), shifted(200, 1, 13));
    let features = Features::new(x);
    for (name, learner) in learners() {
        let [plain, weighted] = [Labels::new(&y), Labels::new(&y).balanced()].map(|labels| {
            predict(&learner.fit(&features, &labels, Seed::new(0)).unwrap(), &rows)
                .iter()
                .sum::<f64>()
        });
        assert!(weighted > 1.1 * plain, "{name}: {weighted} against {plain}");
    }
}

#[test]
fn refuses_what_cannot_be_learned_from() {
    let (x, y) = shifted(30, 2, 14);
    let gap = Matrix::from_fn(30, 2, |row, col| if row == 7 { f64::NAN } else { x[(row, col)] });
    let infinite = gap.map(|value| if value.is_nan() { f64::INFINITY } else { 1.0 });
    let cases = [
        (&infinite, &y[..], "infinite"),
        (&x, &[true; 30][..], "one class"),
        (&x, &y[1..], "each row"),
        (&gap, &y, "NaN"),
        (&Matrix::zeros(30, 0), &y, "no features"),
    ];
    for (name, learner) in learners() {
        for (x, y, cause) in
            cases.into_iter().filter(|case| case.2 != "NaN" || !learner.is_modern())
        {
            let result = learner.fit(&Features::new(x.clone()), &Labels::new(y), Seed::new(0));
            assert!(matches!(result, Err(FitError::Data(text)) if text.contains(cause)), "{name}");
        }
    }
}

#[test]
fn many_levels_give_the_model_of_their_indicators() {
    let (rows, levels) = (6000, vec![100; 30]);
    let (numbers, y) = shifted(rows, 32, 15);
    let values = Matrix::from_fn(rows, 32, |row, column| match numbers[(row, column)] {
        value if column < 2 => value,
        value if value < -2.0 => f64::NAN,
        value => (value * 20.0).rem_euclid(100.0).floor(),
    });
    let frame =
        Frame { schema: Schema { medians: vec![0.0; 2], levels }.into(), values: values.into() };
    let (typed, dense) = (Features::of(frame.clone()), Features::new(frame.clone().into_dense()));
    for learner in [
        configured("LogReg", &[("C", "0.001")]),
        configured("NaiveBayes", &[]),
        configured("GBM_50", &[("n_estimators", "3")]),
    ] {
        let [typed, dense] =
            [&typed, &dense].map(|x| learner.fit(x, &Labels::new(&y), Seed::new(0)).unwrap());
        let predicted = predict_frame(&[&typed, &dense], &frame);
        assert!(mean_distance(&predicted[0], &predicted[1]) < 1e-4, "{learner:?}");
    }
}
