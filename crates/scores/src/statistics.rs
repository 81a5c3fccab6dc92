//! Names of what is reported beside scores: p-values, ends of intervals, thresholds and settings.

use foldhash::HashSet;

use crate::metric::Metric;
use crate::words::{is_in, is_number, words};

/// Words that mark a statistic wherever they stand.
const SURE: &str = "pvalue pvalues pval padj qvalue stderr stdev stddev lcl ucl ci95";
/// Words that do so alone, or beside the name of a score. `upper limb` is a task.
const BESIDE: &str = "lower upper lb ub ci std sd iqr threshold thresh cutoff prevalence";
/// Those of them that do so among methods too. `forest_threshold` is a method.
const INTERVAL: &str = "lower upper ci";
/// Whole names, run together, that are neither tasks nor methods.
const STATISTICS: &str = "standarderror standarddeviation confidenceinterval significance";
/// Whole names that are no tasks. As a method, `LR` is logistic regression.
const SETTINGS: &str = "lr learningrate weightdecay dropoutrate maxdepth nestimators";
/// Whole names of settings and statistics that may well be tasks.
const UNCLEAR: &str =
    "p se sem alpha beta gamma lambda eta epsilon momentum dropout temperature depth";
/// Words that, beside the name of a score, mark either a statistic or a subgroup.
const UNCLEAR_BESIDE: &str = "low high lo hi min max p se sem";
const FILLER: &str = "bound limit conf adj adjusted best optimal decision mean";

/// What a name along one side of a table stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Scores,
    Statistic,
    Unclear,
}

/// The words of a name, with `p value` as one.
fn terms(name: &str) -> Vec<String> {
    let mut terms: Vec<String> = Vec::new();
    for word in words(name) {
        match terms.last_mut() {
            Some(last) if is_in(SURE, &format!("{last}{word}")) => *last += &word,
            _ => terms.push(word),
        }
    }
    terms
}

fn is_mark(term: &str) -> bool {
    is_in(BESIDE, term) || is_in(UNCLEAR_BESIDE, term)
}

/// What a name is about: `sepsis` for both `sepsis_auc` and `sepsis_ci_low`.
fn subject(terms: &[String]) -> String {
    let is_aside = |term: &str| {
        is_mark(term) || is_in(FILLER, term) || is_number(term) || Metric::named(term).is_some()
    };
    terms.iter().map(String::as_str).filter(|term| !is_aside(term)).collect()
}

/// What each of the names of a table's tasks, or of its methods, stands for.
pub(crate) fn contents<'a>(names: impl Iterator<Item = &'a str>, are_tasks: bool) -> Vec<Content> {
    let names: Vec<_> = names.map(terms).collect();
    let is_marked = |terms: &[String]| terms.iter().any(|term| is_mark(term));
    let scored: HashSet<_> =
        names.iter().filter(|terms| !is_marked(terms)).map(|terms| subject(terms)).collect();
    let content = |terms: &Vec<String>| {
        let has = |vocabulary| terms.iter().any(|term| is_in(vocabulary, term));
        let (whole, subject) = (terms.concat(), subject(terms));
        let has_owner = terms.len() > 1 && scored.contains(&subject);
        if has(SURE)
            || is_in(STATISTICS, &whole)
            || (has(if are_tasks { BESIDE } else { INTERVAL }) && (subject.is_empty() || has_owner))
            || (are_tasks && is_in(SETTINGS, &whole))
        {
            Content::Statistic
        } else if are_tasks
            && (is_in(UNCLEAR, &whole)
                || (has(UNCLEAR_BESIDE) && has_owner)
                || terms.last().is_some_and(|last| is_in(BESIDE, last)))
        {
            Content::Unclear
        } else {
            Content::Scores
        }
    };
    names.iter().map(content).collect()
}
