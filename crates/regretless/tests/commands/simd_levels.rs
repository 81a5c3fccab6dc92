//! Whole commands at every SIMD level that this CPU has, against the plain level.

use regretless::kernels::simd::at_each_level;
use serde_json::Value;

use crate::sandbox::{Sandbox, example};

/// The command's result at each level, plainest first, and the folder in which it ran.
fn at_all_levels(args: &str) -> Vec<(&'static str, Value, Sandbox)> {
    let run = |(level, ())| {
        let sandbox = Sandbox::new();
        for (name, source) in [("cohort.csv", "synthetic_cohort.csv"), ("scores.csv", "scores.csv")]
        {
            std::fs::copy(example(source), sandbox.path(name)).unwrap();
        }
        let mut command = sandbox.command(&format!("{args} --format json"));
        let output = command.env("REGRETLESS_SIMD", level).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        (level, serde_json::from_slice(&output.stdout).unwrap(), sandbox)
    };
    at_each_level(|| ()).into_iter().map(run).collect()
}

#[track_caller]
fn assert_alike(found: &Value, plain: &Value, tolerance: f64, place: &str) {
    match (found, plain) {
        (Value::Number(found), Value::Number(plain)) => {
            let (found, plain) = (found.as_f64().unwrap(), plain.as_f64().unwrap());
            let allowed = tolerance * plain.abs().max(1.0);
            assert!((found - plain).abs() <= allowed, "{place}: {found} is not {plain}");
        }
        (Value::Array(found), Value::Array(plain)) if found.len() == plain.len() => {
            for (at, (found, plain)) in found.iter().zip(plain).enumerate() {
                assert_alike(found, plain, tolerance, &format!("{place}[{at}]"));
            }
        }
        (Value::Object(found), Value::Object(plain)) if found.len() == plain.len() => {
            for (key, plain) in plain {
                assert_alike(&found[key], plain, tolerance, &format!("{place}.{key}"));
            }
        }
        _ => assert_eq!(found, plain, "{place}"),
    }
}

#[test]
fn select_gives_one_analysis() {
    for regret in ["absolute", "relative", "range"] {
        let results = at_all_levels(&format!("select scores.csv --regret {regret} --portfolio 2"));
        for (level, found, _) in &results[1..] {
            assert_alike(found, &results[0].1, 1e-12, level);
        }
    }
}

/// These learners' rankings do not turn on the last bits, so reading, the guards, the metrics and
/// the bootstrap must all agree closely.
#[test]
fn evaluate_gives_one_analysis() {
    let results = at_all_levels(
        "evaluate cohort.csv --targets Myeloid:AnyBlast --methods KNN_5,KNN_10,LogReg --repeats 2 --out run",
    );
    for (level, found, sandbox) in &results {
        assert!(sandbox.read("run/run.json").contains(&format!("\"{level}\"")));
        assert_alike(found, &results[0].1, 1e-4, level);
    }
}

#[test]
fn the_minimax_solvers_reach_one_objective() {
    for model in [
        "--penalty ridge --lambda 0.01",
        "--penalty l1 --epsilon 0.02",
        "--loss log --penalty l2 --epsilon 0.05",
        "--loss squared --penalty l1 --epsilon 0.02",
    ] {
        let results = at_all_levels(&format!(
            "minimax cohort.csv --target AnyBlast --ignore Myeloid:Mixed --no-cv --tolerance 1e-7 {model}"
        ));
        let objective = |result: &Value| result["objective"].as_f64().unwrap();
        for (level, found, _) in &results[1..] {
            assert!(
                (objective(found) - objective(&results[0].1)).abs() < 1e-6,
                "{model} at {level}"
            );
        }
    }
}
