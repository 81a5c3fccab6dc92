//! How the values of a target's column are read: which are positive, negative or classes, and which are missing.

use regretless_data::{Classes, Kind, Outcome, Target};
use regretless_error::{Error, listed, quoted};
use regretless_table::{Column, Table, category_key, is_among, is_usual_code, means_unknown};
use serde::{Deserialize, Serialize};

/// What each value of a target's column means. It holds for new rows too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coding {
    /// The column's name, or `column=value` for one of several classes.
    pub name: String,
    /// The column that holds the labels.
    pub column: String,
    /// The kind of outcome.
    pub kind: Kind,
    /// The values that count as positive; or the classes, in order.
    pub values: Vec<String>,
    /// The values that count as negative.
    pub negative: Vec<String>,
    /// The values that leave a row unlabelled, as an empty cell does.
    pub missing: Vec<String>,
}

impl Coding {
    /// The names of the columns of a prediction: the target's own, or one for each class.
    pub fn outputs(&self) -> Vec<String> {
        match self.kind.has_classes() {
            true => self.values.iter().map(|class| format!("{}={class}", self.name)).collect(),
            false => vec![self.name.clone()],
        }
    }

    /// The target in `table`. A label that was not seen before is refused, as it may mean anything.
    pub fn read(&self, table: &Table) -> Result<Target, Error> {
        let column = table.column(&self.column)?;
        let (outcome, labelled) = if self.kind == Kind::Numeric {
            let codes =
                Vec::from_iter(self.missing.iter().filter_map(|code| code.parse::<f64>().ok()));
            let is_known = |number: &f64| !number.is_nan() && !codes.contains(number);
            let numbers = column.numbers()?.iter();
            let known = numbers.clone().copied().filter(is_known);
            (Outcome::Numeric(known.collect()), Vec::from_iter(numbers.map(is_known)))
        } else {
            let classes = self.classes(column)?;
            let known = classes.iter().flatten().copied();
            let outcome = match self.kind {
                Kind::Binary => Outcome::Binary(known.map(|class| class == 1).collect()),
                kind => Outcome::Classes(Classes {
                    codes: known.collect(),
                    count: self.values.len(),
                    ordered: kind == Kind::Ordinal,
                }),
            };
            (outcome, classes.iter().map(Option::is_some).collect())
        };
        Ok(Target::new(&self.name, &self.column, self.values.clone(), outcome, labelled))
    }

    /// Each row's class. Of a yes-or-no outcome, class 1 is yes.
    fn classes(&self, column: &Column) -> Result<Vec<Option<u32>>, Error> {
        let levels = column.categories();
        let class_of = |(code, label): (usize, &String)| {
            let class = self.class_of(label);
            let is_code =
                label.parse().is_ok_and(|number: f64| number.abs() >= 9.0 && is_usual_code(number));
            if class.is_some() || is_code || means_unknown(label) || is_among(label, &self.missing)
            {
                return Ok(class.map(|class| class as u32));
            }
            let problem = format!(
                "{} is none of the labels that the model was fitted to ({}). Write it as one of \
                 them, or leave the cell empty",
                quoted(label),
                listed(self.negative.iter().chain(&self.values))
            );
            Err(column.error(levels.first_row(code as u32).unwrap_or_default(), problem))
        };
        let classes: Vec<_> =
            levels.names.iter().enumerate().map(class_of).collect::<Result<_, _>>()?;
        Ok(levels.codes.iter().map(|&code| *classes.get(code as usize)?).collect())
    }

    /// The label's own spelling decides first, since `1` and `yes` can be two of several classes.
    fn class_of(&self, label: &str) -> Option<usize> {
        let (key, known) = (category_key(label), || self.values.iter().chain(&self.negative));
        let place = known().position(|value| category_key(value) == key);
        let place = place
            .or_else(|| known().position(|value| is_among(label, std::slice::from_ref(value))))?;
        Some(if self.kind == Kind::Binary { usize::from(place < self.values.len()) } else { place })
    }
}
