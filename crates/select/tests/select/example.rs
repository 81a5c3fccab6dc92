//! Four methods on three leukaemia tasks, with answers worked out by hand.

use regretless_select::{Better, Criterion, Family, Options, Scores, Selection, Weights, select};

use crate::tables::{assert_close, from_json};

fn leukaemia() -> Scores {
    Scores::from_rows(
        &["TrimmedMean", "TrimmedMean_2", "GBM_50", "AdaptiveSelect"],
        &["Myeloid", "Mixed", "AnyBlast"],
        Better::Higher,
        &[
            [0.918, 0.808, 0.941],
            [0.912, 0.812, 0.935],
            [0.920, 0.762, 0.943],
            [0.925, 0.756, 0.948],
        ],
    )
}

fn with(json: &str) -> Selection {
    select(&leukaemia(), &from_json(json)).unwrap()
}

#[test]
fn the_criteria_disagree() {
    let selection = with("{}");
    assert_eq!(selection.pick, "TrimmedMean");
    assert_close(selection.best().max_regret, 0.007, 1e-12);
    assert_close(selection.margin.unwrap(), 0.006, 1e-12);
    assert_eq!(selection.criteria.maximin.as_deref(), Some("TrimmedMean_2"));
    assert_eq!(selection.criteria.wins, "AdaptiveSelect");
    let wins =
        selection.disagreements.iter().find(|other| other.criterion == Criterion::Wins).unwrap();
    assert_eq!((wins.value, wins.pick_value, wins.worst_task.as_str()), (2.0, 0.0, "Mixed"));
    assert_close(wins.regret, 0.056, 1e-12);
}

#[test]
fn the_game_the_tolerance_and_the_best_pair() {
    let selection = with(r#"{"portfolio": 2}"#);
    assert_close(selection.game.value, 0.007 * 56.0 / 59.0, 1e-12);
    assert_close(*selection.game.mix.get("AdaptiveSelect").unwrap(), 3.0 / 59.0, 1e-9);
    assert_close(*selection.game.prior.get("Mixed").unwrap(), 7.0 / 59.0, 1e-9);
    let tolerance = &selection.weight_tolerance;
    assert_close(tolerance.ratio.unwrap(), 3.25, 1e-9);
    assert_eq!(
        (tolerance.task.as_deref(), tolerance.rival.as_deref()),
        (Some("Mixed"), Some("TrimmedMean_2"))
    );
    let pair = selection.portfolio.unwrap();
    assert_eq!((pair.max_regret, pair.exact), (0.0, true));
    assert_eq!(pair.methods, ["TrimmedMean_2", "AdaptiveSelect"]);
}

#[test]
fn the_pick_gives_way_at_the_weight_tolerance() {
    assert_eq!(with(r#"{"weights": "Myeloid=1,Mixed=3.24,AnyBlast=1"}"#).pick, "TrimmedMean");
    assert_eq!(with(r#"{"weights": "Myeloid=1,Mixed=3.26,AnyBlast=1"}"#).pick, "TrimmedMean_2");
}

#[test]
fn the_pick_changes_once_along_the_radius() {
    let robust = with(r#"{"prior": {"Myeloid": 0.5, "AnyBlast": 0.5}}"#).robust.unwrap();
    assert_eq!((robust.radius, robust.pick.as_str()), (0.2, "TrimmedMean"));
    let picks: Vec<_> = robust.path.iter().map(|point| point.pick.as_str()).collect();
    assert_eq!(picks, ["AdaptiveSelect", "TrimmedMean"]);
    assert_close(robust.path[1].radius, 0.125, 1e-12);
}

#[test]
fn more_cases_move_the_pick_from_minimax_to_the_mean() {
    let few = with(r#"{"counts": "Myeloid=10,AnyBlast=10"}"#);
    assert_close(few.robust.unwrap().radius, (120.0_f64.ln() / 40.0).sqrt(), 1e-12);
    assert_eq!(few.pick, "TrimmedMean");
    assert_eq!(with(r#"{"counts": "Myeloid=1000,AnyBlast=1000"}"#).pick, "AdaptiveSelect");
}

#[test]
fn prevalence_weights_and_families() {
    let mut scores = leukaemia();
    scores
        .tasks
        .iter_mut()
        .zip([100, 25, 100])
        .for_each(|(task, count)| task.positives = Some(count));
    let families = [Family::Simple, Family::Simple, Family::Base, Family::Learned];
    scores
        .methods
        .iter_mut()
        .zip(families)
        .for_each(|(method, family)| method.family = Some(family));
    let weighted = |weights| {
        select(&scores, &Options { weights: Some(weights), ..Options::default() }).unwrap()
    };
    assert_close(
        *weighted(Weights::Prevalence).weights.unwrap().get("Mixed").unwrap(),
        1.0 / 9.0,
        1e-12,
    );
    let inverse = weighted(Weights::InversePrevalence);
    assert_eq!(
        (inverse.pick.as_str(), inverse.criterion),
        ("TrimmedMean_2", Criterion::WeightedMinimaxRegret)
    );
    let simple = &inverse.families[1];
    assert_eq!(
        (simple.family, simple.methods, simple.best.as_str()),
        (Family::Simple, 2, "TrimmedMean_2")
    );
    assert_close(simple.least, 0.013 / 6.0, 1e-12);
    assert_close(simple.greatest, 0.004 * 4.0 / 6.0, 1e-12);
}

#[test]
fn the_json_has_the_fixed_keys() {
    let json = serde_json::to_value(with("{}")).unwrap();
    assert_eq!(
        [&json["criterion"], &json["better"], &json["scale"]],
        ["minimax_regret", "higher", "absolute"]
    );
    assert_eq!(json["scores"]["GBM_50"]["Mixed"], 0.762);
    assert_eq!(json["without_task"]["Mixed"]["pick"], "AdaptiveSelect");
    assert_eq!(json["without_method"]["GBM_50"], "TrimmedMean");
    for absent in ["/robust", "/portfolio", "/ranking/0/upper_bound", "/ranking/0/plausible"] {
        assert!(json.pointer(absent).unwrap().is_null(), "{absent}");
    }
}
