//! What a method is, in words for someone who has never seen its name.

use regretless_data::Kind;
use regretless_learn::{Learner, Menu};

use crate::aggregators::Aggregator;
use crate::manifest::Manifest;

impl Manifest {
    /// A built-in method of this run as a noun phrase, for outcomes of these kinds.
    pub(crate) fn describe(
        &self,
        method: &str,
        kinds: impl Iterator<Item = Kind>,
    ) -> Option<String> {
        if let Some(aggregator) = Aggregator::named(method) {
            let is_blend = aggregator.menu() == Menu::Modern;
            return Some(aggregator.describe(if is_blend {
                self.blend_members.len()
            } else {
                self.members
            }));
        }
        let (learner, mut phrases) = (Learner::named(method.split(':').next()?)?, Vec::new());
        for phrase in kinds.map(|kind| learner.describe(kind)) {
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }
        Some(phrases.join(", or "))
    }
}
