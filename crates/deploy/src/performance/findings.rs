//! What the measures say against a model, or against the test of it.

use regretless_metrics::Goal;
use regretless_table::figures::{exact_percent, fine_percent, plain};
use regretless_table::quoted;

use super::{Interval, Measure, Performance};

/// With fewer cases of a class, intervals are rough and a threshold rests on one or two patients.
const FEW_CASES: usize = 20;

impl Performance {
    pub(crate) fn warnings(&self) -> Vec<String> {
        let findings = [
            self.few_cases(),
            self.chance(),
            self.perfection(),
            self.level(),
            self.spread(),
            self.shortfall(),
            self.one_call(),
        ];
        findings
            .into_iter()
            .flatten()
            .map(|finding| format!("{}: {finding}", quoted(&self.name)))
            .collect()
    }

    fn few_cases(&self) -> Option<String> {
        let positives = self.positives?;
        let (cases, class) = (positives, "positive").min((self.rows - positives, "negative"));
        match cases {
            0 => Some(format!("no row is {class}, so most measures are undefined.")),
            1..FEW_CASES => Some(format!(
                "only {cases} of the rows are {class}, so any estimate from them is rough."
            )),
            _ => None,
        }
    }

    fn chance(&self) -> Option<String> {
        let Interval { value, lower, .. } = self.get(Measure::Auroc)?;
        (lower? <= 0.5)
            .then(|| format!("the model is not shown to beat chance (AUROC {}).", plain(value)))
    }

    fn perfection(&self) -> Option<String> {
        let value = self.get(Measure::Auroc)?.value;
        (value >= 0.99 && self.rows >= FEW_CASES).then(|| {
            format!(
                "an AUROC of {} is all but perfect. Make sure that no feature gives the outcome \
                 away, and that no patient is in both the training and the test rows.",
                plain(value)
            )
        })
    }

    fn level(&self) -> Option<String> {
        let Interval { value, lower, upper } = self.get(Measure::ObservedToExpected)?;
        let side = (upper? < 1.0).then_some("high").or((lower? > 1.0).then_some("low"))?;
        Some(format!(
            "the risks are too {side} on average: {} cases occurred for each one expected.",
            plain(value)
        ))
    }

    fn spread(&self) -> Option<String> {
        let Interval { value, lower, upper } = self.get(Measure::CalibrationSlope)?;
        let side = (upper? < 1.0).then_some("extreme").or((lower? > 1.0).then_some("moderate"))?;
        Some(format!(
            "the risks are too {side}: the calibration slope is {}, and should be 1.",
            plain(value)
        ))
    }

    fn shortfall(&self) -> Option<String> {
        let (measure, wanted) = match self.threshold?.goal {
            Goal::Sensitivity(wanted) => (Measure::Sensitivity, wanted),
            Goal::Specificity(wanted) => (Measure::Specificity, wanted),
            Goal::BalancedAccuracy => return None,
        };
        let Interval { value, upper, .. } = self.get(measure)?;
        (upper? < wanted).then(|| {
            let (name, reached) = (measure.label().to_lowercase(), fine_percent(value));
            format!(
                "the {name} is {reached}, short of the {} that the threshold was chosen for.",
                exact_percent(wanted)
            )
        })
    }

    fn one_call(&self) -> Option<String> {
        let counts = self.confusion?;
        let called = counts.true_positives + counts.false_positives;
        let call =
            (called == 0).then_some("negative").or((called == self.rows).then_some("positive"))?;
        Some(format!("the threshold calls every row {call}."))
    }
}
