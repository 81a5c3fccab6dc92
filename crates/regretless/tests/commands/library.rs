//! The jobs as a Rust program calls them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use regretless::study::{Plan, Progress, Watch};
use regretless::table::{Column, Table};
use regretless::{Control, Error, EvaluateJob, Threads};
use serde_json::json;

fn ward() -> Table {
    let column = |name, value: fn(u32) -> u32| {
        Column::from_numbers(name, (0..90).map(|row| value(row).into()).collect())
    };
    let dose = column("dose", |row| row % 7 + 3 * (row % 2));
    Table::new("ward", vec![dose, column("cured", |row| row % 2)]).unwrap()
}

fn job() -> EvaluateJob {
    let mut job = EvaluateJob::default();
    job.settings.targets = vec!["cured".into()];
    job.settings.methods = ["LogReg", "KNN_5", "AdaptiveSelect"].map(Into::into).into();
    job.settings.repeats = Some(2);
    job
}

#[test]
fn a_cancelled_job_stops_at_once_and_resumes_from_its_folder() {
    let (folder, mut job) = (tempfile::tempdir().unwrap(), job());
    job.files.out = Some(folder.path().join("run"));
    let run = |stop_at: u64| {
        let (threads, furthest) = (Threads::new(1).unwrap(), AtomicU64::new(0));
        let progress = |Progress { done, .. }| {
            furthest.fetch_max(done, Relaxed);
            if done >= stop_at {
                threads.cancel();
            }
        };
        let control = Control::on(&threads).with_progress(&progress);
        (regretless::evaluate(ward(), &job, control), furthest.into_inner())
    };
    // Each of the 10 outer folds fits 2 base models 6 times, so 30 fits finish 2 folds.
    assert!(matches!(run(30), (Err(Error::Cancelled), 30)));
    let (resumed, fits) = run(u64::MAX);
    assert_eq!(fits, 8 * 12);

    let plan = Plan::new(&ward(), &job.settings).unwrap();
    let whole = plan.evaluate(&Default::default(), Watch::default()).unwrap();
    assert_eq!(json!(resumed.unwrap().evaluation.selection), json!(whole.evaluation.selection));
}

#[test]
fn an_error_names_its_setting_as_data() {
    let error = Threads::new(5000).unwrap_err();
    let place = &error.problems()[0].place;
    assert_eq!(place.spelt(|setting| setting.name.to_uppercase()), "THREADS");
}
