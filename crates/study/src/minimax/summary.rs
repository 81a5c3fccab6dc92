//! The one value from which every output of a fit is drawn.

use regretless_linear::Status;
use regretless_linear::minimax::{Bound, CrossValidation, Path, Penalty, Trial};

use super::settings::Settings;
use super::terms::Term;
use crate::evaluation::Input;
use crate::note::Note;

/// A fitted rule and its certificate, by name. It holds no row of the data.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// What was asked.
    pub settings: Settings,
    /// The table's name, size and hash.
    pub input: Input,
    /// The target column's name.
    pub target: String,
    /// The classes; none for a numeric target. Of two, the one score is positive for the second.
    pub classes: Vec<String>,
    /// The penalty that was used.
    pub penalty: Penalty,
    /// `λ` for the ridge, and `ε` for the other penalties.
    pub strength: f64,
    /// The radius of the uncertainty set for each score. The ridge implies `2λ‖W_·k‖`.
    pub epsilon: Vec<f64>,
    /// For the squared loss, the limit on the root mean square of the centred target.
    pub rho: Option<f64>,
    /// Whether the tolerance was met.
    pub status: Status,
    /// The mean loss plus the penalty.
    pub objective: f64,
    /// The objective is at most this far above the true minimum.
    pub duality_gap: f64,
    /// The largest expected loss of the minimax rule over the uncertainty set. No bound on test error.
    pub worst_case_risk: f64,
    /// `H(Y)`: the worst-case risk of the best rule without features.
    pub entropy: f64,
    /// The worst-case information in the features: `H(Y)` less the worst-case risk.
    pub information: f64,
    /// The held-out loss of the whole procedure, if it was asked for and the rows allow it.
    pub cross_validation: Option<CrossValidation>,
    /// What to compare that with: the loss of predicting the same for every row.
    pub baseline_loss: f64,
    /// The generalisation bound, where its conditions hold.
    pub bound: Option<Bound>,
    /// Every column that was offered to the model, in the table's order.
    pub terms: Vec<Term>,
    /// One for each score.
    pub intercept: Vec<f64>,
    /// The features that the model uses, in the table's order.
    pub selected: Vec<String>,
    /// With `keep`: the features or groups kept, in the order in which they entered.
    pub entries: Vec<Entry>,
    /// If the strength was tuned: each one tried, strongest first.
    pub tuning: Vec<Trial>,
    /// With `path`: the fits at other strengths, with their coefficients in the order of `terms`.
    pub path: Option<Path>,
    /// What was left out of the table, and what may be wrong with it.
    pub notes: Vec<Note>,
}

/// A feature's or a group's entry into the model as `ε` falls.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// The `ε` below which it is in the model.
    pub epsilon: f64,
}
