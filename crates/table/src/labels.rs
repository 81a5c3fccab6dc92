//! Target columns as yes-or-no outcomes.

use crate::limits::CLASSES;
use crate::{Column, Error, Levels, Table, category_key, listed, nearest, quoted};

/// One yes-or-no question that a target column answers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// The column's name, or `column=value` for one of several classes.
    pub name: String,
    /// The column that it comes from.
    pub column: String,
    /// The values that count as positive. Passed to [`Column::outcomes`] for other rows, they give this same outcome.
    pub positive: Vec<String>,
    /// Each row's answer, if it has one.
    pub labels: Vec<Option<bool>>,
}

/// What a label means, if it is 0/1, true/false, yes/no, +/- or positive/negative in any case.
pub fn truth(label: &str) -> Option<bool> {
    match category_key(label).as_str() {
        "1" | "true" | "yes" | "+" | "positive" => Some(true),
        "0" | "false" | "no" | "-" | "−" | "negative" => Some(false),
        _ => None,
    }
}

/// Whether a label says that the outcome is not known. Such a row is no negative.
fn is_unknown(label: &str) -> bool {
    const WORDS: [&str; 7] =
        ["unknown", "unk", "not known", "missing", "pending", "not recorded", "not done"];
    WORDS.iter().any(|word| category_key(word) == category_key(label))
}

/// Whether two labels are the same value. `yes` is `1`.
fn same_label(one: &str, other: &str) -> bool {
    category_key(one) == category_key(other)
        || truth(one).is_some_and(|meaning| truth(other) == Some(meaning))
}

/// Whether `label` is one of `values`, however it is spelt. `yes` is `1`.
pub fn is_among(label: &str, values: &[String]) -> bool {
    values.iter().any(|value| same_label(value, label))
}

impl Column {
    /// The outcomes of this target column.
    ///
    /// If `positive` names any of its values, these count. Otherwise it must hold [`truth`] values, or more
    /// than two classes, which become an outcome each.
    pub fn outcomes(&self, positive: &[String]) -> Result<Vec<Outcome>, Error> {
        let is_known = |value: &&String| is_among(value, positive) || !is_unknown(value);
        let values: Vec<String> =
            self.categories().names.iter().filter(is_known).cloned().collect();
        let is_truth = values.iter().all(|value| truth(value).is_some());
        if !self.categories().names.iter().all(|value| truth(value).is_some()) {
            self.check_classes()?;
        }

        let problem = match values.len() {
            0 => "every label is missing. Choose another target".into(),
            _ if values.iter().any(|value| is_among(value, positive)) => {
                return Ok(vec![self.outcome(self.name(), positive)]);
            }
            _ if is_truth => {
                let meant = positive
                    .iter()
                    .find(|wanted| truth(wanted).is_some())
                    .map_or("1", String::as_str);
                return Ok(vec![self.outcome(self.name(), &[meant.into()])]);
            }
            _ if !positive.is_empty() => {
                format!(
                    "none of its values ({}) is in --positive. Add those that count",
                    listed(&values)
                )
            }
            1 => format!("every label is {}. A target needs two classes", listed(&values)),
            2 => format!(
                "its values are {}. Say which one is the outcome, with --positive",
                listed(&values)
            ),
            _ => return Ok(self.one_against_rest()),
        };
        Err(Error::invalid(self.place(), problem))
    }

    /// Refuses stray words among numeric classes, and measurements.
    fn check_classes(&self) -> Result<(), Error> {
        let levels = self.categories();
        if levels.names.len() > CLASSES {
            let problem = format!(
                "it has {} different values, so it is no set of classes. Add a column that says yes or no",
                levels.names.len()
            );
            return Err(Error::invalid(self.place(), problem));
        }
        self.values().map(drop)
    }

    /// The distinct labels: numbers in rising order, then words in alphabetical order.
    pub fn classes(&self) -> Vec<String> {
        let mut classes = self.categories().names.clone();
        let number = |class: &str| class.parse().unwrap_or(f64::INFINITY);
        classes.sort_by(|a, b| {
            number(a).total_cmp(&number(b)).then_with(|| category_key(a).cmp(&category_key(b)))
        });
        classes
    }

    fn one_against_rest(&self) -> Vec<Outcome> {
        self.classes()
            .into_iter()
            .filter(|class| !is_unknown(class))
            .map(|class| self.outcome(&format!("{}={class}", self.name()), &[class]))
            .collect()
    }

    /// The outcome `name`, for which the values in `positive` count and all other known ones do not.
    pub fn outcome(&self, name: &str, positive: &[String]) -> Outcome {
        let Levels { names, codes } = self.categories();
        let answer = |value: &String| {
            let counts = is_among(value, positive);
            (counts || !is_unknown(value)).then_some(counts)
        };
        let answers: Vec<Option<bool>> = names.iter().map(answer).collect();
        let labels = codes.iter().map(|&code| *answers.get(code as usize)?).collect();
        Outcome {
            name: name.into(),
            column: self.name().into(),
            positive: positive.to_vec(),
            labels,
        }
    }
}

impl Table {
    /// The [outcomes](Column::outcomes) of the columns at `targets`. Each value in `positive` must occur in one of them.
    pub fn outcomes(&self, targets: &[usize], positive: &[String]) -> Result<Vec<Outcome>, Error> {
        let columns = || targets.iter().map(|&at| &self.columns()[at]);
        let values = || columns().flat_map(|column| &column.categories().names).map(String::as_str);
        if let Some(absent) =
            positive.iter().find(|wanted| !values().any(|value| same_label(wanted, value)))
        {
            let advice = match nearest(absent, values()) {
                Some(value) => format!("Did you mean {}?", quoted(value)),
                None => format!("The values are {}", listed(values())),
            };
            let problem = format!(
                "no target has the value {} that --positive names. {advice}",
                quoted(absent)
            );
            return Err(Error::invalid(self.source(), problem));
        }
        let outcomes: Vec<_> =
            columns().map(|column| column.outcomes(positive)).collect::<Result<_, _>>()?;
        Ok(outcomes.into_iter().flatten().collect())
    }
}
