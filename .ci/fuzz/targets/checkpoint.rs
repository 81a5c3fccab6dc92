//! Checkpoints with a good checksum. One that loads must be fit to conclude a run with.
#![no_main]

use std::sync::LazyLock;

use regretless_fuzz::{sealed, use_one_thread};
use regretless_study::{Plan, Settings, UnitResult, Watch};
use regretless_table::read_from;

/// A seed starts like this, so that it does not depend on the run's id.
const START: &[u8] = br#"{"run":"""#;

struct Run {
    plan: Plan,
    units: Vec<UnitResult>,
    start: String,
}

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let file = include_bytes!("../../../crates/deploy/tests/format-1/cohort.csv");
    let table = read_from("cohort", &file[..], &Default::default()).unwrap();
    let names = |list: &str| list.split(',').map(Into::into).collect();
    let settings = Settings {
        targets: names("death"),
        ignore: names("relapse"),
        methods: names("LogReg,NaiveBayes,SimpleAverage"),
        repeats: Some(1),
        decompose: true,
        ..Settings::default()
    };
    let plan = Plan::new(&table, &settings).unwrap();
    let run = |unit| plan.run_unit(unit, Watch::default()).unwrap();
    let units = (0..plan.outline().units()).map(run).collect();
    let start = format!(r#"{{"run":{}"#, serde_json::json!(plan.outline())["id"]);
    Run { plan, units, start }
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    use_one_thread();
    let outline = RUN.plan.outline();
    let file = input
        .strip_prefix(START)
        .map_or(input.to_vec(), |rest| [RUN.start.as_bytes(), rest].concat());
    let Ok(loaded) = UnitResult::from_bytes(&sealed(&file), outline) else { return };
    assert!(UnitResult::from_bytes(&loaded.to_bytes(outline), outline).is_ok());
    let (unit, mut units) = (loaded.unit(), RUN.units.clone());
    units[unit] = loaded;
    if let Ok(results) = outline.conclude(units, &Default::default()) {
        results.write_scores(&mut std::io::sink()).unwrap();
        results.write_predictions(&mut std::io::sink()).unwrap();
    }
});
