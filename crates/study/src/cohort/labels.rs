//! Deciding from a target's column, and the settings, what its values mean.

use regretless_data::Kind;
use regretless_error::{Error, Message, Problem, listed, message, nearest, quoted, setting};
use regretless_table::limits::CLASSES;
use regretless_table::{Column, Table, is_among, is_usual_code, means_unknown, truth};

use super::coding::Coding;
use super::features::{Feature, sorted_labels};
use super::sentinels::Sentinels;
use crate::{Note, Settings};

/// A target with this many different numbers may be a count or a measurement as well as classes.
const MANY_NUMBERS: usize = 6;
/// A numeric label is a code for missing only if it lies this many steps beyond the classes.
const STEPS_APART: f64 = 3.0;

impl Coding {
    /// The codings of the targets that `settings` name, or all the problems with them.
    ///
    /// [`Kind::Binary`] makes a yes-or-no target of each of several classes. [`Kind::Classes`] keeps
    /// them as one target, which is yes-or-no only if its labels or `positive` say so.
    pub fn find(table: &Table, settings: &Settings, kind: Kind) -> Result<Vec<Self>, Error> {
        let trusted = table.resolve(&settings.trust)?;
        let labels = |at: usize| {
            Labels::new(&table.columns()[at], &settings.positive, trusted.contains(&at))
        };
        let targets = Vec::from_iter(table.resolve(&settings.targets)?.into_iter().map(labels));
        check_positive(table, &targets, &settings.positive)?;
        let (mut codings, mut problems) = (Vec::new(), Vec::new());
        for labels in &targets {
            let found = if kind == Kind::Numeric { labels.numeric() } else { labels.classes(kind) };
            match found {
                Ok(found) => codings.extend(found),
                Err(error) => problems.extend_from_slice(error.problems()),
            }
        }
        Error::check(problems).map(|()| codings)
    }

    /// What counts as positive, negative and missing, with one note for the columns that are alike.
    pub(crate) fn notes(codings: &[Self]) -> Vec<Note> {
        let mut notes: Vec<Note> = Vec::new();
        for of_column in codings.chunk_by(|a, b| a.column == b.column) {
            let Self { column, kind, negative, missing, .. } = of_column[0].clone();
            let values = Vec::from_iter(of_column.iter().flat_map(|coding| coding.values.clone()));
            if kind == Kind::Numeric {
                notes.extend(
                    (!missing.is_empty()).then_some(Note::MissingCodes { column, codes: missing }),
                );
            } else if kind != Kind::Binary || of_column.len() > 1 {
                notes.push(Note::Classes { column, classes: values, missing });
            } else if let Some(Note::Labels { columns, .. }) =
                notes.iter_mut().rev().take(16).find(|note| {
                    matches!(note, Note::Labels { positive: p, negative: n, missing: m, .. }
                    if (p, n, m) == (&values, &negative, &missing))
                })
            {
                columns.push(column);
            } else {
                notes.push(Note::Labels {
                    columns: vec![column],
                    positive: values,
                    negative,
                    missing,
                });
            }
        }
        notes
    }
}

/// Each value in `positive` must occur in some target.
fn check_positive(table: &Table, targets: &[Labels], positive: &[String]) -> Result<(), Error> {
    let has = |labels: &Labels, wanted: &str| {
        is_among(labels.column.label_of(wanted).unwrap_or(wanted), &labels.known)
    };
    let is_absent = |wanted: &&String| !targets.iter().any(|labels| has(labels, wanted));
    let Some(absent) = positive.iter().find(is_absent) else { return Ok(()) };
    let values = || targets.iter().flat_map(|labels| &labels.known).map(String::as_str);
    let remedy = match nearest(absent, values()) {
        Some(value) => format!("Did you mean {}?", quoted(value)),
        None => format!("The values are {}", listed(values())),
    };
    let cause =
        message!("no target has the value {} that {} names", quoted(absent), setting("positive"));
    Err(Problem::new(table.source(), cause).remedy(remedy).into())
}

/// The distinct values of a target's column.
struct Labels<'a> {
    column: &'a Column,
    positive: Vec<String>,
    is_trusted: bool,
    /// Numbers in rising order, then words.
    known: Vec<String>,
    /// Those that mean "not known".
    missing: Vec<String>,
}

impl<'a> Labels<'a> {
    fn new(column: &'a Column, positive: &[String], is_trusted: bool) -> Self {
        // Stata and SPSS store numbers with labels, and the user may name either.
        let label_of = |value: &str| column.label_of(value).unwrap_or(value).to_owned();
        let mut positive = Vec::from_iter(positive.iter().map(|value| label_of(value)));
        let all = sorted_labels(column.categories().names.clone());
        let codes = if is_trusted { Vec::new() } else { codes_among(&all) };
        let is_code = |label: &str| label.parse().is_ok_and(|number| codes.contains(&number));
        let is_known = |label: &String| {
            is_among(label, &positive) || !(means_unknown(label) || is_code(label))
        };
        let (known, mut missing): (Vec<_>, Vec<_>) = all.into_iter().partition(is_known);
        if positive.is_empty()
            && column.label_of("1").is_some()
            && known == sorted_labels(vec![label_of("0"), label_of("1")])
        {
            positive.push(label_of("1"));
        }
        let gaps = (0..column.len()).filter(|&row| column.categories().get(row).is_none());
        missing.extend(
            gaps.map(|row| column.cell(row).trim().to_owned()).filter(|cell| !cell.is_empty()),
        );
        let mut missing = sorted_labels(missing);
        missing.dedup();
        Self { column, positive, is_trusted, known, missing }
    }

    fn coding(&self, kind: Kind, values: Vec<String>, negative: Vec<String>) -> Coding {
        let column = self.column.name().to_owned();
        Coding {
            name: column.clone(),
            column,
            kind,
            values,
            negative,
            missing: self.missing.clone(),
        }
    }

    fn refusal(&self, cause: impl Into<Message>, remedy: impl Into<Message>) -> Error {
        Problem::new(self.column.place(), cause).remedy(remedy).into()
    }

    fn numeric(&self) -> Result<Vec<Coding>, Error> {
        if self.column.is_text() || !self.positive.is_empty() {
            let remedy = message!(
                "Pass {} or {}",
                setting("loss").is("zero-one"),
                setting("loss").is("log")
            );
            return Err(self.refusal("the squared loss predicts a number, not classes", remedy));
        }
        let feature = Feature::numeric(self.column, &Vec::from_iter(0..self.column.len()))?;
        if feature.present().next().is_none() {
            return Err(self.refusal("every label is missing", "Choose another target"));
        }
        let found =
            if self.is_trusted { Sentinels::default() } else { Sentinels::find(&feature.tally()) };
        if let Some(row) = feature.values.iter().position(|value| found.outliers.contains(value)) {
            let problem = message!(
                "this value is far beyond all the others. Correct it, or pass {} if it is real",
                setting("trust").with([self.column.name()])
            );
            return Err(self.column.error(row, problem));
        }
        let missing = found.codes.iter().map(f64::to_string).collect();
        Ok(vec![Coding { missing, ..self.coding(Kind::Numeric, Vec::new(), Vec::new()) }])
    }

    fn classes(&self, kind: Kind) -> Result<Vec<Coding>, Error> {
        let known = &self.known;
        let is_named = known.iter().any(|label| is_among(label, &self.positive));
        let is_truth = known.iter().all(|label| truth(label).is_some());
        if known.is_empty() {
            return Err(self.refusal("every label is missing", "Choose another target"));
        }
        self.check_words()?;
        self.check_kind(kind, is_named)?;
        if is_named || is_truth {
            let yes = [self
                .positive
                .iter()
                .find(|label| truth(label).is_some())
                .map_or("1", String::as_str)
                .to_owned()];
            let wanted = if is_named { &self.positive[..] } else { &yes };
            let (mut values, negative): (Vec<_>, Vec<_>) =
                known.iter().cloned().partition(|label| is_among(label, wanted));
            // A grade that these rows lack is still positive in new ones.
            let absent = Vec::from_iter(
                wanted.iter().filter(|label| !is_truth && !is_among(label, &values)).cloned(),
            );
            values.extend(absent);
            if kind == Kind::Binary || !(values.is_empty() || negative.is_empty()) {
                return Ok(vec![self.coding(Kind::Binary, values, negative)]);
            }
        }
        let (values, positive) = (listed(known), setting("positive"));
        match known.len() {
            count if count == 1 || is_named || is_truth => Err(self.refusal(
                format!("it has only one class ({values})"),
                "A target needs rows of two",
            )),
            _ if !self.positive.is_empty() => Err(self.refusal(
                message!("none of its values ({values}) is in {}", positive),
                "Add those that count",
            )),
            _ if kind != Kind::Binary => Ok(vec![self.coding(kind, known.clone(), Vec::new())]),
            2 => Err(self.refusal(
                format!("its values are {values}"),
                message!("Say which one is the outcome, with {}", positive),
            )),
            _ => Ok(known.iter().map(|class| self.one_against_rest(class)).collect()),
        }
    }

    fn one_against_rest(&self, class: &String) -> Coding {
        let rest = self.known.iter().filter(|&other| other != class).cloned().collect();
        let name = format!("{}={class}", self.column.name());
        Coding { name, ..self.coding(Kind::Binary, vec![class.clone()], rest) }
    }

    /// Refuses a stray word among numbers, and a third answer beside yes and no that may mean "not known".
    fn check_words(&self) -> Result<(), Error> {
        let (name, levels) = (self.column.name(), self.column.categories());
        let as_missing = |label: &String| setting("na").with([format!("{name}={label}")]);
        let others = Vec::from_iter(self.known.iter().filter(|label| truth(label).is_none()));
        let stray = others.iter().find(|label| label.parse::<f64>().is_err());
        if let Some(&word) = stray.filter(|_| self.column.values().is_err()) {
            let row = (0..self.column.len())
                .find(|&row| levels.get(row) == Some(word))
                .unwrap_or_default();
            let problem = message!(
                "{} stands among numbers. Correct it, or pass {} if it means missing",
                quoted(word),
                as_missing(word)
            );
            return Err(self.column.error(row, problem));
        }
        let has = |answer| self.known.iter().any(|label| truth(label) == Some(answer));
        let is_doubtful = |label: &String| {
            *label == "-1" || (self.positive.is_empty() && label.parse::<f64>().is_err())
        };
        match others[..] {
            [third]
                if has(true)
                    && has(false)
                    && is_doubtful(third)
                    && !self.is_trusted
                    && !is_among(third, &self.positive) =>
            {
                let remedy = message!(
                    "Pass {} if it means missing, or {} if it is a class",
                    as_missing(third),
                    setting("trust").with([name])
                );
                Err(self.refusal(
                    format!("beside yes and no, it has the value {}", quoted(third)),
                    remedy,
                ))
            }
            _ => Ok(()),
        }
    }

    /// Refuses values that may be a count or a measurement, unless the settings say that they are classes.
    fn check_kind(&self, kind: Kind, has_positive: bool) -> Result<(), Error> {
        let count = self.known.len();
        let is_scattered = count > CLASSES || (count > 10 && 2 * count > self.column.len());
        let is_declared = kind != Kind::Binary || has_positive || self.column.is_text();
        let as_number = message!(
            "To predict it as a number, use minimax with {}",
            setting("loss").is("squared")
        );
        if is_scattered {
            let remedy = message!("Add a column that says yes or no. {}", as_number);
            return Err(self.refusal(
                format!("it has {count} different values, so it is no set of classes"),
                remedy,
            ));
        }
        if count < MANY_NUMBERS || is_declared {
            return Ok(());
        }
        let cause = format!(
            "what kind of outcome is it? Its {count} different numbers, from {} to {}, may be a \
             count, grades or codes",
            self.known[0],
            self.known[count - 1]
        );
        let remedy = message!(
            "For yes or no, list the values that count in {}. For a task for each class, pass {}. {}",
            setting("positive"),
            setting("categorical").with([self.column.name()]),
            as_number
        );
        Err(self.refusal(cause, remedy))
    }
}

/// The usual codes for missing that stand apart from the classes. `labels` are in rising order.
fn codes_among(labels: &[String]) -> Vec<f64> {
    let numbers = Vec::from_iter(labels.iter().filter_map(|label| label.parse::<f64>().ok()));
    let is_code = |number: &f64| number.is_finite() && is_usual_code(*number);
    let words =
        labels.iter().filter(|label| label.parse::<f64>().is_err() && !means_unknown(label));
    if words.count() >= 2 && numbers.iter().all(is_code) {
        return numbers;
    }
    let rest = Vec::from_iter(numbers.iter().copied().filter(|number| !is_code(number)));
    let step = rest.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::max);
    let Some(step) = step else { return Vec::new() };
    // Classes run on from one to the next, as 7, 8 and 9 do after 6.
    let runs = numbers.chunk_by(|a, b| b - a < STEPS_APART * step);
    runs.filter(|run| run.iter().all(is_code)).flatten().copied().collect()
}
