//! A minimax fit for programs.

use regretless_study::minimax::{Path, PathPoint, Penalty};
use serde_json::{Value, json};

use super::MinimaxReport;

impl MinimaxReport<'_> {
    /// What `--format json` writes. A value that each score has is a number where there is one score,
    /// and `{class: number}` where there are more.
    pub fn to_json(&self) -> Value {
        let summary = self.summary;
        let (settings, is_ridge) = (&summary.settings, summary.penalty == Penalty::Ridge);
        let norm = settings.norm.map(|q| if q.is_finite() { json!(q) } else { json!("inf") });
        json!({
            "target": summary.target,
            "classes": (!summary.classes.is_empty()).then_some(&summary.classes),
            "rows": summary.input.rows,
            "loss": settings.loss,
            "penalty": summary.penalty,
            "norm": norm,
            "standardize": settings.standardize,
            "epsilon": if is_ridge { self.by_score(&summary.epsilon) } else { json!(summary.strength) },
            "lambda": is_ridge.then_some(summary.strength),
            "rho": summary.rho,
            "status": summary.status,
            "objective": summary.objective,
            "duality_gap": summary.duality_gap,
            "worst_case_risk": summary.worst_case_risk,
            "entropy": summary.entropy,
            "information": summary.information,
            "cross_validation": summary.cross_validation,
            "baseline_loss": summary.baseline_loss,
            "bound": summary.bound,
            "coefficients": self.by_term(summary.terms.iter().map(|term| &term.coefficients)),
            "intercept": self.by_score(&summary.intercept),
            "selected": summary.selected,
            "entry_order": settings.keep.map(|_| &summary.entries),
            "tuning": (!summary.tuning.is_empty()).then_some(&summary.tuning),
            "path": summary.path.as_ref().map(|path| self.path(path)),
            "warnings": self.warnings(),
        })
    }

    fn by_score(&self, values: &[f64]) -> Value {
        match values {
            [only] => json!(only),
            _ => self.summary.classes.iter().zip(values.iter().copied()).collect(),
        }
    }

    fn by_term<'v>(&self, coefficients: impl Iterator<Item = &'v Vec<f64>>) -> Value {
        let names = self.summary.terms.iter().map(|term| &term.name);
        names.zip(coefficients.map(|values| self.by_score(values))).collect()
    }

    fn path(&self, path: &Path) -> Value {
        let point = |(place, point): (usize, &PathPoint)| {
            json!({
                "strength": point.strength,
                "epsilon": point.epsilon,
                "chosen": place == path.chosen,
                "worst_case_risk": point.worst_case_risk,
                "coefficients": self.by_term(point.coefficients.iter()),
            })
        };
        path.points.iter().enumerate().map(point).collect()
    }
}
