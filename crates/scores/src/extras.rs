//! Rows and columns of a wide table that are neither tasks nor methods: averages, ranks and sizes.

use regretless_table::Column;

use crate::metric::Metric;
use crate::words::{is_in, is_number, words};

/// Words for a figure worked out from the scores, which could also name an ensemble or a baseline.
const POOLED: &str = "average avg ave mean median overall total sum min max minimum maximum best worst oracle geomean";
/// Words for a rank, a spread, or a fact about a model or a data set.
const FACT: &str = "rank ranking ranks std sd stdev variance params param parameters flops gflops macs gmacs size time \
    runtime duration latency throughput fps memory vram cost price tokens";
/// Words for such a fact if its values are whole numbers. Otherwise `POS`, `count` or `N` is a task or a method.
const COUNT: &str = "position pos place wins losses ties year date version epochs steps layers resolution samples \
    instances rows features attributes classes length count n id index likes downloads shots";
/// Words that may stand beside those.
const FILLER: &str = "of on over all the per across in perf performance score scores datasets dataset tasks task \
    benchmarks model num no number nr train training test inference infer fit predict context batch image input \
    m b k g s ms sec seconds h hours mb gb million millions billion billions usd macro weighted hub";

fn says(vocabulary: &str, name: &str) -> bool {
    let words = words(name);
    let is_filler = |word: &str| {
        is_in(FILLER, word)
            || is_number(word)
            || [POOLED, FACT, COUNT].iter().any(|list| is_in(list, word))
    };
    let is_known =
        |word: &String| is_filler(word) || (words.len() > 1 && Metric::named(word).is_some());
    words.iter().any(|word| is_in(vocabulary, word)) && words.iter().all(is_known)
}

/// Whether a name is plainly that of a rank, a size, a cost or the like. `is_whole` tells whether no value has a fraction.
pub(crate) fn is_side_figure(name: &str, is_whole: impl FnOnce() -> bool) -> bool {
    says(FACT, name) || ((matches!(name, "#" | "No." | "Nr.") || says(COUNT, name)) && is_whole())
}

pub(crate) fn is_side_column(column: &Column) -> bool {
    is_side_figure(column.name(), || !has_fractions(column))
}

pub(crate) fn is_fraction(value: f64) -> bool {
    !value.is_nan() && value.fract() != 0.0
}

/// Whether a column is numeric, and not all of its numbers are whole. Names, ids and counts have no fractions.
pub(crate) fn has_fractions(column: &Column) -> bool {
    column.numbers().is_ok_and(|numbers| numbers.iter().copied().any(is_fraction))
}

/// Whether a name is that of an average or another pooled score. No task is called so, but a method may be.
pub(crate) fn is_pooled(name: &str) -> bool {
    says(POOLED, name) && Metric::named(name).is_none()
}

/// Whether a name is that of a spread, such as `Std. Dev.`.
pub(crate) fn is_spread(name: &str) -> bool {
    let spreads = "std sd stdev stddev standarddeviation var variance se sem stderr standarderror";
    is_in(spreads, &words(name).concat())
}

/// Whether the name of a run or a fold is that of a figure worked out from the others.
pub(crate) fn is_summary(name: &str) -> bool {
    let summaries = "all pooled oof aggregate aggregated summary count range iqr ci lower upper";
    let is_word = |word: &String| is_in(POOLED, word) || is_in(summaries, word) || is_spread(word);
    let words = words(name);
    // `best_3` and `max_depth` name runs; `25%` is a quartile.
    let is_numbered = words.iter().any(|word| is_number(word)) && !words.contains(&"ci".into());
    let is_aside = |word: &String| {
        is_in(FILLER, word)
            || is_in("cv fold folds run runs seeds low high", word)
            || is_number(word)
    };
    is_spread(name)
        || matches!(name, "25%" | "50%" | "75%")
        || (!is_numbered
            && words.iter().any(is_word)
            && words.iter().all(|word| is_word(word) || is_aside(word)))
}

/// Whether on every task the first number is the mean, the median, the sum, the least or the greatest of the others,
/// as nearly as rounding leaves it.
pub(crate) fn pools_the_others(tasks: &mut [(f64, Vec<f64>)]) -> bool {
    tasks.iter_mut().for_each(|(_, others)| others.sort_by(f64::total_cmp));
    let pools: [fn(&[f64]) -> f64; 5] = [
        |sorted| sorted.iter().sum::<f64>() / sorted.len() as f64,
        |sorted| sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]),
        |sorted| sorted.iter().sum(),
        |sorted| sorted[0],
        |sorted| sorted[sorted.len() - 1],
    ];
    let is_rounded_to =
        |step: f64| tasks.iter().all(|(own, _)| (own / step - (own / step).round()).abs() < 1e-6);
    let step = [1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5]
        .into_iter()
        .find(|&step| is_rounded_to(step))
        .unwrap_or(1e-6);
    let holds = |pool: fn(&[f64]) -> f64| {
        tasks.iter().all(|(own, others)| {
            others.len() > 1
                && (own - pool(others)).abs() <= (0.51 * step).min(0.01 * own.abs()) + 1e-12
        })
    };
    !tasks.is_empty() && pools.into_iter().any(holds)
}

/// Among columns of fractions, the one that holds counts instead.
pub(crate) fn lone_count(columns: &[&[f64]]) -> Option<usize> {
    let present = |at: usize| columns[at].iter().filter(|value| !value.is_nan());
    let mut others =
        (0..columns.len()).filter(|&at| !present(at).all(|value| (0.0..=1.0).contains(value)));
    let first = others.next()?;
    let is_count = |at: usize| present(at).all(|value| value.fract() == 0.0);
    let counts = 1 + others.clone().count();
    (is_count(first) && others.all(is_count) && columns.len() >= 3 * counts).then_some(first)
}
