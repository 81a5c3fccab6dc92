//! Checkpoints with a good checksum. One that loads must be fit to conclude a run with.
#![no_main]

use std::sync::LazyLock;

use regretless_fuzz::{sealed, use_one_thread};
use regretless_study::{Plan, Settings, UnitResult, Watch};
use regretless_table::read_from;

/// A seed starts like this, so that it depends on neither the run's id nor the release.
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
    let units = Vec::from_iter((0..plan.manifest().units()).map(run));
    let real = units[0].to_bytes(plan.manifest());
    let header: serde_json::Value =
        serde_json::from_slice(real.split(|&byte| byte == b'\n').next().unwrap()).unwrap();
    let start = format!(r#"{{"run":{},"release":{}"#, header["run"], header["release"]);
    let run = Run { plan, units, start };
    // Without this, a change of format could leave the fuzzer trying only the first checks.
    assert!(
        run.conclude_with(include_bytes!("../seeds/checkpoint/unit")).is_some(),
        "a stale seed"
    );
    run
});

impl Run {
    fn conclude_with(&self, input: &[u8]) -> Option<()> {
        let manifest = self.plan.manifest();
        let file = input
            .strip_prefix(START)
            .map_or(input.to_vec(), |rest| [self.start.as_bytes(), rest].concat());
        let loaded = UnitResult::from_bytes(&sealed(&file), manifest).ok()?;
        assert!(UnitResult::from_bytes(&loaded.to_bytes(manifest), manifest).is_ok());
        let (unit, mut units) = (loaded.unit(), self.units.clone());
        units[unit] = loaded;
        let results = manifest.conclude(units, &Default::default()).ok()?;
        results.write_scores(&mut std::io::sink()).unwrap();
        results.write_predictions(&mut std::io::sink()).unwrap();
        Some(())
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    use_one_thread();
    RUN.conclude_with(input);
});
