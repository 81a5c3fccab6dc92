//! A table made fit to learn from: targets, features and groups, past the guards against ids and leaks.
//!
//! The guards may look at every row, since they only decide which columns take part and which rows stay
//! together. Whatever a model learns is fitted later, on training rows alone.

mod coding;
mod constants;
mod duplicates;
mod features;
mod ids;
mod labels;
mod leaks;
mod repeats;
mod roles;
mod sentinels;
mod sift;
mod strength;

pub(crate) use regretless_data::folds::renumbered;
use regretless_data::{Kind, Target, gather};
use regretless_table::{Table, quoted};

pub use self::coding::Coding;
pub(crate) use self::features::{Feature, FeatureTable};
use self::roles::Roles;
pub(crate) use self::roles::{Sites, group_numbers, own_numbers};
use self::sift::sift;
use crate::{Error, FeatureStrength, Input, Note, Settings};

/// The labelled rows of a table, checked and ready to be split.
#[derive(Clone, Debug)]
pub struct Cohort {
    pub(crate) source: String,
    /// The rows of the table, labelled or not.
    pub(crate) table_length: usize,
    /// Each row's place in the table.
    pub(crate) table_rows: Vec<usize>,
    pub(crate) features: FeatureTable,
    pub(crate) targets: Vec<Target>,
    codings: Vec<Coding>,
    /// Each row's value of the group column, as a number.
    pub(crate) groups: Option<Vec<u32>>,
    /// Rows with one number cannot be parted, as they share a group or are duplicates.
    pub(crate) blocks: Vec<u32>,
    pub(crate) sites: Option<Sites>,
    pub(crate) given_folds: Option<Vec<usize>>,
    /// For each target, its strongest single features.
    pub(crate) strongest: Vec<Vec<FeatureStrength>>,
    pub(crate) notes: Vec<Note>,
}

impl Cohort {
    /// Reads the columns that `settings` name, and stops at anything that would give a misleading score.
    pub fn new(table: &Table, settings: &Settings) -> Result<Self, Error> {
        Self::of_kind(table, settings, Kind::Binary)
    }

    /// As [`new`](Self::new), with the targets read as classes or as numbers. These need no minimum of cases.
    pub fn of_kind(table: &Table, settings: &Settings, kind: Kind) -> Result<Self, Error> {
        settings.check()?;
        let roles = Roles::new(table, settings)?;
        let codings = Coding::find(table, settings, kind)?;
        let targets = codings.iter().map(|coding| coding.read(table));
        let (targets, table_rows) = labelled(targets.collect::<Result<_, _>>()?, table.rows());
        let mut notes = Note::of_reading(table, table_rows.len());
        if table.index().is_some() {
            let text = "Left out the unnamed index column, as a row number.".into();
            notes.push(Note::Reading { text });
        }
        notes.splice(0..0, Coding::notes(&codings));
        let mut features = sift(&roles, &table_rows, &mut notes)?;
        if kind != Kind::Binary {
            constants::restore_constants(table, &table_rows, &mut features, &mut notes);
        }
        let mut cohort = Self::assemble(table, &roles, table_rows, &features, targets, notes)?;
        cohort.codings = codings;
        if kind == Kind::Binary {
            cohort.require_cases(crate::folds::fewest_to_fit(settings.inner_folds), settings)?;
        }
        cohort.strongest = leaks::strongest_features(&mut cohort, &features, &roles)?;
        repeats::check(&cohort, &features, &roles, table.index())?;
        duplicates::join_near_duplicates(&mut cohort, &features);
        Ok(cohort)
    }

    /// Finds the rows that stay together, and refuses an ignored id that shows one person in two such blocks.
    fn assemble(
        table: &Table,
        roles: &Roles,
        rows: Vec<usize>,
        features: &[Feature],
        targets: Vec<Target>,
        mut notes: Vec<Note>,
    ) -> Result<Self, Error> {
        if features.is_empty() {
            let problem = "no feature is left: every column is a target, ignored, constant or \
                           like an id. Add a feature, or name one in --trust";
            return Err(Error::at(table.source(), problem));
        }
        let groups = roles.groups(&rows)?;
        let blocks = duplicates::blocks(features, groups.as_deref(), &mut notes);
        for column in roles.ignored.iter().filter(|column| !roles.trusts(column.name())) {
            ids::check_ignored(column, &rows, &blocks)?;
        }
        Ok(Self {
            source: table.source().to_owned(),
            table_length: table.rows(),
            features: FeatureTable::new(features, rows.len()),
            sites: roles.sites.map(|column| Sites::new(column, &rows)).transpose()?,
            given_folds: roles.folds.map(|column| own_numbers(column, &rows)).transpose()?,
            strongest: Vec::new(),
            table_rows: rows,
            targets,
            codings: Vec::new(),
            groups,
            blocks,
            notes,
        })
    }

    /// The number of rows, each of which has a label for at least one target.
    pub fn rows(&self) -> usize {
        self.table_rows.len()
    }

    /// The outcomes, each known for some of the [`rows`](Self::rows).
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// For each target, what the values of its column mean.
    pub fn codings(&self) -> &[Coding] {
        &self.codings
    }

    /// The codes that the guards read as missing, each as `column=code`.
    pub fn na(&self) -> Vec<String> {
        let of_note = |note: &Note| match note {
            Note::MissingCodes { column, codes, .. } => {
                codes.iter().map(|code| format!("{column}={code}")).collect()
            }
            _ => Vec::new(),
        };
        self.notes.iter().flat_map(of_note).collect()
    }

    /// A feature's value in each row, as the fits see it: NaN where it is missing or a sentinel.
    pub fn values(&self, feature: &str) -> impl Iterator<Item = f64> {
        self.features.values.column(self.features.position(feature))
    }

    /// What the guards did and found.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The cohort's name, size and hash.
    pub fn input(&self) -> Input {
        let mut hash = crate::hash::Hash::default();
        for heading in &self.features.headings {
            hash.value(&(&heading.name, &heading.levels));
        }
        hash.numbers(self.features.values.as_slice());
        for target in &self.targets {
            if target.outcome.binary().is_some() {
                let labels = Vec::from_iter((0..self.rows()).map(|row| target.label(row)));
                hash.value(&(&target.name, labels));
            } else {
                hash.value(&(&target.name, &target.places));
                hash.numbers(&target.outcome.numbers());
            }
        }
        let sites = self.sites.as_ref().map(|sites| (&sites.names, &sites.of_row));
        hash.value(&(&self.table_rows, &self.groups, sites, &self.given_folds));
        Input {
            name: crate::manifest::file_name(&self.source),
            hash: hash.finish(),
            rows: self.rows(),
            features: self.features.headings.len(),
            groups: self.groups.as_deref().map(count_numbered),
        }
    }

    /// How many blocks among `rows` hold a negative of the target, and how many a positive.
    pub(crate) fn cases(&self, target: &Target, rows: impl Iterator<Item = usize>) -> [usize; 2] {
        let mut seen = vec![[false; 2]; self.rows()];
        for (row, label) in rows.filter_map(|row| Some((row, target.label(row)?))) {
            seen[self.blocks[row] as usize][usize::from(label)] = true;
        }
        [0, 1].map(|class| seen.iter().filter(|block| block[class]).count())
    }

    /// Refuses a target with fewer than `least` independent cases of either class.
    pub(crate) fn require_cases(&self, least: usize, settings: &Settings) -> Result<(), Error> {
        for target in &self.targets {
            let [negatives, positives] = self.cases(target, 0..self.rows());
            let (count, class) = if positives <= negatives {
                (positives, "positive")
            } else {
                (negatives, "negative")
            };
            if count < least {
                let least = least
                    .max(crate::folds::fewest_to_evaluate(settings.folds, settings.inner_folds));
                let independent = match count_numbered(&self.blocks) < self.rows() {
                    true => " (a group, or a set of duplicates, counts once)",
                    false => "",
                };
                let problem = format!(
                    "too few {class}s: it has {count}{independent}, and {} folds with {} inner \
                     folds need at least {least}. Leave this target out, or join rare classes \
                     with --positive",
                    settings.folds, settings.inner_folds
                );
                return Err(Error::at(
                    format!("{}, target {}", self.source, quoted(&target.name)),
                    problem,
                ));
            }
        }
        Ok(())
    }
}

/// How many values there are, where they are numbered from 0 without a gap.
pub(crate) fn count_numbered(numbers: &[u32]) -> usize {
    numbers.iter().max().map_or(0, |&last| last as usize + 1)
}

/// The targets on the rows that have any label, and those rows.
fn labelled(mut targets: Vec<Target>, rows: usize) -> (Vec<Target>, Vec<usize>) {
    let has_label = |&row: &usize| targets.iter().any(|target| target.place(row).is_some());
    let rows: Vec<usize> = (0..rows).filter(has_label).collect();
    targets.iter_mut().for_each(|target| target.places = gather(&target.places, &rows));
    (targets, rows)
}
