//! What a column's name says that it identifies. The data must bear the name out.

use crate::cohort::features::words;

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

/// What a name says that its column identifies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Named {
    /// A person, in so many words: `patient_id`, `subject`, `ID`.
    Person,
    /// A person, by an abbreviation that can mean other things too: `MRN`, `PID`.
    Abbreviated,
    /// Something else, which may be a sample, a hospital or a kind of admission.
    Other,
}

impl Named {
    pub fn of(name: &str) -> Option<Self> {
        let words = words(name);
        let whole = words.concat();
        // The last word says what a column holds: `pid_score` is a score.
        let ends_in = |list: &[&str]| {
            list.contains(&whole.as_str())
                || words.last().is_some_and(|last| list.contains(&last.as_str()))
        };
        let starts_with_id = words.first().is_some_and(|first| first == "id");
        let numbered = |stem: &&str| {
            let ends = |start: usize| {
                words[start..]
                    .concat()
                    .strip_prefix(stem)
                    .is_some_and(|end| SUFFIXES.contains(&end))
            };
            (0..words.len().min(4)).any(ends) || (starts_with_id && ends_in(&[*stem]))
        };
        if whole == "id"
            || PERSONS.contains(&whole.as_str())
            || PERSONS.iter().chain(&RECORDS).any(numbered)
        {
            Some(Self::Person)
        } else if ends_in(&PERSON_IDS) || PERSON_IDS.iter().any(numbered) {
            Some(Self::Abbreviated)
        } else {
            (ends_in(&OTHER_IDS) || starts_with_id || THINGS.iter().any(numbered))
                .then_some(Self::Other)
        }
    }
}
