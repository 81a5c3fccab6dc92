//! The methods of a run, parsed from `--methods`, and how they are to be fitted.

use std::sync::Arc;

use regretless_learn::{BASE_NAMES, Learner};
use regretless_metrics::Metric;
use regretless_select::Family;
use regretless_table::{Names, listed, quoted};

use crate::{AGGREGATORS, Aggregator, ClassWeight, Error, OutsideLearner, Settings};

/// Columns of `predictions.csv` that no method may be named after.
pub(crate) const LEADING_COLUMNS: [&str; 5] = ["task", "repeat", "fold", "row", "label"];

/// What to fit to each target.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(crate) bases: Vec<Base>,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) metric: Metric,
    pub(crate) class_weight: ClassWeight,
    pub(crate) inner_folds: usize,
    pub(crate) seed: u64,
    /// Whether the inner folds are fitted. They are left out when nothing would use their predictions.
    pub(crate) inner_fits: bool,
}

/// A base model.
#[derive(Clone, Debug)]
pub(crate) struct Base {
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Own(Learner),
    Outside(Arc<dyn OutsideLearner>),
}

/// A method that may be picked.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Candidate {
    /// An index into the bases.
    Base(usize),
    Aggregator(Aggregator),
}

impl Candidate {
    pub fn family(self) -> Family {
        match self {
            Self::Base(_) => Family::Base,
            Self::Aggregator(aggregator) => aggregator.family(),
        }
    }

    /// Whether it is fitted to out-of-fold predictions.
    pub fn learns(self) -> bool {
        self.family() > Family::Simple
    }
}

impl Recipe {
    /// The methods that `settings` name, joined by the `outside` models.
    ///
    /// Aggregators combine the base models named, or all nine if none is, and always the outside ones.
    pub fn new(settings: &Settings, outside: &[Arc<dyn OutsideLearner>]) -> Result<Self, Error> {
        let Settings { metric, class_weight, inner_folds, seed, .. } = *settings;
        let mut recipe = Self {
            bases: Vec::new(),
            candidates: Vec::new(),
            metric,
            class_weight,
            inner_folds,
            seed,
            inner_fits: false,
        };
        let mut entries = join_settings(&settings.methods);
        if entries.is_empty() {
            let outside = outside.iter().map(|learner| learner.name());
            let aggregators = AGGREGATORS.iter().map(|aggregator| aggregator.name);
            entries = BASE_NAMES
                .into_iter()
                .chain(outside)
                .chain(aggregators)
                .map(str::to_owned)
                .collect();
        }
        check_outside_names(outside)?;
        for entry in &entries {
            recipe.add(entry, outside).map_err(|problem| Error::at("--methods", problem))?;
        }
        if recipe.bases.is_empty() {
            let standard = |name: &str| {
                Some(Base { name: name.into(), source: Source::Own(Learner::named(name)?) })
            };
            recipe.bases.extend(BASE_NAMES.into_iter().filter_map(standard));
        }
        for learner in outside {
            if !recipe.bases.iter().any(|base| base.name == learner.name()) {
                recipe.add_base(learner.name().into(), Source::Outside(learner.clone()));
            }
        }
        recipe.check().map_err(|problem| Error::at("--methods", problem))?;
        recipe.inner_fits = recipe.needs_inner_fits();
        Ok(recipe)
    }

    /// The same recipe for one of its methods: an aggregator keeps all its base models, a base model stands alone.
    pub fn only(&self, method: &str) -> Result<Self, Error> {
        let at = Names::new(self.methods())
            .position("method", method)
            .map_err(|problem| Error::at("--method", problem))?;
        let mut recipe = match self.candidates[at] {
            Candidate::Base(base) => Self {
                bases: vec![self.bases[base].clone()],
                candidates: vec![Candidate::Base(0)],
                ..*self
            },
            aggregator => Self { bases: self.bases.clone(), candidates: vec![aggregator], ..*self },
        };
        recipe.inner_fits = recipe.needs_inner_fits();
        Ok(recipe)
    }

    /// The same recipe, but making out-of-fold predictions even if no method needs them.
    #[must_use]
    pub fn with_out_of_fold(self) -> Self {
        Self { inner_fits: true, ..self }
    }

    /// The candidates' names.
    pub fn methods(&self) -> Vec<&str> {
        self.candidates.iter().map(|&candidate| self.name(candidate)).collect()
    }

    /// The base models' names.
    pub fn base_models(&self) -> Vec<&str> {
        self.bases.iter().map(|base| base.name.as_str()).collect()
    }

    pub(crate) fn name(&self, candidate: Candidate) -> &str {
        match candidate {
            Candidate::Base(base) => &self.bases[base].name,
            Candidate::Aggregator(aggregator) => aggregator.name,
        }
    }

    /// How often each base model is fitted for each target.
    pub(crate) fn fits(&self) -> usize {
        1 + if self.inner_fits { self.inner_folds } else { 0 }
    }

    /// How many fits of a base model one pipeline takes.
    pub(crate) fn pipeline_fits(&self, targets: usize) -> usize {
        targets * self.bases.len() * self.fits()
    }

    fn needs_inner_fits(&self) -> bool {
        self.metric.goal().is_some() || self.candidates.iter().any(|candidate| candidate.learns())
    }

    fn add_base(&mut self, name: String, source: Source) {
        self.candidates.push(Candidate::Base(self.bases.len()));
        self.bases.push(Base { name, source });
    }

    /// Adds `NAME` or `NAME:key=value:key=value`. A base model's settings become part of its name.
    fn add(&mut self, entry: &str, outside: &[Arc<dyn OutsideLearner>]) -> Result<(), String> {
        if let Some(learner) = outside.iter().find(|learner| learner.name() == entry) {
            self.add_base(entry.into(), Source::Outside(learner.clone()));
            return Ok(());
        }
        let mut parts = entry.split(':').map(str::trim);
        let known = built_in_names();
        let name = known
            [Names::new(known.clone()).position("method", parts.next().unwrap_or_default())?];
        let Some(mut learner) = Learner::named(name) else {
            if parts.next().is_some() {
                return Err(format!(
                    "{name} is an aggregator, and takes no settings. Give them to the base \
                     models"
                ));
            }
            self.candidates.extend(Aggregator::named(name).map(Candidate::Aggregator));
            return Ok(());
        };
        let mut full_name = name.to_owned();
        for setting in parts {
            let (key, value) = (setting.split_once('=')).ok_or_else(|| {
                format!("{} is no setting of {name}. Write {name}:key=value", quoted(setting))
            })?;
            learner.set(key.trim(), value.trim()).map_err(|error| format!("{name}: {error}"))?;
            full_name += &format!(":{}={}", key.trim(), value.trim());
        }
        self.add_base(full_name, Source::Own(learner));
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        let names = self.methods();
        if let Some(twice) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(format!("{} is named twice. Name each method once", quoted(names[twice])));
        }
        for candidate in &self.candidates {
            if let Candidate::Aggregator(aggregator) = candidate
                && aggregator.fewest_members() > self.bases.len()
            {
                return Err(format!(
                    "{} needs at least {} base models to combine, but has only {}. Name more, \
                     or name none to combine all nine",
                    aggregator.name,
                    aggregator.fewest_members(),
                    listed(self.base_models())
                ));
            }
        }
        Ok(())
    }
}

fn built_in_names() -> Vec<&'static str> {
    Learner::names()
        .into_iter()
        .chain(AGGREGATORS.iter().map(|aggregator| aggregator.name))
        .collect()
}

fn check_outside_names(outside: &[Arc<dyn OutsideLearner>]) -> Result<(), Error> {
    let mut taken: Vec<&str> =
        built_in_names().into_iter().chain(LEADING_COLUMNS).chain([""]).collect();
    for name in outside.iter().map(|learner| learner.name()) {
        if taken.contains(&name) {
            return Err(Error::at(
                "estimators",
                format!("the name {} is taken. Choose another", quoted(name)),
            ));
        }
        taken.push(name);
    }
    Ok(())
}

/// Puts `A:x=1,y=2` together again after the command line split it at the comma.
fn join_settings(pieces: &[String]) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for piece in pieces.iter().map(|piece| piece.trim()).filter(|piece| !piece.is_empty()) {
        let is_setting = piece.split(':').next().is_some_and(|head| head.contains('='));
        match entries.last_mut() {
            Some(entry) if is_setting => *entry += &format!(":{piece}"),
            _ => entries.push(piece.into()),
        }
    }
    entries
}
