//! What each further analysis found, in a sentence or two.

use regretless_select::{PathPoint, Portfolio, Selection};

use super::grammar::{agreeing, joined, listed};
use super::terms;
use crate::number::{self, count, counted, percent, plain, trimmed};

pub(crate) fn weight_tolerance(selection: &Selection) -> String {
    let tolerance = &selection.weight_tolerance;
    let subject = match tolerance.method == selection.pick {
        true if terms::is_minimax(selection) => "The pick".to_owned(),
        _ => format!("The leader by worst regret, {},", tolerance.method),
    };
    let (Some(ratio), Some(task), Some(rival)) =
        (tolerance.ratio, &tolerance.task, &tolerance.rival)
    else {
        return format!("{subject} holds whatever the task weights.");
    };
    let beyond = if selection.weights.is_some() { ", on top of your weights" } else { "" };
    match trimmed(&number::lower(ratio)).as_str() {
        "1" => format!("{subject} gives way to {rival} as soon as {task} counts a little more."),
        ratio => format!(
            "{subject} holds while no task counts more than {ratio} times another{beyond}. Past \
             that, weight on {task} favours {rival}."
        ),
    }
}

pub(crate) fn radius_path(selection: &Selection) -> String {
    let mix = if selection.prior.is_some() { "your task mix" } else { "an equal mix of tasks" };
    let Some((first, switches)) = selection.radius_curve.path.split_first() else {
        return String::new();
    };
    if switches.is_empty() {
        return format!(
            "{} is best for {mix}, and stays so however far the mix drifts.",
            first.pick
        );
    }
    let from =
        |point: &PathPoint| format!("{} from a radius of {}", point.pick, plain(point.radius));
    format!(
        "{} is best for {mix}. If the true mix may differ from that, the pick becomes {}.",
        first.pick,
        listed(switches.iter().map(from))
    )
}

pub(crate) fn without_task(selection: &Selection) -> Option<String> {
    let outcomes = &selection.without_task;
    let (task, worst) =
        outcomes.iter().max_by(|a, b| a.1.held_out_regret.total_cmp(&b.1.held_out_regret))?;
    let deciding: Vec<&str> = outcomes
        .iter()
        .filter(|(_, outcome)| outcome.pick != *terms::leader(selection))
        .map(|(task, _)| task)
        .collect();
    let leader = terms::leader(selection);
    let change = match deciding.as_slice() {
        [] => format!("{leader} leads whichever one task is left out."),
        [only] => format!("Without {only}, {} would lead.", outcomes.get(only)?.pick),
        many => format!("{leader} would lose the lead without any one of these: {}.", listed(many)),
    };
    Some(match worst.held_out_regret {
        0.0 => change,
        regret => format!(
            "{change} A pick made without a task has a regret of up to {} on it ({task}).",
            plain(regret)
        ),
    })
}

pub(crate) fn without_method(selection: &Selection) -> Option<String> {
    let changes =
        selection.without_method.iter().filter(|(_, pick)| *pick != terms::leader(selection));
    match changes.collect::<Vec<_>>().as_slice() {
        [] => None,
        [(removed, pick)] => {
            Some(format!("Without {removed} in the comparison, {pick} would lead."))
        }
        many => Some(format!(
            "The lead changes without any one of these in the comparison: {}.",
            listed(many.iter().map(|(removed, _)| removed))
        )),
    }
}

pub(crate) fn game(selection: &Selection) -> String {
    let game = &selection.game;
    let worst = terms::worst_regret(selection);
    match game.mix.0.as_slice() {
        [_] => format!("No random mix of methods has a smaller {worst}."),
        mix => format!(
            "Choosing at random among {} would bring the expected {worst} to {}.",
            listed(mix.iter().map(|(method, share)| format!("{method} ({})", percent(*share)))),
            plain(game.value)
        ),
    }
}

pub(crate) fn portfolio(selection: &Selection, portfolio: &Portfolio) -> String {
    let size = portfolio.methods.len();
    let (best, proof) = if portfolio.exact {
        ("best", String::new())
    } else {
        let floor = trimmed(&number::lower(portfolio.lower_bound));
        ("best found", format!(" It is not proven best, but no set goes below {floor}."))
    };
    format!(
        "The {best} set of {}, {}, has a {} of {}{}.{proof}",
        counted(size, "method"),
        joined(&portfolio.methods),
        terms::worst_regret(selection),
        plain(portfolio.max_regret),
        agreeing(size, "", " when each task uses its best member")
    )
}

pub(crate) fn resampling(selection: &Selection) -> Option<String> {
    let noise = selection.uncertainty.as_ref()?;
    Some(format!(
        "The pick comes first in {} of {} resamples of the data. On the data that each resample \
         leaves out, the {} of its leader averages {}.",
        percent(selection.best().pick_frequency?),
        count(noise.resamples),
        terms::worst_regret(selection),
        plain(noise.out_of_bag_regret)
    ))
}

pub(crate) fn rank_test(selection: &Selection) -> Option<String> {
    let friedman = selection.friedman.as_ref()?;
    Some(format!(
        "Friedman's test {} in ranks ({}); Nemenyi's critical difference (CD) is {}.",
        if friedman.p_value < selection.alpha {
            "finds a difference"
        } else {
            "finds no difference"
        },
        p_statement(friedman.p_value),
        plain(friedman.critical_difference)
    ))
}

/// "p = 0.021" or "p < 0.001".
pub(crate) fn p_statement(probability: f64) -> String {
    let shown = number::p_value(probability);
    shown.strip_prefix('<').map_or_else(|| format!("p = {shown}"), |limit| format!("p < {limit}"))
}
