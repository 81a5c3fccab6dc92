//! Tasks that have no say in the pick.

use regretless_select::{LeftOut, Options};
use regretless_study::{Note, Results, Watch};
use serde_json::json;

use crate::cohorts::*;

const QUICK: [&str; 3] = ["LogReg", "NaiveBayes", "KNN_10"];

fn with_coin(rows: usize) -> Sheet {
    let coin = normals(rows, 41);
    Sheet::signal(rows, 3).with("coin", |row| u8::from(coin[row] > 0.8))
}

fn left_out(results: &Results) -> Vec<(&str, LeftOut)> {
    results.evaluation.selection.left_out.iter().map(|(task, why)| (task, *why)).collect()
}

fn says_nothing_beats_chance(results: &Results) -> bool {
    notes(results).iter().any(|note| matches!(note, Note::NoSignal { all: true, .. }))
}

#[test]
fn a_task_of_noise_is_listed_and_has_no_say() {
    let plan = with_coin(200).plan(json!({"targets": ["y", "coin"], "methods": QUICK}));
    let weighted = |weights: &str| {
        let options = Options { weights: Some(weights.parse().unwrap()), ..Options::default() };
        plan.evaluate(&options, Watch::default()).unwrap()
    };
    for results in [evaluate(&plan), weighted("y=1,coin=50")] {
        let selection = &results.evaluation.selection;
        assert_eq!(left_out(&results), [("coin", LeftOut::NoSignal)]);
        assert_eq!((selection.best().max_regret, results.evaluation.tasks.len()), (0.0, 2));
        assert!(
            notes(&results).contains(&Note::NoSignal { tasks: vec!["coin".into()], all: false })
        );
        assert!(!notes(&results).iter().any(|note| matches!(note, Note::FewCases { .. })));
    }
    let only_noise_counts = weighted("y=0,coin=1");
    assert!(
        says_nothing_beats_chance(&only_noise_counts) && left_out(&only_noise_counts).is_empty()
    );
}

#[test]
fn noise_rarely_has_a_say_and_a_weak_signal_mostly_does() {
    const EACH: usize = 30;
    let mut sheet = Sheet::noise(500, 4, 5);
    for task in 0..2 * EACH {
        // The best possible AUROC of a weak task is .64.
        let (luck, slope) = (normals(500, 700 + task as u64), if task < EACH { 0.0 } else { 0.32 });
        let score = |row: usize| slope * sheet.number("x0", row) + luck[row];
        sheet = sheet.with(&format!("t{task}"), |row| u8::from(score(row) > 0.5));
    }
    let results =
        sheet.run(json!({"targets": ["t*"], "ignore": ["y"], "methods": QUICK, "repeats": 1}));
    let counted = &results.evaluation.selection.tasks;
    let weak = counted.iter().filter(|task| task[1..].parse::<usize>().unwrap() >= EACH).count();
    assert!(weak >= 24 && counted.len() - weak <= 2, "{counted:?}");
}

#[test]
fn a_tiny_site_has_no_say_however_well_it_scores() {
    let sheet = Sheet::signal(400, 2).with("site", |row| if row < 18 { "tiny" } else { "large" });
    let results = sheet.run(json!({"tasks_by": "site", "methods": QUICK}));
    assert_eq!(left_out(&results), [("y (site=tiny)", LeftOut::TooFewCases)]);
    assert!(notes(&results).contains(&Note::SmallSites { tasks: vec!["y (site=tiny)".into()] }));
}

#[test]
fn where_every_site_is_tiny_they_are_judged_together() {
    for (sheet, is_noise) in [(Sheet::signal(360, 2), false), (Sheet::noise(360, 6, 2), true)] {
        let sheet = sheet.with("site", |row| format!("ward {}", row / 18));
        let results = sheet.run(json!({"tasks_by": "site", "ignore": ["site"], "methods": QUICK}));
        assert_eq!(results.evaluation.selection.tasks.len(), 20);
        assert_eq!(says_nothing_beats_chance(&results), is_noise);
    }
}

#[test]
fn a_few_large_groups_do_not_hide_a_signal_within_them() {
    let sheet = Sheet::signal(480, 4).with("hospital", |row| format!("h{}", row / 40));
    assert!(!says_nothing_beats_chance(&sheet.run(json!({"group": "hospital", "methods": QUICK}))));
}
