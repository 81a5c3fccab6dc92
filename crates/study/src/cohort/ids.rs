//! Columns that identify rows or patients. A model can learn an outcome from them and nothing of use.

use regretless_table::{Column, quoted};

use super::Feature;
use crate::Error;

/// With fewer rows, a real feature may be all different by chance.
const FEWEST_ROWS: usize = 12;

/// Words that by themselves name a person's id.
const PERSON_IDS: [&str; 9] =
    ["mrn", "rid", "subjid", "usubjid", "ssn", "pid", "ptid", "eid", "nhsnumber"];
/// Words that name a person's id alone, or before one of [`SUFFIXES`].
const PERSONS: [&str; 7] = ["patient", "subject", "participant", "person", "pat", "subj", "donor"];
/// Words that name a person's id only before one of [`SUFFIXES`].
const RECORDS: [&str; 5] = ["pt", "case", "record", "medicalrecord", "chart"];
const SUFFIXES: [&str; 9] =
    ["id", "identifier", "no", "nr", "nbr", "num", "number", "code", "name"];
/// Words that name the id of something, which may be a hospital or a kind of admission.
const OTHER_IDS: [&str; 7] = ["id", "identifier", "uid", "uuid", "guid", "accession", "visitid"];
/// Words that name such an id before one of [`SUFFIXES`].
const THINGS: [&str; 4] = ["sample", "specimen", "study", "encounter"];

/// What a column's name says that it identifies.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Subject {
    Person,
    Other,
}

impl Subject {
    fn of(name: &str) -> Option<Self> {
        let words = words(name);
        let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        let whole = words.concat();
        let numbered = |stem: &&str| {
            let ends = |start: usize| {
                words[start..]
                    .concat()
                    .strip_prefix(stem)
                    .is_some_and(|end| SUFFIXES.contains(&end))
            };
            (0..words.len().min(4)).any(ends)
        };
        let is_bare = whole == "id"
            || PERSONS.contains(&whole.as_str())
            || PERSON_IDS.contains(&whole.as_str());
        if is_bare || has(&PERSON_IDS) || PERSONS.iter().chain(&RECORDS).any(numbered) {
            Some(Self::Person)
        } else {
            (has(&OTHER_IDS) || THINGS.iter().any(numbered)).then_some(Self::Other)
        }
    }

    /// Fewer values than this are a code, such as `admission_type_id`.
    fn fewest_values(self) -> usize {
        match self {
            Self::Person => 6,
            Self::Other => 20,
        }
    }
}

/// The words of a name in lower case: `PatientID` and `patient_id` have the same two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if !letter.is_alphabetic() || (letter.is_uppercase() && before.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|_| letter.is_alphabetic()));
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// What the column identifies, if its name says so and it holds many integers or texts.
fn identifies(column: &Column, rows: &[usize]) -> Option<Subject> {
    let subject = Subject::of(column.name())?;
    let is_measured = column
        .numbers()
        .is_ok_and(|numbers| numbers.iter().any(|number| number.fract().abs() > 0.0));
    (!is_measured
        && Feature::categorical(column.name(), column.categories(), rows).distinct().len()
            >= subject.fewest_values())
    .then_some(subject)
}

/// Whether the column is an id by its name. One whose rows could fall in different folds stops the run.
pub(super) fn is_named_id(
    column: &Column,
    rows: &[usize],
    groups: Option<&[u32]>,
) -> Result<bool, Error> {
    let Some(subject) = identifies(column, rows) else { return Ok(false) };
    require_together(column, subject, rows, |at| groups.map_or(at as u32, |groups| groups[at]))?;
    Ok(true)
}

/// Ignoring a patient's id hides the repeats without keeping them in one fold, so they stop the run too.
pub(super) fn check_ignored(column: &Column, rows: &[usize], blocks: &[u32]) -> Result<(), Error> {
    match identifies(column, rows) {
        Some(Subject::Person) => require_together(column, Subject::Person, rows, |at| blocks[at]),
        _ => Ok(()),
    }
}

fn require_together(
    column: &Column,
    subject: Subject,
    rows: &[usize],
    block_of: impl Fn(usize) -> u32,
) -> Result<(), Error> {
    let levels = column.categories();
    let mut homes = vec![None; levels.names.len()];
    for (at, &row) in rows.iter().enumerate() {
        let home = homes.get_mut(levels.codes[row] as usize);
        if home.is_some_and(|home| *home.get_or_insert(block_of(at)) != block_of(at)) {
            let name = quoted(column.name());
            let otherwise = match subject {
                Subject::Person => {
                    "If the rows are independent, name it in both --trust and --ignore"
                }
                Subject::Other => {
                    "If it is no patient's id, name it in --ignore, or in --trust to learn from \
                     it"
                }
            };
            let problem = format!(
                "this id repeats, and one patient's rows in different folds would inflate every \
                 score. Pass --group {name} to keep them together. {otherwise}"
            );
            return Err(column.error(row, problem).into());
        }
    }
    Ok(())
}

/// Whether the feature is text unique to each row, or a running number: in order, or shuffled with few gaps.
pub(super) fn numbers_the_rows(feature: &Feature) -> bool {
    let count = feature.present().count();
    if count < FEWEST_ROWS.max(feature.values.len() / 2) || !feature.is_whole() {
        return false;
    }
    let distinct = feature.distinct();
    let is_ordered = feature.present().is_sorted() || feature.present().is_sorted_by(|a, b| a >= b);
    let is_dense = distinct[distinct.len() - 1] - distinct[0] < 2.0 * count as f64;
    distinct.len() == count && (is_ordered || is_dense)
}

/// Whether the feature is a different whole number in each of many rows, as few measurements are.
pub(super) fn never_repeats(feature: &Feature) -> bool {
    let count = feature.present().count();
    count >= 100
        && feature.levels.is_none()
        && feature.is_whole()
        && feature.distinct().len() == count
}
