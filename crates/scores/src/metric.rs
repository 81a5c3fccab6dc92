//! What a metric's name says of its direction and its scale.
//!
//! A name counts only if every word of it is known: `accuracy_drop` and `1 - auc` say nothing.

use std::ops::RangeInclusive;

use regretless_select::Better::{self, Higher, Lower};

use crate::words::{is_in, is_number, words};

/// Each metric's printed name, then its spellings with their words run together.
const BOUNDED_GAINS: &[(&str, &str)] = &[
    ("AUROC", "auroc auc rocauc aucroc rocaucovr rocaucovo cstatistic"),
    ("accuracy", "accuracy acc"),
    ("balanced accuracy", "balancedaccuracy balacc balancedacc bacc"),
    ("average precision", "averageprecision ap auprc aupr prauc aucpr"),
    ("mean average precision", "map"),
    ("F1", "f1 fscore fmeasure"),
    ("precision", "precision ppv"),
    ("negative predictive value", "npv"),
    ("recall", "recall"),
    ("sensitivity", "sensitivity tpr"),
    ("specificity", "specificity tnr"),
    ("MCC", "mcc matthewscorrcoef"),
    ("kappa", "kappa cohenkappa"),
    ("C-index", "cindex concordance concordanceindex"),
    ("Dice", "dice"),
    ("IoU", "iou miou jaccard"),
    ("nDCG", "ndcg"),
    ("MRR", "mrr"),
    ("exact match", "exactmatch"),
    ("pass rate", "pass passrate"),
    ("success rate", "successrate"),
    ("win rate", "winrate"),
    ("BLEU", "bleu"),
    ("ROUGE", "rouge rouge1 rouge2 rougel"),
    ("chrF", "chrf"),
    ("SSIM", "ssim"),
];
const OTHER_GAINS: &[(&str, &str)] = &[
    ("R²", "r2 r² rsquared rsq"),
    ("reward", "reward return episodereturn"),
    ("log-likelihood", "loglikelihood loglik"),
    ("PSNR", "psnr"),
    ("Elo", "elo"),
];
const LOSSES: &[(&str, &str)] = &[
    ("error", "error err errorrate classificationerror misclassification misclassificationrate"),
    ("loss", "loss"),
    ("log loss", "logloss crossentropy nll negativeloglikelihood negloglikelihood"),
    ("Brier score", "brier brierscore brierscoreloss"),
    ("RMSE", "rmse rootmeansquarederror rootmeansquareerror"),
    ("MSE", "mse meansquarederror meansquareerror"),
    ("MAE", "mae meanabsoluteerror"),
    ("median absolute error", "medae medianabsoluteerror"),
    ("RMSLE", "rmsle"),
    ("MAPE", "mape meanabsolutepercentageerror"),
    ("sMAPE", "smape"),
    ("MASE", "mase"),
    ("CRPS", "crps"),
    ("calibration error", "ece calibrationerror"),
    ("perplexity", "perplexity ppl wordperplexity byteperplexity"),
    ("bits per byte", "bitsperbyte bpb"),
    ("word error rate", "wer"),
    ("character error rate", "cer"),
    ("FID", "fid"),
    ("regret", "regret"),
];
/// Losses that are mostly recorded beside the score of interest.
const COSTS: &[(&str, &str)] = &[("time", "time runtime duration latency seconds")];

/// Spellings of the bounded gains that go down to −1, and of the losses that can be negative.
const SIGNED: &str = "mcc matthewscorrcoef kappa cohenkappa concordance ssim \
    loss error err nll negativeloglikelihood negloglikelihood regret";
/// Spellings of the other metrics that cannot pass 100, even as percentages.
const CAPPED: &str = "r2 r² rsquared rsq errorrate classificationerror misclassificationrate \
    brier brierscore brierscoreloss ece";

/// Words around a metric's name that leave it what it is.
const NEUTRAL: &str =
    "test eval mean avg median cv oof holdout final score metric result results pct percent";
/// Words that keep its direction, but are worth printing.
const VARIANT: &str = "macro micro weighted top top1 top5 at norm normalized s ms";
/// Words that mark a score on other rows than the test set's.
const NOT_TEST: &str = "train training val valid validation dev";

/// What is known of some scores.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Metric {
    pub label: Option<String>,
    /// The printed name without what qualifies it: `accuracy` for `top1_acc`.
    pub kind: Option<&'static str>,
    /// The values that it can take, as a fraction or a percentage, before any negation.
    pub range: Option<RangeInclusive<f64>>,
    pub better: Option<Better>,
    pub is_bounded: bool,
    /// Whether the name is that of a loss, or of a negated one, so that it says what sign to expect.
    pub is_loss: bool,
    /// A time, or a score on training or validation rows: not the one to use, if there is another.
    pub is_secondary: bool,
}

impl Metric {
    /// The metric that `name` names, if it is known or carries an arrow.
    pub fn named(name: &str) -> Option<Self> {
        // lm-evaluation-harness puts a filter after a comma.
        let known = Self::from_words(&words(name.split(',').next().unwrap_or(name)), name);
        let arrow =
            [('↑', Higher), ('↓', Lower)].into_iter().find(|&(arrow, _)| name.contains(arrow));
        match (known, arrow) {
            (Some(known), Some((_, better))) if known.better == Some(better) => Some(known),
            (_, Some((_, better))) => Some(Self { better: Some(better), ..Self::default() }),
            (known, None) => known.filter(|_| !name.trim_start().starts_with(['-', '−'])),
        }
    }

    /// The metric that ends a name, as in `MMLU (acc)`.
    pub fn ending(name: &str) -> Option<Self> {
        let words = words(name);
        let starts = (0..words.len())
            .take_while(|&start| start == 0 || !is_in("1 minus neg delta δ", &words[start - 1]));
        Self::named(name).or_else(|| {
            starts
                .into_iter()
                .find_map(|start| Self::from_words(&words[start..], &words[start..].join(" ")))
        })
    }

    /// The metric that begins a name, as in `brier_sepsis`.
    pub fn beginning(name: &str) -> Option<Self> {
        let words = words(name);
        (1..words.len().min(10))
            .rev()
            .find_map(|end| Self::from_words(&words[..end], &words[..end].join(" ")))
    }

    /// Whether this is `other` or a variant of it. Every loss is a `loss` and an `error`.
    pub fn is_kind_of(&self, other: &Self) -> bool {
        other.kind.is_some_and(|kind| {
            self.kind == Some(kind)
                || (is_in("error loss", kind) && self.is_loss && !self.is_secondary)
        })
    }

    /// The metric that a user or a metric column states. An unknown one is still a label.
    pub fn stated(name: &str) -> Self {
        Self::named(name).filter(|metric| metric.label.is_some()).unwrap_or_else(|| Self {
            label: Some(name.into()),
            ..Self::named(name).unwrap_or_default()
        })
    }

    fn from_words(words: &[String], name: &str) -> Option<Self> {
        if words.len() > 10 {
            return None;
        }
        let is_negation = |word: &String| word == "neg";
        let is_qualifier = |at: usize| {
            let word = &words[at];
            [NEUTRAL, VARIANT, NOT_TEST].iter().any(|list| is_in(list, word))
                || is_negation(word)
                || (at > 0 && is_number(word))
        };
        let first = (0..words.len()).take_while(|&at| is_qualifier(at)).count();
        let last = words.len() - (0..words.len()).rev().take_while(|&at| is_qualifier(at)).count();
        let spans = (0..=first)
            .flat_map(|start| (last.max(start)..=words.len()).rev().map(move |end| start..end));
        let (span, mut metric) = spans
            .into_iter()
            .find_map(|span| Some((span.clone(), Self::look_up(&words[span].concat())?)))?;
        let mut around = words[..span.start].iter().chain(&words[span.end..]);
        if name.contains(',') || !around.clone().all(|word| is_in(NEUTRAL, word)) {
            metric.label = Some(name.into());
        }
        metric.is_secondary |= around.clone().any(|word| is_in(NOT_TEST, word));
        if around.clone().any(|word| word == "normalized") {
            metric.range = None;
        }
        if around.any(is_negation) {
            return metric.is_loss.then_some(Self { better: Some(Higher), ..metric });
        }
        Some(metric)
    }

    fn look_up(key: &str) -> Option<Self> {
        let find = |list: &[(&'static str, &str)], better| {
            let (label, _) = list.iter().find(|(_, spellings)| is_in(spellings, key))?;
            Some(Self {
                label: Some((*label).into()),
                kind: Some(*label),
                better: Some(better),
                is_loss: better == Lower,
                ..Self::default()
            })
        };
        let bounded = find(BOUNDED_GAINS, Higher).map(|metric| Self { is_bounded: true, ..metric });
        let cost = || find(COSTS, Lower).map(|metric| Self { is_secondary: true, ..metric });
        let metric = bounded
            .or_else(|| find(OTHER_GAINS, Higher))
            .or_else(|| find(LOSSES, Lower))
            .or_else(cost)?;
        let least = match (is_in(SIGNED, key), metric.is_bounded) {
            (true, true) => -100.0,
            (false, _) if metric.is_bounded || metric.is_loss => 0.0,
            _ => f64::NEG_INFINITY,
        };
        let greatest = if metric.is_bounded || is_in(CAPPED, key) { 100.0 } else { f64::INFINITY };
        Some(Self { range: Some(least..=greatest), ..metric })
    }

    /// Whether two names are of one metric.
    pub fn same(one: &str, other: &str) -> bool {
        words(one).concat() == words(other).concat()
            || Self::stated(one).label == Self::stated(other).label
    }

    /// The metric of scores whose column's own name says `own`, and of which `stated` is said elsewhere.
    ///
    /// The column outranks the statement: real tables hold 1 − AUROC under `metric_error` beside `roc_auc`.
    pub fn of_scores(own: Option<&Self>, stated: Option<&Self>) -> Self {
        match (own, stated) {
            (Some(own), Some(stated)) if own.label.is_none() => Self {
                better: own.better,
                is_loss: stated.is_loss && stated.better == own.better,
                ..stated.clone()
            },
            (
                Some(own @ Self { label: Some(kind), .. }),
                Some(Self { label: Some(label), better, .. }),
            ) if is_in("error loss", kind) => {
                let label =
                    if *better == own.better { label.clone() } else { format!("{label} {kind}") };
                Self { label: Some(label), ..own.clone() }
            }
            _ => own.or(stated).cloned().unwrap_or_default(),
        }
    }
}
