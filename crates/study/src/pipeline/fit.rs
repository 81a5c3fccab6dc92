//! Fitting a pipeline: each base model once on every inner fold, and once on all the training rows.

use regretless_kernels::{Matrix, Seed};
use regretless_learn::{Features, Labels, Learner};

use super::{Attempt, BaseModel, Members, Part, Pipeline, TargetModel};
use crate::cohort::{count_numbered, renumbered};
use crate::encoder::Scope;
use crate::recipe::{Candidate, Source};
use crate::watch::{Account, Clock, Counter};
use crate::{Cohort, Combiner, Encoder, Error, OutOfFold, Recipe, Trainer, parallel};

/// What every fit of one pipeline needs.
pub(crate) struct Fitter<'a> {
    pub cohort: &'a Cohort,
    pub recipe: &'a Recipe,
    pub repeat: usize,
    pub counter: &'a Counter<'a>,
    pub clock: &'a Clock<'a>,
}

/// One inner fold's predictions.
struct InnerFold {
    /// The held-out rows' places among the part's training rows.
    places: Vec<usize>,
    /// For each of the part's targets.
    members: Vec<Members>,
}

impl Fitter<'_> {
    pub fn fit(&self, rows: &[usize]) -> Result<Pipeline, Error> {
        let Self { cohort, recipe, .. } = *self;
        let seed = self.seed(0..cohort.targets.len(), rows).named("inner folds");
        let folds = match recipe.inner_fits {
            true => crate::folds::stratified(
                cohort,
                &cohort.targets,
                rows,
                None,
                recipe.inner_folds,
                seed,
            ),
            false => vec![0; rows.len()],
        };
        let fit_part = |targets: &Vec<usize>| {
            let labels = &cohort.targets[targets[0]].places;
            let (rows, folds): (Vec<usize>, Vec<usize>) =
                rows.iter().zip(&folds).filter(|&(&row, _)| labels[row].is_some()).unzip();
            self.fit_part(targets, &rows, &folds)
        };
        Ok(Pipeline {
            parts: parallel::map(&self.targets_by_rows(rows), fit_part)
                .collect::<Result<_, _>>()?,
        })
    }

    /// A target's labels on rows that all have one.
    pub fn labels(&self, target: usize, rows: &[usize]) -> Vec<bool> {
        rows.iter().filter_map(|&row| self.cohort.targets[target].label(row)).collect()
    }

    /// The seed for learning these labels. It differs from fold to fold, yet needs no fold's number.
    pub fn seed(&self, targets: impl IntoIterator<Item = usize>, rows: &[usize]) -> Seed {
        let mut seed = Seed::new(self.recipe.seed).named("fits").child(self.repeat as u64);
        for target in targets {
            for bits in self.labels(target, rows).chunks(64) {
                seed = seed.child(bits.iter().fold(0, |word, &bit| word << 1 | u64::from(bit)));
            }
        }
        seed
    }

    /// The targets, gathered by which of the rows they label.
    fn targets_by_rows(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        let labelled = |target: usize| {
            rows.iter().map(move |&row| self.cohort.targets[target].label(row).is_some())
        };
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for target in 0..self.cohort.targets.len() {
            match sets.iter_mut().find(|set| labelled(set[0]).eq(labelled(target))) {
                Some(set) => set.push(target),
                None => sets.push(vec![target]),
            }
        }
        sets
    }

    fn fit_part(&self, targets: &[usize], rows: &[usize], folds: &[usize]) -> Result<Part, Error> {
        let inner_fold = |fold| self.inner_fold(targets, rows, folds, fold);
        // The inner models are dropped as each fold ends, so they come first and the kept ones last.
        let (inner, part) = rayon::join(
            || parallel::map(0..self.recipe.fits() - 1, inner_fold).collect::<Result<Vec<_>, _>>(),
            || self.fit_bases(targets, rows, Scope::Anywhere),
        );
        let (inner, part) = (inner?, part?);
        let aggregate = |(at, mut model): (usize, TargetModel)| {
            if self.recipe.inner_fits {
                let probabilities = gather(&inner, at, &mut model.bases);
                model.out_of_fold =
                    OutOfFold { labels: self.labels(model.target, rows), probabilities };
            }
            model.methods = self.fit_methods(&model, self.seed([model.target], rows));
            model
        };
        let targets = parallel::map(part.targets.into_iter().enumerate(), aggregate).collect();
        Ok(Part { targets, ..part })
    }

    fn inner_fold(
        &self,
        targets: &[usize],
        rows: &[usize],
        folds: &[usize],
        fold: usize,
    ) -> Result<InnerFold, Error> {
        let (places, kept): (Vec<usize>, Vec<usize>) =
            (0..rows.len()).partition(|&at| folds[at] == fold);
        let [held, train] =
            [&places, &kept].map(|places| places.iter().map(|&at| rows[at]).collect::<Vec<_>>());
        let part = self.fit_bases(targets, &train, Scope::Cohort)?;
        Ok(InnerFold { members: self.members(&part, &held), places })
    }

    /// The base models' probabilities for some of the cohort's rows.
    pub fn members(&self, part: &Part, rows: &[usize]) -> Vec<Members> {
        self.clock.time(Account::Predicting, || {
            part.members(&part.encoder.encode(&self.cohort.features, rows))
        })
    }

    /// Fits every base model to every target, on features that are prepared once for all.
    fn fit_bases(&self, targets: &[usize], rows: &[usize], scope: Scope) -> Result<Part, Error> {
        self.counter.go_on()?;
        let (encoder, features) = self.clock.time(Account::Preparing, || self.prepare(rows, scope));
        let blocks = renumbered(rows.iter().map(|&row| self.cohort.blocks[row]));
        let groups = (count_numbered(&blocks) < rows.len()).then_some(blocks.as_slice());
        let bases = self.recipe.bases.len();
        let fit_target = |&target: &usize| {
            let (y, seed) = (self.labels(target, rows), self.seed([target], rows));
            let labels = Labels { groups, ..self.recipe.class_weight.labels(&y) };
            let fit = |base| self.fit_base(base, &encoder, &features, &labels, seed);
            let fits = parallel::map(0..bases, fit).collect::<Result<_, _>>()?;
            self.counter.count_fits(bases);
            Ok(TargetModel {
                target,
                bases: fits,
                methods: Vec::new(),
                out_of_fold: OutOfFold::empty(bases),
            })
        };
        let targets = parallel::map(targets, fit_target).collect::<Result<_, Error>>()?;
        Ok(Part { encoder, targets })
    }

    fn prepare(&self, rows: &[usize], scope: Scope) -> (Encoder, Features) {
        let encoder = Encoder::fit(&self.cohort.features, rows, scope);
        let features = Features::new(encoder.encode(&self.cohort.features, rows));
        let own = self.recipe.bases.iter().filter_map(|base| match &base.source {
            Source::Own(learner) => Some(learner),
            Source::Outside(_) => None,
        });
        features.prepare(&own.collect::<Vec<&Learner>>());
        (encoder, features)
    }

    fn fit_base(
        &self,
        at: usize,
        encoder: &Encoder,
        features: &Features,
        labels: &Labels,
        seed: Seed,
    ) -> Result<Attempt<BaseModel>, Error> {
        self.counter.go_on()?;
        let base = &self.recipe.bases[at];
        let seed = seed.named(&base.name);
        Ok(self.clock.time(Account::Method(Candidate::Base(at)), || match &base.source {
            Source::Own(learner) => match learner.fit(features, labels, seed) {
                Ok(model) => Ok(BaseModel::Own(model.into())),
                Err(error) => Err(error.to_string()),
            },
            Source::Outside(learner) => {
                learner.fit(features.raw(), encoder, labels, seed.value()).map(BaseModel::Outside)
            }
        }))
    }

    fn fit_methods(&self, model: &TargetModel, seed: Seed) -> Vec<Attempt<Combiner>> {
        let recipe = self.recipe;
        let trainer = Trainer::new(&model.out_of_fold, recipe.metric, recipe.class_weight, seed);
        let failed = model.bases.iter().position(Result::is_err);
        let fit = |&candidate: &Candidate| match (candidate, failed) {
            (Candidate::Base(base), _) => {
                Ok(model.bases[base].as_ref().map(|_| Combiner::Member(base))?)
            }
            (Candidate::Aggregator(_), Some(base)) => {
                Err(format!("its base model {} failed", recipe.bases[base].name))
            }
            (Candidate::Aggregator(aggregator), None) => {
                self.clock.time(Account::Method(candidate), || trainer.fit(aggregator))
            }
        };
        parallel::map(&recipe.candidates, fit).collect()
    }
}

/// One target's inner predictions in the order of the rows. A model that failed on any inner fold has failed.
fn gather(inner: &[InnerFold], target: usize, bases: &mut [Attempt<BaseModel>]) -> Matrix {
    let mut probabilities =
        Matrix::zeros(inner.iter().map(|fold| fold.places.len()).sum(), bases.len());
    for InnerFold { places, members } in inner {
        for (&place, row) in places.iter().zip(members[target].probabilities.iter_rows()) {
            probabilities.row_mut(place).copy_from_slice(row);
        }
        for (base, failure) in bases.iter_mut().zip(&members[target].failures) {
            if let (Ok(_), Some(reason)) = (&base, failure) {
                *base = Err(format!("in an inner fold, {reason}"));
            }
        }
    }
    probabilities
}
