//! A table that Hive, Spark, Dask or Arrow wrote as a folder: `site=A/part-0.parquet`, and so on.

use std::path::{Path, PathBuf};

use super::draft::{Amount, Draft, Drafts};
use crate::cells::Cells;
use crate::error::RowNumbers;
use crate::{Error, limits, listed};

const MOST_KEYS: usize = 8;
/// The name of the folder whose key has no value.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

/// One file, and the columns that its folders' names give.
pub(super) struct Part {
    path: PathBuf,
    keys: Vec<(String, String)>,
}

/// Whether `path` is a folder that holds one table in parts, which [`read`](crate::read) then takes whole.
pub fn is_partitioned(path: &Path) -> bool {
    parts_of(path).is_some()
}

/// The files of a folder that has nothing but `key=value` folders, or numbered parts, all in one format.
pub(super) fn parts_of(folder: &Path) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    gather(folder, &[], &mut parts)?;
    let first = parts.first()?;
    let is_like_first = |part: &Part| {
        part.path.extension() == first.path.extension()
            && part.keys.iter().map(|(key, _)| key).eq(first.keys.iter().map(|(key, _)| key))
    };
    parts.iter().all(is_like_first).then_some(parts)
}

fn gather(folder: &Path, keys: &[(String, String)], parts: &mut Vec<Part>) -> Option<()> {
    let entries = folder.read_dir().ok()?.map(|entry| Some(entry.ok()?.path()));
    let mut entries: Vec<_> = entries.collect::<Option<_>>()?;
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    // `_SUCCESS`, `_metadata` and checksums lie beside the parts. A log says which parts count, so it cannot be passed over.
    entries.retain(|path| !name(path).starts_with(['.', '_']) || name(path) == "_delta_log");
    // Shorter names first, so that part 10 follows part 9.
    entries.sort_by_cached_key(|path| (name(path).len(), name(path)));
    let is_alone = entries.len() == 1;
    for path in entries {
        let name = name(&path);
        if path.is_dir() {
            let (key, value) = name.split_once('=').filter(|_| keys.len() < MOST_KEYS)?;
            let value = if value == NO_VALUE { String::new() } else { unescaped(value) };
            gather(&path, &[keys, &[(unescaped(key), value)]].concat(), parts)?;
        } else if is_numbered_part(&name)
            || (!keys.is_empty() && (is_alone || name.ends_with(".parquet")))
        {
            let is_empty = path.metadata().is_ok_and(|about| about.len() == 0);
            parts.extend((!is_empty).then(|| Part { path, keys: keys.to_vec() }));
        } else {
            return None;
        }
    }
    Some(())
}

/// Spark's `part-00000-…`, Dask's `part.0` and `0.part`, DuckDB's `data_0` and Hive's `000000_0`.
fn is_numbered_part(name: &str) -> bool {
    let number = ["part-", "part.", "data_"].into_iter().find_map(|stem| name.strip_prefix(stem));
    let is_parquet_or_part = name.starts_with("part") || name.ends_with(".parquet");
    number.is_some_and(|number| {
        number.starts_with(|c: char| c.is_ascii_digit()) && is_parquet_or_part
    }) || name.ends_with(".part")
        || matches!(name.split_once('_'), Some((task, "0")) if task.len() == 6 && task.parse::<u32>().is_ok())
}

fn unescaped(name: &str) -> String {
    percent_encoding::percent_decode_str(name).decode_utf8_lossy().into()
}

/// The rows of all the `parts`, each of which is read with `open`.
pub(super) fn drafts(
    source: String,
    parts: Vec<Part>,
    open: impl Fn(&Path) -> Result<Drafts<'static>, Error> + Send + 'static,
) -> Drafts<'static> {
    let (mut parts, mut current) = (parts.into_iter(), None::<(Part, Drafts)>);
    let mut names = None;
    let mut next_of_any = move |amount| loop {
        if let Some((part, drafts)) = &mut current
            && let Some(mut draft) = drafts(amount)?
        {
            if draft.rows() == 0 {
                continue;
            }
            add_keys(&mut draft, &part.keys);
            check_names(names.get_or_insert_with(|| draft.names.clone()), &draft)?;
            return Ok::<_, Error>(Some(draft));
        }
        let Some(part) = parts.next() else { return Ok(None) };
        let drafts = open(&part.path)?;
        current = Some((part, drafts));
    };
    Box::new(move |amount| {
        let Some(mut all) = next_of_any(amount)? else { return Ok(None) };
        while amount == Amount::All
            && let Some(more) = next_of_any(amount)?
        {
            limits::check_shape(&source, all.rows() + more.rows(), all.names.len(), limits::CELLS)?;
            all.columns.iter_mut().zip(&more.columns).for_each(|(cells, more)| cells.append(more));
            all.origin.source.clone_from(&source);
            all.origin.rows = RowNumbers::Counted("row", 1);
        }
        Ok(Some(all))
    })
}

fn add_keys(draft: &mut Draft, keys: &[(String, String)]) {
    for (key, value) in keys {
        if !draft.names.contains(key) {
            let (mut cells, mut held) = (Cells::default(), None);
            (0..draft.rows())
                .for_each(|_| cells.push_repeated(&mut held, |cells| cells.push_text(value)));
            draft.add_column(key, cells);
        }
    }
}

fn check_names(first: &[String], draft: &Draft) -> Result<(), Error> {
    if first == draft.names {
        return Ok(());
    }
    let problem = format!(
        "its columns are {}, but the first part's are {}. Save all the parts with the same columns",
        listed(&draft.names),
        listed(first)
    );
    Err(Error::at(&draft.origin.source, problem))
}
