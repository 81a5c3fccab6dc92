//! A synthetic cohort whose true risks are known.

use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_deploy::{FitOptions, Fitted, Model, Predicted, fit};
use regretless_error::Message;
use regretless_kernels::Seed;
use regretless_kernels::math::sigmoid;
use regretless_study::{Settings, Watch};
use regretless_table::{Table, read_from};

pub const HEADER: &str = "id,age,marker,noise,unit,death,relapse,coin";

/// CSV rows. `marker` and `relapse` have gaps, and `coin` has nothing to do with any feature.
pub fn lines(rows: usize, seed: u64) -> Vec<String> {
    let mut rng = Seed::new(seed).rng();
    let line = |row: usize| {
        let [age, marker, noise]: [f64; 3] = std::array::from_fn(|_| rng.sample(StandardNormal));
        let unit = rng.random_range(0..3);
        let risks = [sigmoid(age + marker - 1.0), sigmoid(unit as f64 - age - 1.0), 0.3];
        let [death, relapse, coin] = risks.map(|risk| rng.random_bool(risk));
        let marker = if row % 9 == 4 { String::new() } else { marker.to_string() };
        let relapse = if row % 7 == 3 { "" } else { ["no", "yes"][usize::from(relapse)] };
        let (age, unit) = (60.0 + 10.0 * age, ["east", "west", "north"][unit]);
        format!(
            "P{row},{age},{marker},{noise},{unit},{},{relapse},{}",
            u8::from(death),
            u8::from(coin)
        )
    };
    (0..rows).map(line).collect()
}

pub fn table(header: &str, lines: &[impl AsRef<str>]) -> Table {
    let lines: Vec<&str> = lines.iter().map(AsRef::as_ref).collect();
    read_from(
        "ward.csv",
        format!("{header}\n{}\n", lines.join("\n")).as_bytes(),
        &Default::default(),
    )
    .unwrap()
}

pub fn cohort(rows: usize, seed: u64) -> Table {
    table(HEADER, &lines(rows, seed))
}

/// Settings for some of the outcomes, which ignore the others.
pub fn settings(targets: &[&str]) -> Settings {
    let (targets, ignore) = ["death", "relapse", "coin"]
        .map(String::from)
        .into_iter()
        .partition(|name| targets.contains(&&**name));
    Settings { targets, ignore, ..Settings::default() }
}

pub fn method(name: &str) -> FitOptions {
    FitOptions { method: name.into(), ..FitOptions::default() }
}

pub fn fitted(cohort: &Table, settings: &Settings, options: &FitOptions) -> Fitted {
    fit(cohort, settings, options, &[], Watch::default()).unwrap()
}

/// A model of `death`.
pub fn model(rows: usize, options: &FitOptions) -> Model {
    fitted(&cohort(rows, 1), &settings(&["death"]), options).classifier.into()
}

/// A minimax model of `death` that reads every feature.
pub fn minimax(rows: usize) -> Model {
    let settings = regretless_study::minimax::Settings {
        target: "death".into(),
        ignore: vec!["relapse".into(), "coin".into()],
        lambda: Some(0.01),
        penalty: Some(regretless_study::minimax::Penalty::Ridge),
        cv: false,
        ..Default::default()
    };
    let cohort = cohort(rows, 1);
    let fitted = regretless_study::minimax::fit(&cohort, &settings, Watch::default()).unwrap();
    Model::minimax(fitted.model, &cohort, &fitted.na, &settings).unwrap()
}

/// The first column of predictions.
pub fn risks(model: &Model, rows: &Table) -> Vec<f64> {
    match model.predict(rows, &Default::default()).unwrap().0.columns.remove(0) {
        Predicted::Numbers(risks) => risks,
        Predicted::Labels(_) => panic!("the first column holds no numbers"),
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, regretless_deploy::Error>, phrases: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "{phrase:?} is not in: {message}");
    }
}

pub fn mentions(warnings: &[Message], phrase: &str) -> bool {
    warnings.iter().any(|warning| warning.text().contains(phrase))
}
