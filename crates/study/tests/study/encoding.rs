//! Imputation and one-hot encoding.

use regretless_study::{Cohort, Encoder, Note, Pipeline, Recipe, Watch};
use serde_json::json;

use crate::cohorts::*;

fn encoder(sheet: &Sheet) -> Encoder {
    let settings = settings(json!({"methods": ["NaiveBayes"]}));
    let (cohort, recipe) =
        (Cohort::new(&sheet.table(), &settings).unwrap(), Recipe::new(&settings, &[]).unwrap());
    Pipeline::fit(&cohort, &recipe, Watch::default()).parts.remove(0).encoder
}

#[test]
fn new_rows_get_the_training_medians_and_levels() {
    let training = Sheet::noise(41, 0, 0)
        .with("complete", |row| (row as f64).powi(2) + 0.5)
        .with("gappy", |row| if row == 40 { String::new() } else { (row as f64 / 4.0).to_string() })
        .with("sex", |row| ["Male", "female"][row % 2]);
    let encoder: Encoder = serde_json::from_value(json!(encoder(&training))).unwrap();
    let new = Sheet::noise(3, 0, 0)
        .with("SEX", |row| ["MALE", "other", ""][row])
        .with("gappy", |row| ["", "1", "2"][row])
        .with("complete", |row| ["7", "NA", "8"][row]);
    let expected = [[7.0, 4.875, 0.0, 1.0], [400.5, 1.0, 0.0, 0.0], [8.0, 2.0, 0.0, 0.0]];
    assert_eq!(encoder.encode_table(&new.table()).unwrap().as_slice(), expected.as_flattened());
    assert_mentions(
        encoder.encode_table(&new.with("gappy", |_| "high").table()).unwrap_err(),
        &["gappy", "high"],
    );
}

#[test]
fn only_the_commonest_of_very_many_levels_are_encoded() {
    let sheet = Sheet::noise(600, 1, 0).with("town", |row| {
        format!("town {:03}", if row < 400 { 200 + row / 4 } else { row - 400 })
    });
    let levels = &encoder(&sheet).categories[0].levels;
    assert_eq!((levels.len(), levels[0].as_str()), (100, "town 200"));
    assert_eq!(
        past_labels(sheet.plan(json!({})).manifest().notes()),
        [Note::ManyLevels { column: "town".into(), levels: 300, kept: 100 }]
    );
}
