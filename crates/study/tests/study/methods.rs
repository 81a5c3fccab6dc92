//! `--methods`, the metrics and class weights.

use regretless_study::{Recipe, Results};
use serde_json::json;

use crate::cohorts::*;

fn recipe(methods: &str) -> Result<Recipe, String> {
    let methods: Vec<_> = methods.split(',').collect();
    Recipe::new(&settings(json!({"methods": methods})), &[]).map_err(|error| error.to_string())
}

fn probabilities(results: &Results, method: usize) -> Vec<f64> {
    let blocks = results.predictions.blocks.iter();
    blocks
        .flat_map(|block| block.predictions[method].clone().unwrap().values.0.into_vec())
        .collect()
}

#[test]
fn aggregators_combine_the_base_models_named_or_all_nine() {
    let sizes =
        |methods| recipe(methods).map(|it| (it.methods().len(), it.base_models().len())).unwrap();
    assert_eq!(
        ["classic", "modern", "", "MinimaxBlend"].map(sizes),
        [(24, 9), (9, 8), (33, 17), (1, 8)]
    );
    let alone = recipe("trimmedmean").unwrap();
    assert_eq!((alone.methods(), alone.base_models().len()), (vec!["TrimmedMean"], 9));
    let tuned = recipe("LogReg:C=0.1,l1_ratio=1,SimpleAverage,LogReg").unwrap();
    assert_eq!(tuned.base_models(), ["LogReg:C=0.1:l1_ratio=1", "LogReg"]);
}

#[test]
fn a_menus_aggregators_keep_its_members() {
    let members =
        |methods, method| recipe(methods).unwrap().only(method).unwrap().base_models().join(",");
    for (method, own) in [("TrimmedMean", "classic"), ("MinimaxBlend", "modern")] {
        for methods in
            ["", "modern,classic", "TrimmedMean,MinimaxBlend", "classic,modern,LogReg:C=9"]
        {
            assert_eq!(members(methods, method), members(own, method), "{methods}");
        }
    }
    assert_eq!(members("classic,MEM", "TrimmedMean"), members("classic", "TrimmedMean"));
    assert_eq!(members("modern,MEM", "MinimaxBlend"), members("modern", "MinimaxBlend") + ",MEM");
    assert_eq!(members("LogReg,MinimaxBlend", "MinimaxBlend"), members("modern", "MinimaxBlend"));
    assert_eq!(members("LogReg,Forest,MinimaxBlend", "MinimaxBlend"), "LogReg,Forest");
}

#[test]
fn a_bad_list_of_methods_names_its_mend() {
    for (methods, phrase) in [
        ("LogRge", "Did you mean \"LogReg\""),
        ("LogReg,logreg", "named twice"),
        ("LogReg:C", "key=value"),
        ("LogReg:C=-1", "cannot be -1"),
        ("LogReg:depth=3", "no setting"),
        ("TrimmedMean:k=2", "takes no settings"),
        ("LogReg,KNN_5,TrimmedMean", "at least 3"),
    ] {
        assert_mentions(recipe(methods).unwrap_err(), &["--methods", phrase]);
    }
}

#[test]
fn a_setting_reaches_its_learner_and_no_method_depends_on_its_company() {
    let sheet = Sheet::signal(150, 1);
    let results = sheet.run(
        json!({"methods": ["KNN_10", "KNN_5:n_neighbors=10", "KNN_5", "RF_100", "AdaptiveSelect"]}),
    );
    assert_eq!(probabilities(&results, 0), probabilities(&results, 1));
    assert_ne!(probabilities(&results, 0), probabilities(&results, 2));
    assert_eq!(
        probabilities(&results, 3),
        probabilities(&sheet.run(json!({"methods": ["RF_100"]})), 0)
    );
}

#[test]
fn each_metric_gives_the_value_that_theory_does() {
    let sheet = Sheet::signal(1500, 6);
    // The best possible values for two unit normals 1.406 apart, with a third of the rows positive.
    let expected = [
        ("auroc", 0.840),
        ("average_precision", 0.732),
        ("log_loss", 0.455),
        ("brier", 0.149),
        ("balanced_accuracy", 0.759),
        ("sensitivity@0.9", 0.550),
    ];
    for (metric, value) in expected {
        let results =
            sheet.run(json!({"methods": ["LogReg", "KNN_5"], "metric": metric, "repeats": 1}));
        assert_eq!(results.evaluation.selection.pick, "LogReg");
        assert_eq!(
            results.evaluation.pick_description.as_deref(),
            Some("a penalised logistic regression")
        );
        assert_near(best(&results), value, 0.06 * value + 0.01);
        assert!(tables(&results)[0].starts_with(&format!("task,repeat,fold,method,{metric}\n")));
    }
}

#[test]
fn balanced_weights_centre_the_probabilities() {
    let mean = |class_weight: &str| {
        let methods = ["LogReg", "NaiveBayes", "MetaStack_Ridge"];
        let results =
            Sheet::noise(300, 2, 0).run(json!({"methods": methods, "class_weight": class_weight}));
        [0, 2].map(|method| probabilities(&results, method).iter().sum::<f64>() / 600.0)
    };
    mean("none").into_iter().for_each(|mean| assert_near(mean, 1.0 / 3.0, 0.02));
    mean("balanced").into_iter().for_each(|mean| assert_near(mean, 0.5, 0.02));
}
