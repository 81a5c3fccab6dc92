//! What a method is, in words for someone who has never seen its name.

use regretless_learn::Learner;

use crate::Aggregator;

/// A built-in method as a noun phrase, where aggregators combine `members` base models.
pub(crate) fn describe(method: &str, members: usize) -> Option<String> {
    match Aggregator::named(method) {
        Some(aggregator) => Some(aggregator.describe(members)),
        None => Some(kind_of(&Learner::named(method.split(':').next()?)?).to_owned()),
    }
}

pub(crate) fn kind_of(learner: &Learner) -> &'static str {
    match learner {
        Learner::Logistic(_) => "a penalised logistic regression",
        Learner::Svm(_) => "a support vector machine",
        Learner::Forest(_) => "a random forest",
        Learner::Boosting(_) => "a gradient-boosted set of small trees",
        Learner::Knn(_) => "a vote of the nearest neighbours",
        Learner::Mlp(_) => "a small neural network",
        Learner::NaiveBayes(_) => "a naive Bayes classifier",
        Learner::Mem(_) => "a maximum entropy machine",
    }
}
