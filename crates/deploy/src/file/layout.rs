//! A classifier as JSON beside its learners' arrays.
//!
//! No entry points at another: the models are listed in the order in which the parts, their targets,
//! and each target's base models and then its stacker use them.

use regretless_data::{Kind, Schema};
use regretless_learn::Model as Learned;
use regretless_learn::archive::{self, Archive, Arrays};
use regretless_study::{
    BaseModel, Blended, Combiner, Encoder, OutsideModel, Part, Rule, TargetModel,
};
use serde::{Deserialize, Serialize};

use crate::classifier::{Classifier, combiner_of};
use crate::target::{Target, read_stored};
use crate::training::Training;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredClassifier {
    method: String,
    training: Training,
    #[serde(deserialize_with = "read_stored")]
    targets: Vec<Target>,
    parts: Vec<StoredPart>,
    /// Each built-in model's kind, and the number of columns that it reads.
    models: Vec<(String, usize)>,
}

#[derive(Serialize, Deserialize)]
struct StoredPart {
    encoder: Encoder,
    targets: Vec<StoredTarget>,
}

#[derive(Serialize, Deserialize)]
struct StoredTarget {
    target: usize,
    #[serde(default)]
    kind: Kind,
    /// The values that are predicted for a row.
    #[serde(default = "one")]
    outputs: usize,
    bases: Vec<StoredBase>,
    combiner: StoredCombiner,
}

/// Format 1 had only yes-or-no targets.
fn one() -> usize {
    1
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredBase {
    Own,
    Outside,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredCombiner {
    Member(usize),
    Trimmed(usize),
    Weighted(Vec<f64>),
    Stacked,
    Blend(Blended),
}

impl StoredClassifier {
    pub fn new(classifier: &Classifier) -> (Self, Arrays, Vec<&dyn OutsideModel>) {
        let mut models = Outgoing::default();
        let parts = classifier.parts.iter().map(|part| StoredPart {
            encoder: part.encoder.clone(),
            targets: part.targets.iter().map(|target| models.store(target)).collect(),
        });
        let parts = parts.collect();
        let Archive { models: kinds, arrays } = archive::save(&models.own);
        let stored = Self {
            method: classifier.method.clone(),
            training: classifier.training.clone(),
            targets: classifier.targets.clone(),
            parts,
            models: kinds,
        };
        (stored, arrays, models.outside)
    }

    pub fn into_classifier(
        self,
        arrays: Arrays,
        outside: Vec<Box<dyn OutsideModel>>,
    ) -> Result<Classifier, String> {
        self.check()?;
        let own = archive::load(&Archive { models: self.models, arrays });
        let own = own.map_err(|error| error.to_string())?;
        let mut models = Incoming { own: own.into_iter(), outside: outside.into_iter() };
        let restore = |StoredPart { encoder, targets }: StoredPart| {
            let schema = encoder.schema();
            let targets = targets.into_iter().map(|target| models.restore(target, &schema));
            Ok(Part { targets: targets.collect::<Result<_, String>>()?, encoder })
        };
        let parts = self.parts.into_iter().map(restore).collect::<Result<_, String>>()?;
        require(models.own.len() + models.outside.len() == 0, "a model belongs to no target")?;
        Ok(Classifier {
            method: self.method,
            training: self.training,
            targets: self.targets,
            parts,
        })
    }

    fn check(&self) -> Result<(), String> {
        let stored = self.parts.iter().flat_map(|part| &part.targets);
        let mut served: Vec<usize> = stored.map(|stored| stored.target).collect();
        served.sort_unstable();
        let is_complete = !served.is_empty() && served.into_iter().eq(0..self.targets.len());
        require(is_complete, "not every target has exactly one model")?;
        let agrees = |stored: &StoredTarget| {
            let coding = &self.targets[stored.target].coding;
            (stored.kind, stored.outputs) == (coding.kind, coding.outputs().len())
        };
        require(
            self.parts.iter().flat_map(|part| &part.targets).all(agrees),
            "a model does not fit its target",
        )?;
        self.parts.iter().try_for_each(|part| part.encoder.check())?;
        require(self.targets.iter().all(Target::is_sound), "a target's parts are out of range")
    }
}

#[derive(Default)]
struct Outgoing<'a> {
    own: Vec<&'a Learned>,
    outside: Vec<&'a dyn OutsideModel>,
}

impl<'a> Outgoing<'a> {
    fn store(&mut self, model: &'a TargetModel) -> StoredTarget {
        let bases = model.bases.iter().flatten().map(|base| match base {
            BaseModel::Own(own) => {
                self.own.push(own);
                StoredBase::Own
            }
            BaseModel::Outside(outside) => {
                self.outside.push(outside.as_ref());
                StoredBase::Outside
            }
        });
        let bases = bases.collect();
        let combiner = match &combiner_of(model).rule {
            Rule::Member => StoredCombiner::Member(combiner_of(model).members[0]),
            Rule::Trimmed(each_end) => StoredCombiner::Trimmed(*each_end),
            Rule::Weighted(weights) => StoredCombiner::Weighted(weights.clone()),
            Rule::Stacked(stacker) => {
                self.own.push(stacker);
                StoredCombiner::Stacked
            }
            Rule::Blend(blended) => StoredCombiner::Blend(blended.clone()),
        };
        let TargetModel { target, kind, outputs, .. } = *model;
        StoredTarget { target, kind, outputs, bases, combiner }
    }
}

struct Incoming {
    own: std::vec::IntoIter<Learned>,
    outside: std::vec::IntoIter<Box<dyn OutsideModel>>,
}

impl Incoming {
    fn restore(&mut self, stored: StoredTarget, schema: &Schema) -> Result<TargetModel, String> {
        let StoredTarget { target, kind, outputs, bases, combiner } = stored;
        let count = bases.len();
        let bases = bases.iter().map(|base| match base {
            StoredBase::Own => self.next_own(schema, outputs).map(BaseModel::Own),
            StoredBase::Outside => (self.outside.next().map(BaseModel::Outside))
                .ok_or_else(|| "an estimator from another library is missing".into()),
        });
        let bases = bases.map(|base| base.map(Ok)).collect::<Result<_, String>>()?;
        let of_all = |rule| Combiner { members: (0..count).collect(), rule };
        let combiner = match combiner {
            StoredCombiner::Member(member) if member < count => Combiner::member(member),
            StoredCombiner::Trimmed(each_end) if each_end < count.div_ceil(2) => {
                of_all(Rule::Trimmed(each_end))
            }
            StoredCombiner::Weighted(weights) if are_weights(&weights, count) => {
                of_all(Rule::Weighted(weights))
            }
            StoredCombiner::Stacked => {
                of_all(Rule::Stacked(self.next_own(&Schema::of_numbers(count), 1)?))
            }
            StoredCombiner::Blend(blended) if is_sound(&blended, count, outputs) => {
                of_all(Rule::Blend(blended))
            }
            _ => return Err("an aggregator does not fit its base models".into()),
        };
        let methods = vec![Ok(combiner)];
        Ok(TargetModel { target, kind, outputs, bases, methods, out_of_fold: None })
    }

    fn next_own(&mut self, schema: &Schema, outputs: usize) -> Result<Box<Learned>, String> {
        let model = self.own.next().ok_or("a model is missing")?;
        require(
            model.reads(schema) && model.outputs() == outputs,
            "a model does not fit its columns",
        )?;
        Ok(Box::new(model))
    }
}

fn is_sound(
    Blended { weights, borrowed, calibration }: &Blended,
    members: usize,
    outputs: usize,
) -> bool {
    let are_slopes =
        |slopes: &[f64]| slopes.len() == outputs && slopes.iter().all(|slope| slope.abs() < 1e6);
    are_weights(weights, members)
        && borrowed.iter().all(|from| are_slopes(&from.slopes))
        && calibration.iter().all(|curve| curve.is_sound())
}

fn are_weights(weights: &[f64], members: usize) -> bool {
    weights.len() == members
        && weights.iter().all(|&weight| weight >= 0.0)
        && weights.iter().sum::<f64>().is_normal()
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}
