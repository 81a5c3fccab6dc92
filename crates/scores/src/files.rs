//! Which files a folder's scores are in, and what their names say.

use std::path::{Path, PathBuf};

use regretless_table::{Error, listed};

use crate::Layout;
use crate::metric::Metric;
use crate::words::{Numbered, is_in, numbered, words};

const TABLE_EXTENSIONS: &str = "csv tsv tab xlsx xlsm xls parquet pq json jsonl ndjson arff";
/// These are as often prose as tables, so they count only in a folder that has nothing else.
const TEXT_EXTENSIONS: &str = "txt dat data";
const PROSE: &str = "readme license licence notice copying changelog requirements";
const DEEPEST_FOLDER: usize = 4;
/// Where a file's name may be cut. A point is not among them, for the sake of `1.4b`.
const SEPARATORS: [char; 4] = ['_', '-', ' ', '/'];

/// What to call the input in a message.
pub(crate) fn describe(paths: &[&Path]) -> String {
    match paths {
        [] => "the scores".into(),
        [path] if *path == Path::new("-") => "standard input".into(),
        [path] => path.display().to_string(),
        [path, others @ ..] => format!("{} and {} more", path.display(), others.len()),
    }
}

/// What to call a file or a folder in a note. Notes go into reports for others, so they hold no path.
pub(crate) fn last_part(path: &Path) -> String {
    path.file_name().map_or("the folder".into(), |name| name.to_string_lossy().into())
}

/// The files among `paths`, and the tables in the folders among them.
pub(crate) fn list(paths: &[&Path], notes: &mut Vec<String>) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for &path in paths {
        if !path.is_dir() {
            files.push(path.to_owned());
            continue;
        }
        let mut passed_over = Vec::new();
        let found = tables_in(path, DEEPEST_FOLDER, &mut passed_over)?;
        if found.is_empty() {
            return Err(Error::invalid(
                path.display(),
                "the folder has no file that ends in .csv, .xlsx, .json or the like. Name the files themselves",
            ));
        }
        passed_over.retain(|other| !is_prose(other));
        if !passed_over.is_empty() {
            let names = passed_over
                .iter()
                .map(|other| other.strip_prefix(path).unwrap_or(other).to_string_lossy());
            notes.push(format!("passed over in {}: {}", last_part(path), listed(names)));
        }
        files.extend(found);
    }
    Ok(files)
}

/// The tables in `folder` or, if it has none, in the folders below it.
fn tables_in(
    folder: &Path,
    depth: usize,
    passed_over: &mut Vec<PathBuf>,
) -> Result<Vec<PathBuf>, Error> {
    if folder.join("run.json").is_file() && folder.join("scores.csv").is_file() {
        return Ok(vec![folder.join("scores.csv")]);
    }
    let entries = folder
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut entries = entries.map_err(|cause| Error::reading(folder.display(), cause))?;
    entries.retain(|entry| !file_name(entry).starts_with(['.', '~']));
    entries.sort();
    for extensions in [TABLE_EXTENSIONS, TEXT_EXTENSIONS] {
        let is_table = |entry: &PathBuf| {
            let name = file_name(entry);
            // lm-evaluation-harness keeps each answer in such files, beside its results.
            let is_samples = name.starts_with("samples_") && name.ends_with(".jsonl");
            is_in(extensions, split_extension(&name).1)
                && !is_prose(entry)
                && !is_samples
                && !entry.is_dir()
        };
        if entries.iter().any(is_table) {
            let (tables, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_table);
            passed_over.extend(others);
            return Ok(tables);
        }
    }
    let mut tables = Vec::new();
    for entry in entries {
        if entry.is_dir() && depth > 0 {
            tables.extend(tables_in(&entry, depth - 1, passed_over)?);
        } else {
            passed_over.push(entry);
        }
    }
    Ok(tables)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_prose(path: &Path) -> bool {
    is_in(PROSE, split_extension(&file_name(path)).0)
}

/// A name without `.gz` and without its extension, and that extension.
fn split_extension(name: &str) -> (&str, &str) {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let split = name
        .rsplit_once('.')
        .filter(|(_, extension)| extension.chars().all(|c| c.is_ascii_alphabetic()));
    split.unwrap_or((name, ""))
}

/// Of files such as `HC2_accuracy.csv` and `HC2_f1.csv`, those of the metric that was asked for.
pub(crate) fn of_one_metric(
    files: Vec<PathBuf>,
    source: &str,
    layout: &Layout,
) -> Result<Vec<PathBuf>, Error> {
    let metric = |file: &PathBuf| Metric::ending(split_extension(&file_name(file)).0)?.label;
    let metrics: Vec<_> = files.iter().map(metric).collect();
    let mut distinct: Vec<&String> = metrics.iter().flatten().collect();
    let is_each_named = distinct.len() == files.len();
    distinct.sort();
    distinct.dedup();
    if distinct.len() < 2 || !is_each_named {
        return Ok(files);
    }
    let Some(wanted) = distinct
        .iter()
        .find(|label| layout.metric.as_ref().is_some_and(|wanted| Metric::same(wanted, label)))
    else {
        return Err(Error::invalid(
            source,
            format!(
                "the files' names end in several metrics: {}. Choose one with --metric",
                listed(&distinct)
            ),
        ));
    };
    Ok(files
        .into_iter()
        .zip(&metrics)
        .filter(|(_, label)| label.as_ref() == Some(wanted))
        .map(|(file, _)| file)
        .collect())
}

/// What the name of one among several files says.
#[derive(Debug, Clone)]
pub(crate) struct FileName {
    /// The part in which it differs from the others.
    pub label: String,
    /// Whether that is the number of a run or a fold, as in `seed_3.csv`.
    pub repeat: Option<Numbered>,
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
                .find(|&kind| kind != Numbered::Bare);
            Self { label, repeat, metric: metric.clone() }
        };
        pieces.iter().map(name).collect()
    }
}
