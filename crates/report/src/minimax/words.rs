//! What is said of a minimax fit. The worst-case risk never stands without what it does not promise.

use std::collections::BTreeSet;

use regretless_study::minimax::{Loss, Penalty, Status, Summary};

use super::MinimaxReport;
use crate::number::{count, counted, exact_percent, plain, trimmed, upper};

impl MinimaxReport<'_> {
    /// What was fitted, to what.
    pub(crate) fn headline(&self) -> String {
        let summary = self.summary;
        let model = match summary.settings.loss {
            Loss::ZeroOne => "Maximum entropy machine",
            Loss::Log => "Minimax logistic regression",
            Loss::Squared => "Minimax linear regression",
            Loss::Hinge => "Support vector machine",
        };
        let offered: BTreeSet<&String> = summary.terms.iter().map(|term| &term.feature).collect();
        format!(
            "{model} for {}, on {}. It uses {} of {}.",
            summary.target,
            counted(summary.input.rows, "row"),
            count(summary.selected.len()),
            counted(offered.len(), "feature")
        )
    }

    /// The held-out error, the worst-case risk, the uncertainty set and the certificate.
    pub(crate) fn lead(&self) -> Vec<String> {
        let summary = self.summary;
        let risk = format!(
            "Worst-case risk: {}, against {} without features, so the features carry {} of \
             worst-case information.",
            trimmed(&upper(summary.worst_case_risk)),
            plain(summary.entropy),
            plain(summary.information)
        );
        let certificate = format!(
            "Solver: {}. The objective, {}, is within {:.1e} of its minimum (the duality gap).",
            if summary.status == Status::Converged { "converged" } else { "stalled" },
            plain(summary.objective),
            summary.duality_gap
        );
        vec![held_out(summary), risk, uncertainty_set(summary), certificate]
    }

    /// How to read the coefficients.
    pub(crate) fn reading(&self) -> String {
        let (summary, units) = (self.summary, "Coefficients are in the features' own units.");
        match (&summary.classes[..], summary.settings.loss) {
            ([], _) => {
                format!("{units} A prediction is held within rho of the {}.", centre(summary))
            }
            ([_, positive], Loss::Log) => {
                format!("{units} The score is the log odds of {} = {positive}.", summary.target)
            }
            ([_, positive], _) => {
                format!("{units} A score above 0 predicts {} = {positive}.", summary.target)
            }
            _ => format!("{units} Each class has a score, and the top one is predicted."),
        }
    }

    /// What should worry the reader about this fit.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let summary = self.summary;
        let stalled = (summary.status != Status::Converged).then(|| {
            "The solver stopped short of its tolerance. The worst-case risk holds, but a \
             better rule may exist."
                .to_owned()
        });
        let is_no_better = summary
            .cross_validation
            .is_some_and(|cv| cv.loss + 2.0 * cv.standard_error >= summary.baseline_loss);
        let useless = if summary.selected.is_empty() {
            Some("No feature helps against this much drift, so every row gets the same prediction.")
        } else {
            is_no_better.then_some(
                "On held-out rows the model is not clearly better than ignoring the features.",
            )
        };
        let short =
            summary.settings.keep.filter(|&keep| summary.entries.len() < keep).map(|keep| {
                format!(
                    "Only {} of the {keep} asked for entered: no other lowers the worst-case risk.",
                    summary.entries.len()
                )
            });
        let notes = summary.notes.iter().filter(|note| note.is_warning()).map(ToString::to_string);
        stalled.into_iter().chain(useless.map(str::to_owned)).chain(short).chain(notes).collect()
    }

    /// What the figures do not promise.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let summary = self.summary;
        let scope = "The worst-case risk is over label distributions on these rows that stay \
            within the uncertainty set. It is no bound on the error on new rows.";
        let by_loss: &[&str] = match summary.settings.loss {
            Loss::ZeroOne => &[
                "That risk belongs to the randomised rule (predict --randomised), whose \
                 chances are a strategy, not estimates of probability. The top score, which \
                 predict takes and the cross-validation measures, usually errs less, but its \
                 worst case can be twice as large.",
                "Other coefficients may be just as good: with the 0-1 loss the optimum need \
                 not be unique.",
            ],
            Loss::Squared => &[
                "That risk lets the target's mean square reach rho² in every row, so it does not \
                 estimate the mean squared error. The model has no protection from outliers.",
            ],
            Loss::Log | Loss::Hinge => &[],
        };
        [scope].iter().chain(by_loss).map(|&text| text.to_owned()).chain([bound(summary)]).collect()
    }
}

fn centre(summary: &Summary) -> &'static str {
    if summary.settings.intercept { "target's mean" } else { "value 0" }
}

fn held_out(summary: &Summary) -> String {
    let (measure, baseline) = match summary.settings.loss {
        Loss::Squared => ("mean squared error", "the mean"),
        Loss::Log => ("log loss", "the classes' shares"),
        Loss::ZeroOne | Loss::Hinge => ("error", "the commonest class"),
    };
    let Some(cv) = summary.cross_validation else {
        let cause = if summary.settings.cv {
            "since a fold's training rows could not be fitted"
        } else {
            "because of --no-cv"
        };
        return format!("Cross-validated {measure}: not measured, {cause}.");
    };
    let error_rate = cv.error_rate.filter(|_| summary.settings.loss == Loss::Log);
    format!(
        "Cross-validated {measure}: {} (standard error {}, {} folds), against {} for {baseline}.{}",
        plain(cv.loss),
        plain(cv.standard_error),
        cv.folds,
        plain(summary.baseline_loss),
        error_rate.map_or(String::new(), |rate| format!(" The error rate is {}.", plain(rate)))
    )
}

fn uncertainty_set(summary: &Summary) -> String {
    let settings = &summary.settings;
    let origin = match (settings.keep, summary.tuning.is_empty()) {
        (Some(keep), _) => format!("set by --keep {keep}"),
        (None, false) => "tuned by cross-validation".to_owned(),
        (None, true) => "as given".to_owned(),
    };
    let strength = plain(summary.strength);
    let size = if summary.penalty == Penalty::Ridge {
        let largest = plain(summary.epsilon.iter().copied().fold(0.0, f64::max));
        let relation = if summary.epsilon.len() > 1 { "up to" } else { "=" };
        format!("lambda = {strength} ({origin}), which implies epsilon {relation} {largest}")
    } else {
        format!("epsilon = {strength} ({origin})")
    };
    let norm = settings.norm.map_or(String::new(), |q| format!(" with the l{q} norm"));
    let units =
        if settings.standardize { "standardised features" } else { "the features as they are" };
    let rho = summary.rho.map_or(String::new(), |rho| format!("; rho = {}", plain(rho)));
    format!("Uncertainty set: {} penalty{norm} on {units}; {size}{rho}.", summary.penalty)
}

fn bound(summary: &Summary) -> String {
    let Some(bound) = summary.bound else {
        return "No generalisation bound applies. It needs --no-intercept, two classes or a \
            number, and the l1 or l2 penalty with epsilon above 0 and a norm of at most 2."
            .to_owned();
    };
    format!(
        "Generalisation bound: with {} probability, the worst-case risk around the population \
         is within {} of the least possible, if no row is longer than those seen. {}",
        exact_percent(1.0 - bound.delta),
        trimmed(&upper(bound.excess_risk)),
        match (bound.is_vacuous, summary.settings.epsilon) {
            (true, _) => "This is vacuous: scores of 0 would promise as much.",
            (false, Some(_)) => "This is not vacuous.",
            (false, None) =>
                "This is not vacuous, but holds only for an epsilon chosen before the data \
                 were seen.",
        }
    )
}
