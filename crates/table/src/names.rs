//! Finding a name as a person types it.

use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};
use unicode_normalization::UnicodeNormalization;

use crate::{listed, nearest, quoted};

/// What two spellings of one name share: `Metric Error`, `metric_error` and `metric-error` have one key.
///
/// A sign at either end is kept, since `CD4-` is not `CD4`.
pub fn name_key(name: &str) -> String {
    let letters: Vec<char> = name.trim().nfkc().flat_map(char::to_lowercase).collect();
    let joins_words =
        |at: usize| at > 0 && letters.get(at + 1).is_some_and(|next| next.is_alphanumeric());
    let is_spacing =
        |at: usize, c: char| c.is_whitespace() || c == '_' || (c == '-' && joins_words(at));
    letters.iter().enumerate().filter(|&(at, &c)| !is_spacing(at, c)).map(|(_, c)| c).collect()
}

/// A list of names that can be searched, first exactly and then by [`name_key`].
#[derive(Debug, Clone)]
pub struct Names {
    names: Vec<String>,
    exact: HashMap<String, usize>,
    /// `None` for a key that several names share.
    by_key: OnceLock<HashMap<String, Option<usize>>>,
}

impl Names {
    /// Indexes `names`. Of two equal names, the first is found.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let exact = names.iter().enumerate().rev().map(|(at, name)| (name.clone(), at)).collect();
        Self { names, exact, by_key: OnceLock::new() }
    }

    /// The position of `name`, or of the only name that differs from it in case and spacing alone.
    pub fn find(&self, name: &str) -> Option<usize> {
        let by_key = || {
            let mut by_key = HashMap::with_capacity(self.names.len());
            for (at, name) in self.names.iter().enumerate() {
                by_key.entry(name_key(name)).and_modify(|found| *found = None).or_insert(Some(at));
            }
            by_key
        };
        self.exact
            .get(name.trim())
            .copied()
            .or_else(|| *self.by_key.get_or_init(by_key).get(&name_key(name))?)
    }

    /// As [`find`](Self::find), or a sentence that suggests the nearest name. `what` is `column`, `task`…
    pub fn position(&self, what: &str, name: &str) -> Result<usize, String> {
        self.find(name).ok_or_else(|| {
            let advice = match nearest(name, self.names.iter().map(String::as_str)) {
                Some(other) => format!("Did you mean {}?", quoted(other)),
                None => format!("The {what}s are {}", listed(&self.names)),
            };
            format!("there is no {what} {}. {advice}", quoted(name))
        })
    }

    /// The positions that `choices` name, in the order given and without repeats.
    ///
    /// A choice is a name, a range (`first:last` or `first..last`), or a pattern with `*` and `?`. A name
    /// that a command line split at its commas is put together again.
    pub fn resolve(&self, what: &str, choices: &[String]) -> Result<Vec<usize>, String> {
        let mut positions = Vec::new();
        let mut rest = choices;
        while let Some(choice) = rest.first() {
            let joined = |pieces: usize| Some((pieces, self.find(&rest[..pieces].join(","))?));
            let (pieces, found) = match (1..=rest.len().min(4)).find_map(joined) {
                Some((pieces, at)) => (pieces, vec![at]),
                None => (1, self.expand(what, choice)?),
            };
            positions.extend(found);
            rest = &rest[pieces..];
        }
        let mut seen = vec![false; self.names.len()];
        positions.retain(|&at| !std::mem::replace(&mut seen[at], true));
        Ok(positions)
    }

    fn expand(&self, what: &str, choice: &str) -> Result<Vec<usize>, String> {
        if let Some((first, last)) = choice.split_once("..").or_else(|| choice.split_once(':')) {
            let (first, last) = (self.position(what, first)?, self.position(what, last)?);
            return Ok((first.min(last)..=first.max(last)).collect());
        }
        if !choice.contains(['*', '?']) {
            return Ok(vec![self.position(what, choice)?]);
        }
        let letters = |text: &str| text.trim().to_lowercase().chars().collect::<Vec<_>>();
        let pattern = letters(choice);
        let found: Vec<_> = (0..self.names.len())
            .filter(|&at| matches(&pattern, &letters(&self.names[at])))
            .collect();
        if found.is_empty() {
            return Err(format!(
                "no {what} matches {}. The {what}s are {}",
                quoted(choice),
                listed(&self.names)
            ));
        }
        Ok(found)
    }

    /// The positions of the first name that occurs twice.
    pub(crate) fn first_repeat(&self) -> Option<(usize, usize)> {
        self.names
            .iter()
            .enumerate()
            .map(|(at, name)| (self.exact[name], at))
            .find(|(first, at)| first != at)
    }
}

/// Wildcard matching that backs up only to the last `*`, and so takes at most quadratic time.
fn matches(pattern: &[char], name: &[char]) -> bool {
    let (mut in_pattern, mut in_name, mut last_star) = (0, 0, None);
    while in_name < name.len() {
        (in_pattern, in_name) = match (pattern.get(in_pattern), last_star) {
            (Some('*'), _) => *last_star.insert((in_pattern + 1, in_name)),
            (Some(&c), _) if c == '?' || c == name[in_name] => (in_pattern + 1, in_name + 1),
            (_, Some((after_star, tried))) => *last_star.insert((after_star, tried + 1)),
            (_, None) => return false,
        };
    }
    pattern[in_pattern..].iter().all(|&c| c == '*')
}
