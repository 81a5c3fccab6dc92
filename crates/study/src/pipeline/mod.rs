//! Everything that is fitted to one set of training rows: encoder, base models and aggregators.
//!
//! A work unit fits a [`Pipeline`] to its training rows and applies it to the held-out ones, and a
//! deployed model is a [`Pipeline`] too. Every random choice follows from the seed, the repeat and the
//! training labels, so fitting a fold's training rows by themselves gives the very model that the
//! first repeat measured.

mod cross;
mod fit;

use regretless_kernels::Matrix;
use regretless_learn::{Model, predict_all};

pub(crate) use self::fit::Fitter;
use crate::watch::{Clock, Counter};
use crate::{Cohort, Combiner, Encoder, Error, OutOfFold, OutsideModel, Recipe, Watch};

/// A fitted thing or its output, or the reason why there is none.
pub type Attempt<T> = Result<T, String>;

/// A recipe's methods, fitted to every target.
#[derive(Debug)]
pub struct Pipeline {
    /// One part for each set of targets that are labelled on the same rows.
    pub parts: Vec<Part>,
}

/// The targets that share their training rows, and so their encoder.
#[derive(Debug)]
pub struct Part {
    /// From columns to the matrix that the base models read.
    pub encoder: Encoder,
    /// The models of each target.
    pub targets: Vec<TargetModel>,
}

/// One target's models.
#[derive(Debug)]
pub struct TargetModel {
    /// An index into [`Cohort::targets`].
    pub target: usize,
    /// The base models, in the order of [`Recipe::base_models`].
    pub bases: Vec<Attempt<BaseModel>>,
    /// The methods, in the order of [`Recipe::methods`].
    pub methods: Vec<Attempt<Combiner>>,
    /// What the aggregators were fitted to; without rows if the recipe needed no inner fits.
    /// [`Combiner::predict`] turns it into a method's own out-of-fold predictions.
    pub out_of_fold: OutOfFold,
}

/// A fitted base model.
#[derive(Debug)]
pub enum BaseModel {
    /// One of the built-in learners.
    Own(Box<Model>),
    /// A model from another library.
    Outside(Box<dyn OutsideModel>),
}

/// The base models' probabilities for some rows.
#[derive(Clone, Debug)]
pub struct Members {
    /// A column for each base model; NaN where it failed.
    pub probabilities: Matrix,
    /// For each base model, why it failed, if it did.
    pub failures: Vec<Option<String>>,
}

impl Pipeline {
    /// Fits the recipe to all the rows of the cohort.
    pub fn fit(cohort: &Cohort, recipe: &Recipe, watch: Watch) -> Result<Self, Error> {
        let counter = Counter::start(watch, recipe.pipeline_fits(cohort.targets.len()));
        let fitter =
            Fitter { cohort, recipe, repeat: 0, counter: &counter, clock: &Clock::new(recipe) };
        fitter.fit(&(0..cohort.rows()).collect::<Vec<_>>())
    }
}

impl Part {
    /// For each target, each method's probabilities for rows that this part's encoder made.
    pub fn predict(&self, encoded: &Matrix) -> Vec<Vec<Attempt<Vec<f64>>>> {
        let methods = |(model, members): (&TargetModel, Members)| {
            model.methods.iter().map(|method| members.combine(method)).collect()
        };
        self.targets.iter().zip(self.members(encoded)).map(methods).collect()
    }

    /// For each target, its base models' probabilities.
    pub fn members(&self, encoded: &Matrix) -> Vec<Members> {
        let bases = self.targets.iter().flat_map(|target| &target.bases);
        let own: Vec<&Model> = bases.filter_map(|base| base.as_ref().ok()?.own()).collect();
        let mut own = predict_all(&own, encoded).into_iter();
        let mut predict = |base: &Attempt<BaseModel>| match base.as_ref()? {
            BaseModel::Own(_) => checked(own.next().unwrap_or_default(), encoded.rows()),
            BaseModel::Outside(model) => checked(model.predict(encoded)?, encoded.rows()),
        };
        let members = |target: &TargetModel| {
            Members::new(target.bases.iter().map(&mut predict).collect(), encoded.rows())
        };
        self.targets.iter().map(members).collect()
    }
}

impl BaseModel {
    /// The model, if it is a built-in one.
    pub fn own(&self) -> Option<&Model> {
        match self {
            Self::Own(model) => Some(model),
            Self::Outside(_) => None,
        }
    }
}

impl Members {
    pub(crate) fn new(columns: Vec<Attempt<Vec<f64>>>, rows: usize) -> Self {
        let entry = |row: usize, member: usize| {
            columns[member].as_ref().map_or(f64::NAN, |column| column[row])
        };
        let probabilities = Matrix::from_fn(rows, columns.len(), entry);
        Self { probabilities, failures: columns.into_iter().map(Result::err).collect() }
    }

    /// A method's probabilities. An aggregator that lacks a member would be another method, so it fails too.
    pub fn combine(&self, method: &Attempt<Combiner>) -> Attempt<Vec<f64>> {
        let combiner = method.as_ref()?;
        let failure = match combiner {
            Combiner::Member(member) => self.failures[*member].clone(),
            _ => self
                .failures
                .iter()
                .flatten()
                .next()
                .map(|reason| format!("a base model failed: {reason}")),
        };
        failure.map_or_else(
            || checked(combiner.predict(&self.probabilities), self.probabilities.rows()),
            Err,
        )
    }
}

fn checked(probabilities: Vec<f64>, rows: usize) -> Attempt<Vec<f64>> {
    if probabilities.len() != rows {
        return Err(format!("it gave {} probabilities for {rows} rows", probabilities.len()));
    }
    match probabilities.iter().find(|p| !(0.0..=1.0).contains(*p)) {
        Some(wrong) => Err(format!("it gave {wrong} as a probability")),
        None => Ok(probabilities),
    }
}
