//! A base model of a run.

use std::sync::Arc;

use regretless_learn::{Learner, Menu};

use crate::outside::OutsideLearner;

#[derive(Clone, Debug)]
pub(crate) struct Base {
    pub name: String,
    pub source: Source,
    /// Whether it is fitted once more on each inner fold, for its out-of-fold predictions.
    pub is_refitted: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Own(Learner),
    Outside(Arc<dyn OutsideLearner>),
}

impl Base {
    pub fn own(name: &str, learner: Learner) -> Self {
        Self { name: name.into(), source: Source::Own(learner), is_refitted: false }
    }

    pub fn outside(learner: &Arc<dyn OutsideLearner>) -> Self {
        Self {
            name: learner.name().into(),
            source: Source::Outside(learner.clone()),
            is_refitted: false,
        }
    }

    pub fn of_menu(menu: Menu) -> impl Iterator<Item = Self> {
        let presets =
            Learner::presets().into_iter().filter(move |preset| preset.1.menu() == Some(menu));
        presets.map(|(name, learner)| Self::own(name, learner))
    }

    pub fn learner(&self) -> Option<&Learner> {
        if let Source::Own(learner) = &self.source { Some(learner) } else { None }
    }

    pub fn tunes_itself(&self) -> bool {
        self.learner().is_some_and(Learner::is_modern)
    }
}
