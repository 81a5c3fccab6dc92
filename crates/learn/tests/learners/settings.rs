use regretless_learn::{Learner, RandomForest};

#[test]
fn settings_change_by_name() {
    let mut forest = Learner::named("RF_100").unwrap();
    for (key, value) in
        [("N_estimators", "7"), ("max_depth", "2"), ("max_features", "3"), ("max_depth", "auto")]
    {
        forest.set(key, value).unwrap();
    }
    assert_eq!(
        forest,
        Learner::RandomForest(RandomForest { trees: 7, max_depth: None, max_features: Some(3) })
    );
}

#[test]
fn a_bad_setting_names_its_mend_and_changes_nothing() {
    let cases = [
        ("n_estimator", "5", "did you mean n_estimators"),
        ("n_estimators", "0", "from 1 to 100000"),
        ("n_estimators", "2.5", "a positive whole number"),
        ("n_estimators", "auto", "a positive whole number"),
        ("learning_rate", "NaN", "a number"),
    ];
    let mut boosting = Learner::named("GBM_50").unwrap();
    for (key, value, mend) in cases {
        let message = boosting.set(key, value).unwrap_err().to_string();
        assert!(message.contains(mend), "{message}");
    }
    assert_eq!(Some(boosting), Learner::named("GBM_50"));
}
