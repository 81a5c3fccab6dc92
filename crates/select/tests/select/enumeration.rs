//! Each shortcut against the slow way to the same answer.

use regretless_select::{Divergence, Options, Scores, Selection, TaskValues, Weights, select};

use crate::tables::{assert_close, from_json, plain, random_rows, small_tables, table};

fn without(rows: &[Vec<f64>], gone: impl Fn(usize, usize) -> bool) -> Scores {
    let mut scores = table(rows);
    scores.cells.retain(|cell| !gone(cell.method, cell.task));
    scores
}

fn rising_prior(tasks: usize) -> Option<TaskValues> {
    Some(TaskValues((0..tasks).map(|t| (format!("t{t}"), (t + tasks % 2) as f64)).collect()))
}

/// The table's options with each criterion in turn.
fn criteria(options: &Options, tasks: usize) -> [Options; 4] {
    let weights = TaskValues((0..tasks).map(|t| (format!("t{t}"), (t + 1) as f64)).collect());
    [
        options.clone(),
        Options { tail: Some(0.5), ..options.clone() },
        Options { prior: rising_prior(tasks), ..options.clone() },
        Options { weights: Some(regretless_select::Weights::Given(weights)), ..options.clone() },
    ]
}

#[track_caller]
fn assert_wins_or_ties(rerun: &Selection, method: &str) {
    assert_close(rerun.ranked(method).unwrap().value, rerun.best().value, 1e-12);
    let tied = rerun.notes.iter().any(|note| matches!(note, regretless_select::Note::Tied { .. }));
    assert!(
        rerun.pick == method || tied || rerun.weights.is_some(),
        "{method} against {}",
        rerun.pick
    );
}

#[test]
fn leaving_out_a_task_or_a_method_matches_a_rerun() {
    for (rows, options) in small_tables(36) {
        for options in criteria(&options, rows[0].len()) {
            let selection = select(&table(&rows), &options).unwrap();
            for (t, (_, left_out)) in selection.without_task.iter().enumerate() {
                // A prior can be left with no share at all.
                if let Ok(rerun) = select(&without(&rows, |_, task| task == t), &options) {
                    assert_wins_or_ties(&rerun, &left_out.pick);
                }
            }
            for (gone, pick) in selection.without_method.iter() {
                let rerun =
                    select(&without(&rows, |m, _| selection.methods[m] == gone), &options).unwrap();
                assert_wins_or_ties(&rerun, pick);
            }
        }
    }
}

#[test]
fn the_path_names_the_pick_between_its_switch_points() {
    let mut switches = 0;
    for ((rows, options), divergence) in small_tables(120).zip(
        [Divergence::Tv, Divergence::Tv, Divergence::Tv, Divergence::Tv, Divergence::Kl]
            .into_iter()
            .cycle(),
    ) {
        let rows =
            [rows.clone(), rows.iter().map(|row| row.iter().rev().copied().collect()).collect()]
                .concat();
        let options = Options { prior: rising_prior(rows[0].len()), divergence, ..options };
        let at = |radius| {
            select(&table(&rows), &Options { radius: Some(radius), ..options.clone() }).unwrap()
        };
        let curve = at(0.0).radius_curve;
        let ends =
            curve.path.iter().skip(1).map(|point| point.radius).chain(curve.radii.last().copied());
        assert_eq!(curve.path[0].radius, 0.0);
        for (point, end) in curve.path.iter().zip(ends) {
            for share in [0.001, 0.5, 0.999] {
                assert_eq!(
                    at(point.radius + share * (end - point.radius)).pick,
                    point.pick,
                    "{rows:?}"
                );
            }
        }
        switches += curve.path.len() - 1;
    }
    assert!(switches > 20, "only {switches} switches were tried");
}

#[test]
fn portfolios_are_the_best_of_all_subsets() {
    for seed in 0..30 {
        let (methods, tasks) = (11, [4, 20, 70][seed as usize % 3]);
        let selection =
            plain(&table(&random_rows(seed, methods, tasks, [6, 1000][seed as usize % 2])));
        let worst = |set: &[usize]| {
            let least =
                |t| set.iter().map(|&m| selection.regret.row(m)[t]).fold(f64::MAX, f64::min);
            (0..tasks).map(least).fold(0.0, f64::max)
        };
        for (portfolio, size) in selection.portfolios.iter().zip(1..) {
            let subsets = (0_u32..1 << methods).filter(|bits| bits.count_ones() == size);
            let values = subsets.map(|bits| {
                worst(&(0..methods).filter(|m| bits >> m & 1 == 1).collect::<Vec<_>>())
            });
            let chosen: Vec<_> = portfolio
                .methods
                .iter()
                .map(|name| selection.ranked(name).unwrap().index)
                .collect();
            assert!(portfolio.exact && chosen.len() == size as usize);
            assert_eq!(
                [portfolio.max_regret, worst(&chosen)],
                [values.fold(f64::MAX, f64::min); 2]
            );
        }
    }
}

#[test]
fn a_portfolio_past_the_work_limit_is_marked_and_bounded() {
    let selection = plain(&table(&random_rows(1, 300, 200, 100_000)));
    let five = &selection.portfolios[4];
    assert!(!five.exact && 0.0 < five.lower_bound && five.lower_bound < five.max_regret);
    let exact =
        select(&table(&random_rows(1, 300, 200, 100_000)), &from_json(r#"{"portfolio": 3}"#))
            .unwrap()
            .portfolio
            .unwrap();
    let three = &selection.portfolios[2];
    assert!(exact.exact && (three.lower_bound..=three.max_regret).contains(&exact.max_regret));
}

#[test]
fn the_two_strategies_of_the_game_prove_each_other() {
    let shapes =
        [(3, 3, 3), (40, 7, 4), (7, 90, 1000), (150, 150, 2), (150, 120, 100_000), (60, 60, 3)];
    for (seed, (methods, tasks, levels)) in (0..18).zip(shapes.into_iter().cycle()) {
        let selection = plain(&table(&random_rows(seed, methods, tasks, levels)));
        let (game, regret) = (&selection.game, &selection.regret);
        let mixed = |t: usize| {
            game.mix
                .iter()
                .map(|(name, share)| share * regret.row(selection.ranked(name).unwrap().index)[t])
                .sum()
        };
        let expected = |m: usize| {
            game.prior.iter().zip(regret.row(m)).map(|((_, share), regret)| share * regret).sum()
        };
        assert_close((0..tasks).map(mixed).fold(0.0, f64::max), game.value, 1e-9);
        assert_close((0..methods).map(expected).fold(f64::MAX, f64::min), game.value, 1e-9);
        assert_close(game.mix.iter().map(|(_, share)| share).sum(), 1.0, 1e-12);
        assert_close(game.prior.iter().map(|(_, share)| share).sum(), 1.0, 1e-12);
        assert!(game.gap < 1e-9);
    }
}

#[test]
fn resampling_two_tasks_picks_each_specialist_a_quarter_of_the_time() {
    let selection = plain(&table(&[[0.9, 0.1], [0.1, 0.9], [0.8, 0.8], [0.8, 0.8]]));
    for line in &selection.ranking {
        assert_close(line.task_pick_frequency, 0.25, 0.03);
    }
}

/// With few levels most methods share their worst regret, so the tie-break decides.
#[test]
fn the_weight_tolerance_is_where_the_pick_first_changes() {
    for (rows, options) in small_tables(60) {
        let (scores, tasks) = (table(&rows), rows[0].len());
        let pick_with = |weight: &dyn Fn(usize) -> f64| {
            let weights = TaskValues((0..tasks).map(|t| (format!("t{t}"), weight(t))).collect());
            let weights = Some(Weights::Given(weights));
            select(&scores, &Options { weights, ..options.clone() }).unwrap().pick
        };
        let tolerance = select(&scores, &options).unwrap().weight_tolerance;
        let within = (tolerance.ratio.unwrap_or(1e6) * (1.0 - 1e-7)).max(1.0);
        for heavy in 0..1_usize << tasks {
            let pick = pick_with(&|t| if heavy >> t & 1 == 1 { within } else { 1.0 });
            assert_eq!(pick, tolerance.method, "{rows:?}");
        }
        if let Some(ratio) = tolerance.ratio {
            let is_named = |t: usize| tolerance.task == Some(format!("t{t}"));
            let pick = pick_with(&|t| if is_named(t) { ratio * (1.0 + 1e-7) } else { 1.0 });
            assert_eq!(Some(pick), tolerance.rival, "{rows:?}");
        }
    }
}
