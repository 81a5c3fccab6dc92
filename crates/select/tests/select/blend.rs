//! The blend as the pick, its bound, and the comparisons beside it.

use rayon::prelude::*;
use regretless_select::{BLEND, Family, LeftOut, Note, Scores, select};

use crate::tables::{assert_close, from_json, plain, runs, table};

/// The 95% and 97.5% points of the normal.
const ONE_SIDED: f64 = 1.644_853_627;
const TWO_SIDED: f64 = 1.959_963_985;

/// Named methods. Every difference has a standard error of `error`.
fn menu(names: &[&str], rows: &[impl AsRef<[f64]>], error: f64) -> Scores {
    let mut scores = table(rows);
    for (method, name) in scores.methods.iter_mut().zip(names) {
        (method.name, method.family) = ((*name).into(), Some(Family::Base));
    }
    scores.cells.iter_mut().for_each(|cell| cell.error = Some(error / 2.0_f64.sqrt()));
    scores
}

#[test]
fn the_blend_is_kept_until_a_rival_is_ahead_beyond_noise() {
    let rows = [[0.80, 0.70], [0.81, 0.71], [0.5, 0.5]];
    let scores = |error| menu(&[BLEND, "Forest", "Kernel"], &rows, error);
    let kept = plain(&scores(0.02));
    assert_eq!([&kept.pick, &kept.ranking[0].method], [BLEND; 2]);
    assert_eq!(kept.observed_winner.as_deref(), Some("Forest"));
    assert_eq!(kept.criteria.minimax_regret, "Forest");
    assert_close(kept.best().upper_bound.unwrap(), 0.01 + ONE_SIDED * 0.02, 1e-9);
    assert!(!kept.notes.iter().any(|note| matches!(note, Note::DependsOnMenu { .. })));

    let displaced = plain(&scores(0.002));
    assert_eq!((displaced.pick.as_str(), displaced.observed_winner), ("Forest", None));
    assert!(!displaced.blend.unwrap().kept);

    assert_eq!(plain(&Scores { keep_blend: Some(true), ..scores(0.002) }).pick, BLEND);
    assert_eq!(select(&scores(0.02), &from_json(r#"{"tail": 1}"#)).unwrap().pick, "Forest");
    assert_eq!(plain(&menu(&["Linear", "Forest", "Kernel"], &rows, 0.02)).pick, "Forest");
}

/// The blend falls behind one rival by up to five standard errors, so it is kept always, sometimes or never.
#[test]
fn the_picks_bound_holds_whether_or_not_the_blend_is_displaced() {
    const DRAWS: u64 = 500;
    let mut held = 0;
    for behind in [0.002, 0.01, 0.02, 0.035] {
        let truth = [[0.8 - behind, 0.7], [0.8, 0.697], [0.79, 0.7], [0.78, 0.69]];
        let regrets = [behind, 0.003, 0.01, 0.02];
        let holds = |&seed: &u64| {
            let mut scores = runs(&truth, 8, 0.014, seed);
            scores.methods[0].name = BLEND.into();
            let selection = plain(&scores);
            selection.best().upper_bound.unwrap() >= regrets[selection.best().index]
        };
        let count = (0..DRAWS).into_par_iter().filter(holds).count() as u64;
        assert!(count >= DRAWS * 93 / 100, "{count} of {DRAWS} at {behind}");
        held += count;
    }
    assert!(held >= 4 * DRAWS * 95 / 100, "{held}");
}

#[test]
fn the_simplest_method_that_is_nearly_as_good_is_offered() {
    let names = [BLEND, "TrimmedMean", "Forest", "LogReg:C=0.1"];
    let simpler = |last: f64, error| {
        let rows = [[0.8, 0.7], [0.799, 0.699], [0.795, 0.695], [last, 0.7]];
        plain(&menu(&names, &rows, error)).simpler
    };
    let plausible = simpler(0.78, 0.02).unwrap();
    let (task, widest) = plausible.widest();
    assert_eq!((plausible.method.as_str(), task), ("LogReg:C=0.1", "t0"));
    assert_close(widest.lower, 0.02 - TWO_SIDED * 0.02, 1e-9);
    assert_close(plausible.mean.upper, 0.01 + TWO_SIDED * 0.02 / 2.0_f64.sqrt(), 1e-9);

    assert_eq!(simpler(0.78, 0.0001).unwrap().method, "Forest", "surely but negligibly behind");
    assert_eq!(plain(&menu(&["LogReg", "Forest"], &[[0.8], [0.79]], 0.02)).simpler, None);
}

#[test]
fn the_gain_is_over_the_best_member() {
    let scores =
        menu(&[BLEND, "RF_100", "Forest", "Kernel"], &[[0.8], [0.79], [0.77], [0.7]], 0.01);
    let blend_members = vec!["Kernel".into(), "Forest".into()];
    let gain = plain(&Scores { blend_members, ..scores }).blend.unwrap().gain.unwrap();
    assert_eq!(gain.method, "Forest");
    assert_close(gain.mean.difference, 0.03, 1e-12);
}

#[test]
fn a_task_that_is_left_out_has_no_say_even_with_a_weight() {
    let mut scores = table(&[[0.8, 0.45], [0.78, 0.55]]);
    assert_eq!(plain(&scores).pick, "m1");
    scores.tasks[1].left_out = Some(LeftOut::NoSignal);
    let selection = select(&scores, &from_json(r#"{"weights": "t0=1,t1=9"}"#)).unwrap();
    assert_eq!((selection.pick.as_str(), &selection.tasks[..]), ("m0", &["t0".to_owned()][..]));
    assert_eq!(selection.left_out.get("t1"), Some(&LeftOut::NoSignal));
    assert!(!selection.notes.iter().any(|note| matches!(note, Note::TasksDropped { .. })));
}
