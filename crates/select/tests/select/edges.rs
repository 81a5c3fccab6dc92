//! Gaps, ties, degenerate shapes and extreme magnitudes.

use regretless_select::{Better, Cell, Family, Note, Options, Scale, Scores, select};

use crate::tables::{assert_close, from_json, on, plain, random_rows, runs, table};

const GAP: f64 = f64::NAN;

fn refusal(scores: &Scores) -> String {
    select(scores, &Options::default()).unwrap_err().to_string()
}

#[test]
fn a_method_with_a_gap_sets_the_oracle_but_is_not_picked() {
    let scores = table(&[[0.9, GAP], [0.65, 0.7], [0.8, 0.5]]);
    let selection = plain(&scores);
    assert_eq!((selection.pick.as_str(), selection.ranking.len()), ("m2", 2));
    assert_close(selection.regret.get(1, 0).unwrap(), 0.25, 1e-12);
    assert_eq!(selection.incomplete.get("m0").unwrap(), &["t1"]);
    assert_eq!(selection.without_method.get("m0").unwrap(), "m1");
    assert!(selection.notes.contains(&Note::IncompleteMayWin { methods: vec!["m0".into()] }));

    let worst = select(&scores, &from_json(r#"{"missing": "worst"}"#)).unwrap();
    assert_eq!((worst.pick.as_str(), worst.scores.get(0, 1)), ("m0", None));
    assert_close(worst.regret.get(0, 1).unwrap(), 0.2, 1e-12);
    let dropped = select(&scores, &from_json(r#"{"missing": "drop-tasks"}"#)).unwrap();
    assert_eq!(dropped.tasks, ["t0"]);
    assert!(dropped.notes.contains(&Note::TasksDropped { tasks: vec!["t1".into()] }));
}

#[test]
fn with_no_complete_method_the_treatment_is_asked_for() {
    let scores = table(&[[0.9, GAP], [GAP, 0.7]]);
    assert!(refusal(&scores).contains("--missing drop-tasks"));
    assert!(
        select(&scores, &from_json(r#"{"missing": "drop-tasks"}"#))
            .unwrap_err()
            .to_string()
            .contains("leaves none")
    );
}

#[test]
fn a_pick_that_lacks_some_folds_is_noted() {
    let mut scores = runs(&[[0.9, 0.9], [0.5, 0.5]], 4, 0.01, 0);
    scores.cells[5].score = GAP;
    assert!(plain(&scores).notes.contains(&Note::PickLacksRepeats { tasks: vec!["t1".into()] }));
}

#[test]
fn rounding_does_not_break_a_tie() {
    // In floating point .925 − .918 is above .948 − .941, which would pick m1.
    let selection = plain(&table(&[[0.918, 0.948, 0.5], [0.925, 0.941, 0.499]]));
    assert_eq!((selection.pick.as_str(), selection.margin), ("m0", Some(0.0)));
    assert!(selection.notes.contains(&Note::TieBroken { methods: vec!["m1".into()] }));
    let selection = plain(&table(&[[0.925, 0.941, 0.499], [0.918, 0.948, 0.5]]));
    assert_eq!(selection.pick, "m1");
}

#[test]
fn an_exact_tie_goes_to_the_simpler_family() {
    let mut scores = table(&[[0.9, 0.8]; 2]);
    scores.methods[0].family = Some(Family::Learned);
    scores.methods[1].family = Some(Family::Base);
    assert_eq!(plain(&scores).pick, "m1");
}

#[test]
fn all_tied_on_every_scale() {
    for (scale, score) in [(Scale::Absolute, 0.5), (Scale::Relative, 0.0), (Scale::Range, 0.5)] {
        let selection = select(&runs(&[[score; 3]; 3], 3, 0.0, 0), &on(scale)).unwrap();
        assert!(selection.notes.contains(&Note::Tied { methods: vec!["m1".into(), "m2".into()] }));
        assert_eq!(
            (selection.game.value, selection.weight_tolerance.ratio, &selection.friedman),
            (0.0, None, &None)
        );
        for line in &selection.ranking {
            assert_eq!(
                (line.max_regret, line.upper_bound, line.plausible),
                (0.0, Some(0.0), Some(true))
            );
            assert_close(line.pick_frequency.unwrap(), 1.0 / 3.0, 1e-9);
        }
    }
}

#[test]
fn one_method_or_one_task() {
    let alone = plain(&runs(&[[0.5, 0.7]], 3, 0.1, 0));
    assert_eq!(
        (alone.best().upper_bound, alone.margin, &alone.notes[0]),
        (Some(0.0), None, &Note::OnlyCandidate)
    );
    let single =
        select(&runs(&[[0.5], [0.7]], 3, 0.01, 0), &from_json(r#"{"counts": "t0=9"}"#)).unwrap();
    assert_eq!((single.pick.as_str(), &single.notes[0]), ("m1", &Note::OneTask));
    assert_eq!((single.without_task.0.len(), single.robust.unwrap().radius), (0, 0.0));
}

#[test]
fn extreme_magnitudes_only_rescale_the_answer() {
    let scores = runs(&random_rows(5, 6, 4, 1000), 5, 0.1, 1);
    for options in [on(Scale::Absolute), on(Scale::Relative), on(Scale::Range)] {
        let usual = select(&scores, &options).unwrap();
        for factor in [1e300, 1e-300] {
            let mut scaled = scores.clone();
            scaled.cells.iter_mut().for_each(|cell| cell.score *= factor);
            let selection = select(&scaled, &options).unwrap();
            let unit = if selection.scale == Scale::Absolute { factor } else { 1.0 };
            assert_close(selection.game.value / unit, usual.game.value, 1e-9);
            for (line, expected) in selection.ranking.iter().zip(&usual.ranking) {
                assert_eq!((&line.method, line.plausible), (&expected.method, expected.plausible));
                assert_close(line.upper_bound.unwrap() / unit, expected.upper_bound.unwrap(), 1e-9);
            }
            let text = format!("{selection:?}");
            assert!(!text.contains("NaN") && !text.contains(" inf"), "{text}");
        }
    }
}

#[test]
fn one_diverged_loss_does_not_swamp_the_others() {
    let mut scores = table(&[[1.0, 3.0], [2.0, 1.0], [1e200, 1.0], [1.5, 2.5]]);
    scores.tasks.iter_mut().for_each(|task| task.better = Better::Lower);
    let selection = plain(&scores);
    assert_eq!(selection.pick, "m1");
    assert_close(selection.game.value, 2.0 / 3.0, 1e-9);
    assert!(selection.game.gap < 1e-9);
}

#[test]
fn a_large_offset_keeps_its_small_gaps() {
    assert_eq!(plain(&table(&[[1e12, 1e12 + 0.5], [1e12 + 0.25, 1e12]])).best().max_regret, 0.25);
}

#[test]
fn malformed_scores_are_refused_by_name() {
    assert!(refusal(&table(&[[0.5, f64::INFINITY]])).contains(r#""m0" on "t1" is inf"#));
    assert!(refusal(&table(&[[GAP]])).contains("no scores"));
    assert!(refusal(&Scores::default()).contains("no scores"));
    let with = |cell: Cell| {
        let mut scores = table(&[[0.5, GAP]]);
        scores.cells.push(cell);
        refusal(&scores)
    };
    assert!(with(Cell::new(0, 0, 0.6)).contains(r#"two scores for "m0" on "t0""#));
    assert!(with(Cell::new(3, 0, 0.6)).contains("points past"));
    assert!(with(Cell { error: Some(-1.0), ..Cell::new(0, 1, 0.6) }).contains("standard error"));
}

#[test]
fn the_scale_is_assumed_only_where_it_is_safe() {
    let scale = |rows: &[[f64; 2]], change: fn(&mut regretless_select::Task)| {
        let mut scores = table(rows);
        scores.tasks.iter_mut().for_each(change);
        select(&scores, &Options::default())
            .map(|selection| selection.scale)
            .map_err(|error| error.to_string())
    };
    assert_eq!(scale(&[[0.5, 0.7]], |_| ()), Ok(Scale::Absolute));
    assert_eq!(scale(&[[50.0, 70.0]], |task| task.bounded = true), Ok(Scale::Absolute));
    assert_eq!(scale(&[[0.5, 70.0]], |task| task.better = Better::Lower), Ok(Scale::Relative));
    let asked = [
        scale(&[[50.0, 70.0]], |_| ()),
        scale(&[[0.5, 70.0]], |task| task.bounded = true),
        scale(&[[0.5, 0.7]], |task| task.metric = Some(task.name.clone())),
    ];
    assert!(
        asked.iter().all(|result| result.as_ref().is_err_and(|error| error.contains("--regret")))
    );
}
