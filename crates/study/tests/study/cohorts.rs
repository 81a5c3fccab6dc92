//! Synthetic cohorts, and short ways to run them.

use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_kernels::Seed;
use regretless_select::Options;
use regretless_study::{Note, Plan, Results, Settings, Watch};
use regretless_table::{Column, Table};
use serde_json::{Value, json};

/// The AUROC of the best possible model for `y` in [`Sheet::signal`]: `Φ(1.406 / √2)`.
pub const HONEST: f64 = 0.84;

/// Columns of text cells, which a test edits as it would a spreadsheet.
#[derive(Clone)]
pub struct Sheet(Vec<(String, Vec<String>)>);

pub fn normals(count: usize, seed: u64) -> Vec<f64> {
    let mut rng = Seed::new(seed).rng();
    (0..count).map(|_| rng.sample(StandardNormal)).collect()
}

impl Sheet {
    /// Features `x0`, `x1`… of pure noise, and a target `y` that every third row has.
    pub fn noise(rows: usize, features: usize, seed: u64) -> Self {
        let sheet = Self(vec![(
            "y".into(),
            (0..rows).map(|row| u8::from(row % 3 == 0).to_string()).collect(),
        )]);
        (0..features).fold(sheet, |sheet, feature| {
            let values = normals(rows, 1000 * seed + feature as u64);
            sheet.with(&format!("x{feature}"), |row| values[row])
        })
    }

    /// Six features, of which the first four are each shifted by 0.703 where `y` is 1.
    pub fn signal(rows: usize, seed: u64) -> Self {
        let noise = Self::noise(rows, 6, seed);
        ["x0", "x1", "x2", "x3"].into_iter().fold(noise.clone(), |sheet, name| {
            sheet.with(name, |row| noise.number(name, row) + 0.703 * noise.number("y", row))
        })
    }

    pub fn rows(&self) -> usize {
        self.0[0].1.len()
    }

    pub fn cell(&self, name: &str, row: usize) -> &str {
        &self.0.iter().find(|column| column.0 == name).unwrap().1[row]
    }

    pub fn number(&self, name: &str, row: usize) -> f64 {
        self.cell(name, row).parse().unwrap()
    }

    /// With a column added or replaced.
    pub fn with<T: ToString>(&self, name: &str, cell: impl FnMut(usize) -> T) -> Self {
        let cells = (0..self.rows()).map(cell).map(|cell| cell.to_string()).collect();
        let mut columns = self.0.clone();
        match columns.iter_mut().find(|column| column.0 == name) {
            Some(column) => column.1 = cells,
            None => columns.push((name.into(), cells)),
        }
        Self(columns)
    }

    /// With the cells of one column replaced wherever `cell` gives one.
    pub fn edit<T: ToString>(&self, name: &str, mut cell: impl FnMut(usize) -> Option<T>) -> Self {
        self.with(name, |row| {
            cell(row).map_or_else(|| self.cell(name, row).into(), |cell| cell.to_string())
        })
    }

    /// With one column moved to the front and its name erased, as pandas writes an index.
    pub fn with_index(&self, name: &str) -> Self {
        let mut columns = self.0.clone();
        columns.sort_by_key(|column| column.0 != name);
        columns[0].0.clear();
        Self(columns)
    }

    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let rows: Vec<usize> = rows.into_iter().collect();
        Self(
            self.0
                .iter()
                .map(|(name, cells)| {
                    (name.clone(), rows.iter().map(|&row| cells[row].clone()).collect())
                })
                .collect(),
        )
    }

    /// Each row `copies` times in a row, with noise of this size added to the features.
    pub fn repeated(&self, copies: usize, noise: f64) -> Self {
        let exact = self.select((0..copies * self.rows()).map(|row| row / copies));
        let features = self.0.iter().map(|column| &column.0).filter(|name| name.starts_with('x'));
        features.zip(900..).fold(exact.clone(), |sheet, (name, seed)| {
            let jitter = normals(exact.rows(), seed);
            sheet.with(name, |row| exact.number(name, row) + noise * jitter[row])
        })
    }

    pub fn table(&self) -> Table {
        let column =
            |(name, cells): &(String, Vec<String>)| Column::from_text(name, cells.iter().map(Some));
        Table::new("cohort.csv", self.0.iter().map(column).collect()).unwrap()
    }

    #[track_caller]
    pub fn plan(&self, changes: Value) -> Plan {
        Plan::new(&self.table(), &settings(changes)).unwrap()
    }

    #[track_caller]
    pub fn run(&self, changes: Value) -> Results {
        evaluate(&self.plan(changes))
    }

    /// Checks that no plan is made, and so nothing is fitted, and that the message has each of `phrases`.
    #[track_caller]
    pub fn refuses(&self, changes: Value, phrases: &[&str]) {
        assert_mentions(
            Plan::new(&self.table(), &settings(changes)).map(drop).unwrap_err(),
            phrases,
        );
    }
}

/// Two repeats of a linear model and a forest for `y`, unless `changes` say otherwise.
pub fn settings(changes: Value) -> Settings {
    let mut settings = json!({"targets": ["y"], "methods": ["LogReg", "RF_100"], "repeats": 2});
    settings.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    serde_json::from_value(settings).unwrap()
}

#[track_caller]
pub fn evaluate(plan: &Plan) -> Results {
    plan.evaluate(&Options::default(), Watch::default()).unwrap()
}

/// The best mean score on the first task.
pub fn best(results: &Results) -> f64 {
    results.evaluation.selection.by_task[0].best_score
}

pub fn notes(results: &Results) -> &[Note] {
    past_labels(&results.evaluation.notes)
}

/// The notes without those that say how the labels were read, which every run has.
pub fn past_labels(notes: &[Note]) -> &[Note] {
    let is_of_labels = |note: &Note| matches!(note, Note::Labels { .. } | Note::Classes { .. });
    Vec::from_iter(notes.iter().filter(|note| !is_of_labels(note)).cloned()).leak()
}

/// `scores.csv` and `predictions.csv`.
pub fn tables(results: &Results) -> [String; 2] {
    let (mut scores, mut predictions) = (Vec::new(), Vec::new());
    results.write_scores(&mut scores).unwrap();
    results.write_predictions(&mut predictions).unwrap();
    [scores, predictions].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, phrases: &[&str]) {
    let message = message.to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "{phrase:?} is not in: {message}");
    }
}
