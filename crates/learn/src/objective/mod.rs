//! The losses that the self-tuning learners minimise. The outcome's kind chooses one.

mod cox;
mod log_loss;
mod scores;
mod softmax;
mod squared;

pub(crate) use log_loss::LogLoss;
use regretless_data::{Kind, Outcome};
pub(crate) use scores::{Objective, Scores};
pub(crate) use squared::standardised;

pub(crate) fn of(outcome: &Outcome) -> Box<dyn Objective> {
    match outcome {
        Outcome::Binary(labels) => Box::new(LogLoss::binary(labels)),
        Outcome::Classes(levels) if levels.ordered => Box::new(LogLoss::cuts(levels)),
        Outcome::Classes(classes) => Box::new(softmax::Softmax::new(classes)),
        Outcome::Numeric(values) => Box::new(squared::Squared::new(values)),
        Outcome::Event(follow_up) => Box::new(cox::Cox::new(follow_up)),
    }
}

/// The kind of regression that the loss of this kind of outcome makes.
pub(crate) fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Binary => "logistic regression",
        Kind::Ordinal => "logistic regression at each cut",
        Kind::Classes => "multinomial regression",
        Kind::Numeric => "least-squares regression",
        Kind::Event => "Cox regression",
    }
}
