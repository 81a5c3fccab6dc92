//! Fitted rules: their predictions, and storing them.

use regretless_kernels::Matrix;
use regretless_linear::minimax::{Model, Options, Penalty};
use regretless_linear::{Error, Loss};
use serde_json::{Value, json};

use crate::support::{Sample, assert_near, every_kind, fixed};

/// A stored model whose scores are its three features. This text must load in every release.
fn stored() -> Value {
    json!({
        "loss": "zero-one",
        "rule": { "classes": [7, 2, 5] },
        "coefficients": [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        "intercept": [0.0, 0.0, 0.0],
    })
}

#[test]
fn the_rule_projects_scores_on_the_simplex_and_draws_from_that() {
    let model: Model = serde_json::from_value(stored()).unwrap();
    let rows = Matrix::from_fn(4000, 3, |_, col| [1.5, 1.0, -3.0][col]);
    assert_eq!(model.probabilities(&rows).unwrap().row(0), [0.75, 0.25, 0.0]);
    assert_eq!(model.predict_classes(&rows).unwrap()[0], 2);

    let drawn = model.draw_classes(&rows, 9, 0).unwrap();
    let share = |label| drawn.iter().filter(|&&class| class == label).count() as f64 / 4000.0;
    assert_near(share(2), 0.75, 0.025);
    assert_eq!(share(7), 0.0);
    assert_eq!(model.draw_classes(&rows.select_rows(0..50), 9, 100).unwrap(), drawn[100..150]);
    assert_ne!(model.draw_classes(&rows, 10, 0).unwrap(), drawn);
}

#[test]
fn ties_go_to_the_commonest_class_and_bad_rows_are_named() {
    let model: Model = serde_json::from_value(stored()).unwrap();
    assert_eq!(model.predict_classes(&Matrix::zeros(1, 3)), Ok(vec![7]));
    let rows = Matrix::from_fn(2, 3, |row, _| [0.0, f64::NAN][row]);
    assert_eq!(model.predict_classes(&rows), Err(Error::Row { row: 1 }));
    assert!(matches!(model.predict_classes(&Matrix::zeros(1, 2)), Err(Error::Data(_))));
    assert!(matches!(model.predict_values(&rows), Err(Error::Option(_))));
}

#[test]
fn a_model_survives_storage() {
    for options in every_kind(0.05) {
        let model = Sample::new(30, 4, 3, 0).fit(&options).model;
        assert_eq!(
            serde_json::from_str::<Model>(&serde_json::to_string(&model).unwrap()).unwrap(),
            model
        );
    }
}

#[test]
fn a_damaged_model_is_refused() {
    for (key, value) in [
        ("loss", json!("squared")),
        ("rule", json!({ "classes": [7, 7, 5] })),
        ("rule", json!({ "classes": [1, 2] })),
        ("rule", json!({ "values": { "centre": 0.0, "rho": 1.0 } })),
        ("coefficients", json!([[1.0], [1.0], []])),
        ("coefficients", json!([])),
        ("intercept", json!([0.0])),
    ] {
        let mut damaged = stored();
        damaged[key] = value;
        assert!(
            serde_json::from_value::<Model>(damaged).unwrap_err().to_string().contains("damaged")
        );
    }
}

#[test]
fn a_model_narrowed_to_its_selected_columns_scores_alike() {
    let sample = Sample::new(80, 9, 2, 0);
    let model = sample.fit(&fixed(Loss::Log, Penalty::L1, 0.15)).model;
    let kept = model.selected();
    assert!((1..9).contains(&kept.len()));
    let narrow = Matrix::from_fn(1, kept.len(), |_, col| sample.features[(0, kept[col])]);
    let score = model.select_columns(&kept).scores(&narrow).unwrap()[(0, 0)];
    assert_near(score, model.scores(&sample.features).unwrap()[(0, 0)], 1e-12);
}

#[test]
fn the_generalisation_bound_is_offered_only_where_it_holds() {
    let sample = Sample::new(10_000, 1, 2, 0).with_features(|_, x| 2.0 * x.signum());
    let at = |epsilon| Options {
        intercept: false,
        standardize: false,
        ..fixed(Loss::ZeroOne, Penalty::L2, epsilon)
    };
    let bound = sample.fit(&at(0.4)).bound.unwrap();
    // R = 1, B = 2, M = 1/2 and √n = 100.
    assert_near(bound.excess_risk, 2.0 / 40.0 * (1.0 + (2.0 * 20f64.ln()).sqrt()), 1e-12);
    assert!(!bound.is_vacuous && sample.fit(&at(0.1)).bound.unwrap().is_vacuous);
    for options in
        [at(0.0), Options { intercept: true, ..at(0.4) }, Options { norm: Some(3.0), ..at(0.4) }]
    {
        assert_eq!(sample.fit(&options).bound, None);
    }
}
