//! What a column's name says about follow-up. The data must bear the name out.

/// Words for a length of time, and its units.
const TIMES: [&str; 22] = [
    "time", "times", "t", "tt", "tte", "duration", "fu", "fup", "followup", "follow", "day",
    "days", "week", "weeks", "wks", "month", "months", "mo", "mos", "year", "years", "yrs",
];
/// Words for what follow-up ends in.
const EVENTS: [&str; 28] = [
    "status",
    "stat",
    "event",
    "death",
    "dead",
    "died",
    "deceased",
    "mortality",
    "vital",
    "surv",
    "survival",
    "os",
    "pfs",
    "dfs",
    "rfs",
    "dss",
    "efs",
    "pfi",
    "dfi",
    "recur",
    "recurrence",
    "relapse",
    "progression",
    "failure",
    "cens",
    "censor",
    "censored",
    "censoring",
];
/// Words that may stand between those.
const FILLERS: [&str; 15] = [
    "to",
    "of",
    "in",
    "up",
    "or",
    "until",
    "last",
    "overall",
    "free",
    "obs",
    "observed",
    "observation",
    "contact",
    "len",
    "length",
];
/// Words for a time that had passed before follow-up began.
const PAST: [&str; 9] =
    ["age", "since", "ago", "recency", "prior", "previous", "before", "history", "baseline"];

/// How clearly a name speaks of follow-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TimeName {
    /// It does not.
    Unrelated,
    /// It is some length of time: `ward_days`.
    Duration,
    /// It is the time to an event: `futime`, `os_months`, `days_to_death`.
    FollowUp,
}

impl TimeName {
    /// `event` is the name of the column that the time may belong to.
    pub fn of(name: &str, event: &str) -> Self {
        let (own, of_event) = (words(name), words(event));
        let has = |list: &[&str]| own.iter().any(|word| list.contains(&word.as_str()));
        let is_known = |word: &String| {
            word.len() == 1
                || of_event.contains(word)
                || [&TIMES[..], &EVENTS, &FILLERS].iter().any(|list| list.contains(&word.as_str()))
        };
        if has(&PAST) || own == ["year"] || !(has(&TIMES) || has(&["survival", "os", "pfs"])) {
            Self::Unrelated
        } else if own.iter().all(is_known) {
            Self::FollowUp
        } else {
            Self::Duration
        }
    }
}

/// Whether a name is one that event columns have: `status`, `died`, `os_event`.
pub(super) fn names_an_event(name: &str) -> bool {
    names_the_censored(name) || words(name).iter().any(|word| EVENTS.contains(&word.as_str()))
}

/// Whether a name speaks of death, which rules out every other event.
pub(super) fn names_death(name: &str) -> bool {
    words(name).iter().any(|word| ["death", "dead", "died", "deceased"].contains(&word.as_str()))
}

/// Whether a 1 in a column of this name may well mean that there was no event.
pub(super) fn names_the_censored(name: &str) -> bool {
    let says_so = |word: &String| {
        (word.starts_with("cens") && word != "census")
            || ["cnsr", "alive", "living", "survived", "survivor"].contains(&word.as_str())
    };
    words(name).iter().any(says_so)
}

/// The words of a name, with `rfstime` and `pstat` as two each.
fn words(name: &str) -> Vec<String> {
    let split = |word: String| {
        let cut = ["time", "days", "months", "years", "yrs", "stat", "status", "cens"]
            .into_iter()
            .find_map(|end| word.strip_suffix(end).filter(|stem| !stem.is_empty()).map(str::len));
        match cut {
            Some(cut) => vec![word[..cut].to_owned(), word[cut..].to_owned()],
            None => vec![word],
        }
    };
    super::features::words(name).into_iter().flat_map(split).collect()
}
