//! What the names of several files say of their scores.

use std::path::PathBuf;

use crate::keys::Axis;
use crate::names::metric::Metric;
use crate::names::words::{Numbered, numbered, words};

/// Where a file's name may be cut. A point is not among them, for the sake of `1.4b`.
const SEPARATORS: [char; 4] = ['_', '-', ' ', '/'];

/// A name without `.gz` and without its extension, and that extension.
pub(crate) fn split_extension(name: &str) -> (&str, &str) {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let split = name
        .rsplit_once('.')
        .filter(|(_, extension)| extension.chars().all(|c| c.is_ascii_alphabetic()));
    split.unwrap_or((name, ""))
}

/// What the name of one among several files says.
#[derive(Debug, Clone)]
pub(crate) struct FileName {
    /// The part in which it differs from the others.
    pub label: String,
    /// Whether that is the number of a run or a fold, as in `seed_3.csv`.
    pub repeat: Option<Axis>,
    /// The metric that all the names share.
    pub metric: Option<Metric>,
}

impl FileName {
    /// Nothing for a single file, whose name is no part of the table.
    pub fn of_each(files: &[PathBuf]) -> Vec<Self> {
        let paths: Vec<_> =
            files.iter().map(|file| file.to_string_lossy().replace('\\', "/")).collect();
        let pieces: Vec<Vec<&str>> = paths
            .iter()
            .map(|path| split_extension(path).0.split_inclusive(SEPARATORS).collect())
            .collect();
        let [first, _, ..] = &pieces[..] else { return Vec::new() };
        let spare = pieces.iter().map(Vec::len).min().unwrap_or(0).saturating_sub(1);
        let before =
            (0..spare).take_while(|&at| pieces.iter().all(|other| other[at] == first[at])).count();
        let ends_alike = |back: usize| {
            pieces.iter().all(|other| other[other.len() - back] == first[first.len() - back])
        };
        let after = (1..=spare - before).take_while(|&back| ends_alike(back)).count();
        let in_file_name = |part: &[&str]| {
            part.concat().rsplit('/').next().unwrap_or_default().trim_matches(SEPARATORS).to_owned()
        };
        let (prefix, suffix) =
            (in_file_name(&first[..before]), in_file_name(&first[first.len() - after..]));
        let metric = Metric::named(&suffix).or_else(|| Metric::named(&prefix));
        let name = |pieces: &Vec<&str>| {
            let label = pieces[before..pieces.len() - after]
                .concat()
                .trim_end_matches(SEPARATORS)
                .to_owned();
            let with_prefix = words(&first[..before].concat()).pop().unwrap_or_default() + &label;
            let repeat = [&label, &with_prefix]
                .into_iter()
                .filter_map(|name| numbered(name))
                .find_map(|kind| match kind {
                    Numbered::Run => Some(Axis::Run),
                    Numbered::Fold => Some(Axis::Fold),
                    Numbered::Bare => None,
                });
            Self { label, repeat, metric: metric.clone() }
        };
        pieces.iter().map(name).collect()
    }
}
