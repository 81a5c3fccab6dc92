//! Checkpoints, resuming, shards, and folders that must be left alone.

use std::fs;
use std::path::Path;

use regretless_select::Options;
use regretless_study::{
    BadCheckpoint, Error, Merged, Plan, RunFolder, RunRecord, UnitResult, Watch,
};
use serde_json::json;

use crate::cohorts::*;

fn plan(seed: u64) -> Plan {
    let methods = ["LogReg", "KNN_5", "AdaptiveSelect"];
    Sheet::signal(90, 1).plan(
        json!({"methods": methods, "metric": "balanced_accuracy", "decompose": true, "seed": seed}),
    )
}

fn open(path: &Path, plan: &Plan, shard: Option<&str>) -> Result<RunFolder, Error> {
    RunFolder::open(
        path,
        plan.manifest(),
        &Options::default(),
        shard.map(|shard| shard.parse().unwrap()),
    )
}

/// Runs what the folder lacks, and gives the numbers of those units.
fn work(path: &Path, plan: &Plan, shard: Option<&str>) -> Result<Vec<usize>, Error> {
    let folder = open(path, plan, shard)?;
    let remaining = folder.resume()?.remaining;
    plan.run_units(&remaining, Watch::default(), &|unit| folder.save_unit(unit))?;
    Ok(remaining)
}

fn merged_tables(folders: &[&Path]) -> Result<[String; 2], Error> {
    let Merged { manifest, units, options } =
        Merged::read(&folders.iter().map(|&folder| folder.into()).collect::<Vec<_>>())?;
    Ok(tables(&manifest.conclude(units, &options)?))
}

#[test]
fn a_unit_reads_back_exactly_and_no_cut_or_changed_byte_passes() {
    let (plan, other) = (plan(0), plan(1));
    let unit = plan.run_unit(7, Watch::default()).unwrap();
    let bytes = unit.to_bytes(plan.manifest());
    assert_eq!(UnitResult::from_bytes(&bytes, plan.manifest()), Ok(unit));
    assert_eq!(UnitResult::from_bytes(&bytes, other.manifest()), Err(BadCheckpoint::Foreign));
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        for damaged in [&bytes[..at], &changed] {
            assert_eq!(
                UnitResult::from_bytes(damaged, plan.manifest()),
                Err(BadCheckpoint::Damaged)
            );
        }
    }
}

#[test]
fn a_resumed_run_redoes_only_what_is_missing_or_damaged() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), plan(0));
    let path = folder.path();
    assert_eq!(work(path, &plan, None).unwrap().len(), 10);
    fs::remove_file(path.join("checkpoints/00002.unit")).unwrap();
    fs::write(path.join("checkpoints/00008.unit"), "cut short").unwrap();
    assert_eq!(work(path, &plan, None).unwrap(), [2, 8]);
    assert!(merged_tables(&[path]).unwrap() == tables(&evaluate(&plan)));
}

#[test]
fn shards_merge_to_the_whole_and_the_odd_one_is_named() {
    let (root, plan, other) = (tempfile::tempdir().unwrap(), plan(0), plan(1));
    let [one, two, three, foreign] =
        ["one", "two", "three", "foreign"].map(|name| root.path().join(name));
    assert_eq!(work(&one, &plan, Some("1/3")).unwrap(), [0, 3, 6, 9]);
    work(&two, &plan, Some("2/3")).unwrap();
    work(&three, &plan, Some("3/3")).unwrap();
    work(&foreign, &other, Some("2/3")).unwrap();
    assert!(merged_tables(&[&three, &one, &two, &one]).unwrap() == tables(&evaluate(&plan)));

    assert_mentions(
        merged_tables(&[&foreign, &one, &three]).unwrap_err(),
        &["foreign: it is no shard", "--seed was 1"],
    );
    assert_mentions(merged_tables(&[&one, root.path()]).unwrap_err(), &["there is no run here"]);
    fs::remove_file(three.join("checkpoints/00005.unit")).unwrap();
    assert_mentions(
        merged_tables(&[&one, &three]).unwrap_err(),
        &["shard 2/3 is missing", "shard 3/3 is unfinished"],
    );
}

/// Makes checkpoints look like those of an earlier release.
fn age(folder: &Path, units: impl IntoIterator<Item = usize>) {
    for unit in units {
        let path = folder.join(format!("checkpoints/{unit:05}.unit"));
        let bytes = fs::read(&path).unwrap();
        let (line, numbers) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap());
        let mut header: serde_json::Value = serde_json::from_slice(line).unwrap();
        header["release"] = "0.0.9".into();
        let body = [header.to_string().as_bytes(), &numbers[..numbers.len() - 32]].concat();
        fs::write(path, [&body[..], blake3::hash(&body).as_bytes()].concat()).unwrap();
    }
}

#[test]
fn the_units_of_an_earlier_release_count_only_as_a_whole_run() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), plan(0));
    let path = folder.path();
    work(path, &plan, None).unwrap();
    age(path, 0..10);
    assert_eq!(work(path, &plan, None).unwrap(), [0; 0]);
    let mut units = Merged::read(&[path.into()]).unwrap().units;
    let whole = plan.manifest().conclude(units.clone(), &Options::default()).unwrap();
    assert_mentions(whole.evaluation.version, &["fits by 0.0.9"]);
    units[3] = plan.run_unit(3, Watch::default()).unwrap();
    let mixed = plan.manifest().conclude(units, &Options::default());
    assert_mentions(mixed.unwrap_err(), &["one release"]);

    fs::remove_file(path.join("checkpoints/00009.unit")).unwrap();
    assert_eq!(open(path, &plan, None).unwrap().resume().unwrap().outdated, 9);
    assert_eq!(work(path, &plan, None).unwrap().len(), 10);
    age(path, [2, 5]);
    assert_eq!(work(path, &plan, None).unwrap(), [2, 5]);
}

#[test]
fn shards_of_two_releases_are_not_merged() {
    let (root, plan) = (tempfile::tempdir().unwrap(), plan(0));
    let [one, two] = ["one", "two"].map(|name| root.path().join(name));
    work(&one, &plan, Some("1/2")).unwrap();
    work(&two, &plan, Some("2/2")).unwrap();
    age(&two, [1, 3, 5, 7, 9]);
    let refusal = merged_tables(&[&one, &two]).unwrap_err();
    assert_mentions(refusal, &["shard 2/2 is unfinished", "another release"]);
    age(&one, [0, 2, 4, 6, 8]);
    assert!(merged_tables(&[&one, &two]).unwrap() == tables(&evaluate(&plan)));
}

#[test]
fn a_folder_is_never_shared_or_taken_over() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), plan(0));
    let path = folder.path();
    fs::write(path.join("scores.csv"), "mine").unwrap();
    assert_mentions(open(path, &plan, None).unwrap_err(), &["scores.csv would be overwritten"]);
    assert_mentions(open(&path.join("scores.csv"), &plan, None).unwrap_err(), &["it is a file"]);
    assert_eq!(fs::read_dir(path).unwrap().count(), 1);

    fs::rename(path.join("scores.csv"), path.join("notes.csv")).unwrap();
    let held = open(path, &plan, None).unwrap();
    assert_mentions(open(path, &plan, None).unwrap_err(), &["another run is using"]);
    drop(held);
    let mut changes = json!(RunRecord::read(path).unwrap().settings);
    assert_mentions(
        open(path, &Sheet::signal(90, 2).plan(changes.clone()), None).unwrap_err(),
        &["other data"],
    );
    changes["inner_folds"] = 3.into();
    assert_mentions(
        open(path, &Sheet::signal(90, 1).plan(changes), None).unwrap_err(),
        &["--inner-folds was 5"],
    );

    fs::write(path.join("run.json"), r#"{"format": 99}"#).unwrap();
    assert_mentions(open(path, &plan, None).unwrap_err(), &["format 99", "later release"]);
}

#[test]
fn a_write_that_fails_stops_the_run_and_loses_no_finished_unit() {
    let (root, plan) = (tempfile::tempdir().unwrap(), plan(0));
    let (folder, blocked) =
        (open(root.path(), &plan, None).unwrap(), root.path().join("checkpoints/00004.unit"));
    fs::create_dir(&blocked).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let failed = pool.install(|| {
        plan.run_units(&Vec::from_iter(0..10), Watch::default(), &|unit| folder.save_unit(unit))
    });
    assert_mentions(failed.unwrap_err(), &["cannot write", "00004.unit"]);
    drop(folder);
    fs::remove_dir(blocked).unwrap();
    assert_eq!(work(root.path(), &plan, None).unwrap()[0], 4);
}

/// Release 0.1 wrote the folder, from 40 synthetic rows. It must never be written anew.
#[test]
fn a_stored_folder_of_format_1_still_opens() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/run-format-1");
    assert_eq!(RunRecord::read(&stored).unwrap().settings.unwrap().targets, ["ill"]);
    let expected = ["scores.csv", "predictions.csv"]
        .map(|name| fs::read_to_string(stored.join(name)).unwrap());
    assert_eq!(merged_tables(&[&stored]).unwrap(), expected);
}
