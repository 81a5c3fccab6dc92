//! What headers say. A vocabulary is a string of words with spaces between them.

/// Headers of the column that names the method, from the surest down.
pub(crate) const METHOD: &str = "method model algorithm algo classifier clf estimator learner framework regressor \
    system approach pipeline agent solver forecaster";
/// Headers of the column that names the task.
pub(crate) const TASK: &str = "task dataset benchmark target outcome endpoint problem environment env game scenario \
    site cohort subgroup";
/// Headers of a column that tells independent repeats apart.
pub(crate) const RUN: &str =
    "repeat repetition rep run seed randomseed randomstate replicate resample";
/// Headers that do so only over numbers. Splits called `train` and `test`, or clinical trials, are no repeats.
pub(crate) const NUMBERED_RUN: &str = "split trial";
/// Headers of a column that tells folds apart.
pub(crate) const FOLD: &str = "fold cvfold outerfold kfold";
/// Headers of a column that names each row's metric.
pub(crate) const METRIC: &str = "metric measure scorer scoring";
/// Headers of a column of scores that say nothing of their direction.
pub(crate) const SCORE: &str =
    "score value result performance estimate mean metricvalue meanscore testscore";

const STANDARD_ERROR: &str = "stderr stderror standarderror se sem";
const SPREAD: &str = "std sd stdev stddev var variance ci lower upper";

/// Whether `word` is in `vocabulary`.
pub(crate) fn is_in(vocabulary: &str, word: &str) -> bool {
    vocabulary.split_ascii_whitespace().any(|known| known == word)
}

/// The lower-case words of a name: `meanTest_F1 (%)` has `mean`, `test` and `f1`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for letter in name.chars() {
        if !letter.is_alphanumeric() || (after_lower && letter.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
        after_lower = letter.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

pub(crate) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|c| c.is_ascii_digit())
}

/// How surely a header whose words, run together, are `key` is in `vocabulary`: the least rank is the surest.
/// `model_name` is as sure as `model`; `model_id` and `models` come after every plain word.
pub(crate) fn rank_in(vocabulary: &str, key: &str) -> Option<(bool, usize)> {
    vocabulary.split_ascii_whitespace().enumerate().find_map(|(rank, word)| {
        match key.strip_prefix(word)? {
            "" | "name" => Some((false, rank)),
            ending => is_in("s id idx index number no", ending).then_some((true, rank)),
        }
    })
}

/// What the numbered header of one repeat is: `seed_3`, `fold1`, or a bare `7`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbered {
    Run,
    Fold,
    Bare,
}

pub(crate) fn numbered(name: &str) -> Option<Numbered> {
    let key = words(name).concat();
    match key.trim_end_matches(|c: char| c.is_ascii_digit()) {
        stem if stem.len() == key.len() => None,
        "" => is_number(name).then_some(Numbered::Bare),
        stem if is_in(FOLD, stem) => Some(Numbered::Fold),
        stem => (is_in(RUN, stem) || is_in(NUMBERED_RUN, stem)).then_some(Numbered::Run),
    }
}

/// For a header of standard errors, the words of the score that they belong to, run together: `acc` for
/// `acc_stderr`, and nothing for a bare `se`.
pub(crate) fn standard_error_of(name: &str) -> Option<String> {
    // `SE-ResNet` is a model, even beside `ResNet`.
    let words = if name.starts_with("SE-") { Vec::new() } else { words(name) };
    let spans = (0..words.len()).flat_map(|start| [start..start + 2, start..start + 1]);
    let mut spans = spans.filter(|span| span.end <= words.len());
    let found = spans.find(|span| is_in(STANDARD_ERROR, &words[span.clone()].concat()))?;
    Some(words[..found.start].concat() + &words[found.end..].concat())
}

/// For a header such as `acc_std`, the words of the score whose spread it holds, run together.
pub(crate) fn spread_of(name: &str) -> Option<String> {
    let mut words = words(name);
    let at = words.iter().position(|word| is_in(SPREAD, word))?;
    words.remove(at);
    Some(words.concat())
}

/// What the `choices` name in one list, and those of them that name anything there.
pub(crate) fn resolve_some<T>(
    choices: &[String],
    resolve: impl Fn(&[String]) -> Option<Vec<T>>,
) -> (Vec<T>, Vec<String>) {
    let (mut found, mut used, mut rest) = (Vec::new(), Vec::new(), choices);
    while !rest.is_empty() {
        // The command line splits a name at its commas.
        let named =
            (1..=rest.len().min(4)).find_map(|count| Some((count, resolve(&rest[..count])?)));
        let (count, named) = named.unwrap_or((0, Vec::new()));
        found.extend(named);
        used.extend_from_slice(&rest[..count]);
        rest = &rest[count.max(1)..];
    }
    (found, used)
}
