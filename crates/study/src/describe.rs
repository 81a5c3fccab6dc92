//! What a method is, in words for someone who has never seen its name.

use regretless_learn::Learner;

use crate::Aggregator;

/// A built-in method as a noun phrase, where aggregators combine `members` base models.
pub(crate) fn describe(method: &str, members: usize) -> Option<String> {
    match Aggregator::named(method) {
        Some(aggregator) => Some(aggregator.describe(members)),
        None => kind_of(&Learner::named(method.split(':').next()?)?).map(str::to_owned),
    }
}

pub(crate) fn kind_of(learner: &Learner) -> Option<&'static str> {
    Some(match learner {
        Learner::Logistic(_) => "a penalised logistic regression",
        Learner::Svm(_) => "a support vector machine",
        Learner::Forest(_) => "a random forest",
        Learner::Boosting(_) => "a gradient-boosted set of small trees",
        Learner::Knn(_) => "a vote of the nearest neighbours",
        Learner::Mlp(_) => "a small neural network",
        Learner::NaiveBayes(_) => "a naive Bayes classifier",
        _ => return None,
    })
}
