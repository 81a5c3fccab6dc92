use regretless_deploy::{FitOptions, Measure, Model, fit};
use regretless_metrics::Metric;
use regretless_study::{ClassWeight, Plan, Progress, Settings, Watch};

use crate::ward::*;

#[test]
fn fitting_a_folds_training_rows_gives_what_evaluate_measured() {
    let with_fold = |(row, line): (usize, String)| format!("{line},{}", row % 2);
    let lines: Vec<_> = lines(160, 2).into_iter().enumerate().map(with_fold).collect();
    let header = format!("{HEADER},fold");
    let settings = Settings {
        fold_column: Some("fold".into()),
        inner_folds: 3,
        methods: vec!["classic".into()],
        ..settings(&["death", "relapse"])
    };
    let plan = Plan::new(&table(&header, &lines), &settings).unwrap();
    let measured = plan.evaluate(&Default::default(), Watch::default()).unwrap().predictions;
    assert_eq!(measured.methods.len(), 24);

    let training = table(&header, &lines.iter().skip(1).step_by(2).collect::<Vec<_>>());
    for (at, candidate) in measured.methods.iter().enumerate() {
        let classifier = fitted(&training, &settings, &method(&candidate.name)).classifier;
        let predicted = classifier.predictions(&table(&header, &lines)).unwrap();
        let blocks: Vec<_> = measured.blocks.iter().filter(|block| block.fold == 0).collect();
        assert_eq!(blocks.len(), 2);
        for block in blocks {
            let held_out: Vec<f64> =
                block.rows.iter().map(|&row| predicted[block.task][(row as usize, 0)]).collect();
            assert_eq!(
                held_out,
                block.predictions[at].as_ref().unwrap().values.as_slice(),
                "{}",
                candidate.name
            );
        }
    }
}

#[test]
fn calibration_mends_the_risks_and_keeps_their_order() {
    let later = cohort(4000, 9);
    for name in ["KNN_5", "RF_100:n_estimators=10", "LogReg:C=0.002"] {
        let [raw, calibrated] = [false, true].map(|calibrate| {
            model(1500, &FitOptions { calibrate: Some(calibrate), ..method(name) })
        });
        let [raw, calibrated] =
            [raw, calibrated].map(|model| model.validate(&later, &Default::default()).unwrap());
        let value = |validation: &regretless_deploy::Validation, measure| {
            validation.targets[0].get(measure).unwrap().value
        };
        assert!((value(&raw, Measure::CalibrationSlope) - 1.0).abs() > 0.5, "{name}");
        assert!((value(&calibrated, Measure::CalibrationSlope) - 1.0).abs() < 0.25, "{name}");
        assert!(value(&calibrated, Measure::LogLoss) < value(&raw, Measure::LogLoss), "{name}");
        assert!(
            (value(&calibrated, Measure::Auroc) - value(&raw, Measure::Auroc)).abs() < 1e-3,
            "{name}"
        );
    }
}

/// On its own training rows a forest is all but perfect, so a threshold chosen there would miss by far.
#[test]
fn a_threshold_holds_on_new_rows() {
    let forest = method("RF_100:n_estimators=30");
    let wanted = [
        (Measure::Sensitivity, FitOptions { sensitivity: Some(0.85), ..forest.clone() }),
        (
            Measure::Specificity,
            FitOptions { specificity: Some(0.85), calibrate: Some(true), ..forest },
        ),
    ];
    for (measure, options) in wanted {
        let fitted = fitted(&cohort(1500, 1), &settings(&["death"]), &options);
        let promised = fitted.summary.targets[0].clone();
        assert!((0.85..0.88).contains(&promised.get(measure).unwrap().value));
        let later =
            Model::from(fitted.classifier).validate(&cohort(4000, 9), &Default::default()).unwrap();
        for measure in [Measure::Sensitivity, Measure::Specificity, Measure::Ppv, Measure::Npv] {
            let gap =
                later.targets[0].get(measure).unwrap().value - promised.get(measure).unwrap().value;
            assert!(gap.abs() < 0.06, "{measure:?} is off by {gap}");
        }
    }
}

/// Cross-validating the stacker alone, on fixed out-of-fold predictions, averages an AUROC of .59 here.
#[test]
fn a_stacker_finds_no_signal_in_noise() {
    let options = FitOptions { calibrate: Some(true), ..method("MetaStack_Ridge") };
    let summaries =
        (0..8).map(|seed| fitted(&cohort(120, seed), &settings(&["coin"]), &options).summary);
    let summaries: Vec<_> = summaries.collect();
    let mean = summaries
        .iter()
        .map(|summary| summary.targets[0].get(Measure::Auroc).unwrap().value)
        .sum::<f64>()
        / 8.0;
    assert!(mean < 0.55, "{mean}");
    assert!(
        summaries.iter().filter(|summary| mentions(&summary.warnings, "beat chance")).count() >= 6
    );
}

#[test]
fn a_metric_with_a_threshold_brings_it_along() {
    let settings =
        Settings { metric: Metric::Sensitivity { specificity: 0.8 }, ..settings(&["death"]) };
    let summary = fitted(&cohort(300, 1), &settings, &method("LogReg")).summary;
    assert!((0.8..0.81).contains(&summary.targets[0].get(Measure::Specificity).unwrap().value));
}

#[test]
fn only_models_that_keep_rows_say_so() {
    let cases = [
        ("LogReg", "", false),
        ("SVM_RBF", "", true),
        ("KNN_10", "", true),
        ("TrimmedMean", "", true),
        ("TrimmedMean", "LogReg,GBM_50,NaiveBayes", false),
        // One neighbour is never chosen over the true model, and so is not stored.
        ("AdaptiveSelect", "LogReg,KNN_5:n_neighbors=1", false),
    ];
    for (name, members, holds_rows) in cases {
        let settings = Settings {
            methods: members.split(',').map(Into::into).collect(),
            ..settings(&["death"])
        };
        let fitted = fitted(&cohort(200, 1), &settings, &method(name));
        assert_eq!(fitted.classifier.holds_rows(), holds_rows, "{name} of {members}");
        assert_eq!(mentions(&fitted.summary.warnings, "patients' rows"), holds_rows);
    }
}

#[test]
fn the_guards_of_evaluate_apply() {
    let with_leak = |line: String| format!("{line},{}", line.split(',').nth(5).unwrap());
    let leaking = table(
        &format!("{HEADER},discharged"),
        &lines(200, 1).into_iter().map(with_leak).collect::<Vec<_>>(),
    );
    let attempt =
        |table, options| fit(&table, &settings(&["death"]), &options, &[], Watch::default());
    assert_refused(attempt(leaking, method("LogReg")), &["discharged", "--trust"]);
    assert_refused(attempt(cohort(12, 1), method("LogReg")), &["too few"]);
    assert_eq!(model(100, &method("LogReg")).columns(), ["age", "marker", "noise", "unit"]);
}

#[test]
fn bad_options_are_named() {
    let attempt =
        |options| fit(&cohort(100, 1), &settings(&["death"]), &options, &[], Watch::default());
    assert_refused(attempt(method("TrimedMean")), &["--method:", "TrimmedMean"]);
    assert_refused(attempt(method("LogReg,RF_100")), &["one method"]);
    assert_refused(attempt(method("LogReg:C=1,RF_100")), &["one method"]);
    assert_refused(
        attempt(FitOptions { sensitivity: Some(90.0), ..method("LogReg") }),
        &["between 0 and 1"],
    );
    let both = FitOptions { sensitivity: Some(0.9), specificity: Some(0.9), ..method("LogReg") };
    assert_refused(attempt(both), &["one of the two"]);
}

/// On the inner folds that chose it, the best of many guesses would seem to beat chance.
#[test]
fn a_choice_among_base_models_is_measured_on_rows_that_had_no_say_in_it() {
    let guess = |neighbours| format!("KNN_5:n_neighbors={neighbours}");
    let methods =
        [1, 3, 7, 15, 31].map(guess).into_iter().chain(["NaiveBayes".into(), "LogReg".into()]);
    let settings = Settings { methods: methods.collect(), ..settings(&["coin"]) };
    let options = FitOptions { calibrate: Some(true), ..method("AdaptiveSelect") };
    let auroc = |seed| {
        let summary = fitted(&cohort(100, seed), &settings, &options).summary;
        summary.targets[0].get(Measure::Auroc).unwrap().value
    };
    let mean = (0..16).map(auroc).sum::<f64>() / 16.0;
    assert!((0.44..0.53).contains(&mean), "{mean}");
}

#[test]
fn class_weights_still_give_risks() {
    let settings = Settings { class_weight: ClassWeight::Balanced, ..settings(&["death"]) };
    let ratio = |calibrate| {
        let options = FitOptions { calibrate, ..method("LogReg") };
        let model = Model::from(fitted(&cohort(1000, 1), &settings, &options).classifier);
        let validation = model.validate(&cohort(2000, 2), &Default::default()).unwrap();
        validation.targets[0].get(Measure::ObservedToExpected).unwrap().value
    };
    assert!((ratio(None) - 1.0).abs() < 0.1 && ratio(Some(false)) < 0.8);
}

#[test]
fn the_blend_is_calibrated_without_another_round_of_fits() {
    let fits = |calibrate| {
        let done = std::sync::Mutex::new(Vec::new());
        let progress = |progress: Progress| done.lock().unwrap().push(progress.total);
        let options = FitOptions { calibrate, ..method("MinimaxBlend") };
        let watch = Watch { progress: &progress };
        let summary =
            fit(&cohort(80, 1), &settings(&["death"]), &options, &[], watch).unwrap().summary;
        assert!(summary.calibrated && !summary.holds_rows && summary.blend.is_some());
        done.into_inner().unwrap().into_iter().max().unwrap()
    };
    assert_eq!(fits(Some(true)), fits(Some(false)));
}
