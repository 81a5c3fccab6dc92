//! Observed risk and concordance over time. At one time, events come before censorings.

use regretless_data::{FollowUp, Status};

use crate::order::{Order, RankSums};

/// The chance of the event up to and including each of `times`, which rise.
///
/// This is the Aalen–Johansen estimate. Without competing events it is one minus Kaplan–Meier's.
pub fn cumulative_incidence(follow_up: &FollowUp, times: &[f64]) -> Vec<f64> {
    let order = Order::new(&follow_up.time);
    let mut ties = order.ties().rev().peekable();
    let (mut at_risk, mut event_free, mut incidence) = (follow_up.time.len() as f64, 1.0, 0.0);
    let by = |&time: &f64| {
        while let Some(tie) = ties.next_if(|tie| tie.value <= time) {
            let share = |status| {
                tie.rows().filter(|&row| follow_up.status[row] == status).count() as f64 / at_risk
            };
            incidence += event_free * share(Status::Event);
            event_free *= 1.0 - share(Status::Event) - share(Status::Competing);
            at_risk -= tie.rows().len() as f64;
        }
        incidence
    };
    times.iter().map(by).collect()
}

/// Harrell's C: how often a row with the event by the horizon has a higher risk than a row that
/// outlasts it, or that met a competing event no later. `None` if there is no such pair.
pub fn harrell_c(follow_up: &FollowUp, horizon: f64, risks: &[f64]) -> Option<f64> {
    concordance(follow_up, horizon, risks, &vec![1.0; risks.len()])
}

/// Uno's C: [Harrell's](harrell_c) pairs, each divided by the chance that censoring lets it be seen.
pub fn uno_c(follow_up: &FollowUp, horizon: f64, risks: &[f64]) -> Option<f64> {
    concordance(follow_up, horizon, risks, &follow_up.chance_of_being_followed())
}

fn concordance(follow_up: &FollowUp, horizon: f64, risks: &[f64], followed: &[f64]) -> Option<f64> {
    let (order, ranks) = (Order::new(&follow_up.time), Order::new(risks).ranks());
    let is_case = |&row: &usize| follow_up.is_case(row, horizon);
    let is = |status| move |&row: &usize| follow_up.status[row] == status;
    let (mut right, mut pairs) = (0.0, 0.0);
    let mut compare = |row: usize, others: &RankSums, weight: f64| {
        right += weight * others.outranked(ranks[row]);
        pairs += weight * others.total;
    };

    let mut outlasting = RankSums::new(&ranks);
    for tie in order.ties() {
        let is_censored = is(Status::Censored);
        tie.rows().filter(is_censored).for_each(|row| outlasting.add(ranks[row], 1.0));
        tie.rows()
            .filter(is_case)
            .for_each(|row| compare(row, &outlasting, followed[row].powi(-2)));
        tie.rows().filter(|row| !is_censored(row)).for_each(|row| outlasting.add(ranks[row], 1.0));
    }
    let mut competed = RankSums::new(&ranks);
    for tie in order.ties().rev() {
        for row in tie.rows().filter(is(Status::Competing)) {
            competed.add(ranks[row], followed[row].recip());
        }
        tie.rows().filter(is_case).for_each(|row| compare(row, &competed, followed[row].recip()));
    }
    (pairs > 0.0).then(|| right / pairs)
}
