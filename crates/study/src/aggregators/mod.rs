//! Ways to combine the base models' probabilities. A new one is a line in [`AGGREGATORS`], and perhaps a rule.

mod combiner;
mod training;

use regretless_learn::{Learner, Logistic, Mlp};
use regretless_select::Family;

pub use self::combiner::Combiner;
pub use self::training::{OutOfFold, Trainer};
use crate::describe::kind_of;

/// The fifteen aggregators, in the order of the output.
pub const AGGREGATORS: [Aggregator; 15] = [
    Aggregator { name: "SimpleAverage", rule: Rule::Trim(0) },
    Aggregator { name: "TrimmedMean", rule: Rule::Trim(1) },
    Aggregator { name: "TrimmedMean_2", rule: Rule::Trim(2) },
    Aggregator { name: "MedianAggregation", rule: Rule::Median },
    Aggregator { name: "WeightedAverage", rule: Rule::Top { count: None, weighted: true } },
    Aggregator { name: "TopK_K3", rule: Rule::Top { count: Some(3), weighted: false } },
    Aggregator { name: "TopK_K5", rule: Rule::Top { count: Some(5), weighted: false } },
    Aggregator { name: "TopK_Weighted_K3", rule: Rule::Top { count: Some(3), weighted: true } },
    Aggregator { name: "TopK_Weighted_K5", rule: Rule::Top { count: Some(5), weighted: true } },
    Aggregator { name: "AdaptiveSelect", rule: Rule::Best },
    Aggregator { name: "MetaStack_Ridge", rule: Rule::Stack(|| logistic(0.0)) },
    Aggregator { name: "MetaStack_Lasso", rule: Rule::Stack(|| logistic(1.0)) },
    Aggregator { name: "ElasticNet_a05", rule: Rule::Stack(|| logistic(0.5)) },
    Aggregator { name: "ElasticNet_a09", rule: Rule::Stack(|| logistic(0.9)) },
    Aggregator { name: "NeuralMeta_MLP", rule: Rule::Stack(small_network) },
];

/// A named way to combine base models.
#[derive(Clone, Copy, Debug)]
pub struct Aggregator {
    /// Its name in `--methods` and in the output.
    pub name: &'static str,
    rule: Rule,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    /// The mean without this many of the highest and of the lowest.
    Trim(usize),
    Median,
    /// The mean of the `count` models with the best inner scores, or of all, perhaps weighted by those scores.
    Top {
        count: Option<usize>,
        weighted: bool,
    },
    /// The model with the best inner score.
    Best,
    /// A classifier fitted to the out-of-fold probabilities.
    Stack(fn() -> Learner),
}

fn logistic(l1_ratio: f64) -> Learner {
    Learner::Logistic(Logistic { c: 1.0, l1_ratio })
}

fn small_network() -> Learner {
    Learner::Mlp(Mlp { hidden: 8, learning_rate: 0.01, alpha: 1.0, ..Mlp::default() })
}

impl Aggregator {
    /// The aggregator with exactly this name.
    pub fn named(name: &str) -> Option<Self> {
        AGGREGATORS.into_iter().find(|aggregator| aggregator.name == name)
    }

    /// How much it learns from the data.
    pub fn family(self) -> Family {
        match self.rule {
            Rule::Trim(_) | Rule::Median => Family::Simple,
            Rule::Top { .. } => Family::SelectionBased,
            Rule::Best | Rule::Stack(_) => Family::Learned,
        }
    }

    /// What it does with this many base models, as a noun phrase.
    pub fn describe(self, members: usize) -> String {
        let all = format!("the {members} base models' predictions");
        let best = "best in inner cross-validation";
        match self.rule {
            Rule::Trim(0) => format!("the mean of {all}"),
            Rule::Trim(1) => format!("the mean of {all}, without the highest and the lowest"),
            Rule::Trim(ends) => {
                format!("the mean of {all}, without the {ends} highest and the {ends} lowest")
            }
            Rule::Median => format!("the median of {all}"),
            Rule::Top { count: None, .. } => {
                format!("the mean of {all}, weighted by their inner cross-validation scores")
            }
            Rule::Top { count: Some(count), weighted } => {
                let mean = if weighted { "weighted mean" } else { "mean" };
                format!(
                    "the {mean} of the {count} base models, out of {members}, that score {best}"
                )
            }
            Rule::Best => format!("whichever of the {members} base models scores {best}"),
            Rule::Stack(learner) => {
                format!("{} fitted to {all}", kind_of(&learner()))
            }
        }
    }

    /// The fewest base models with which it does what its name says.
    pub fn fewest_members(self) -> usize {
        match self.rule {
            Rule::Trim(each_end) => (2 * each_end + 1).max(2),
            Rule::Top { count: Some(count), .. } => count,
            _ => 2,
        }
    }
}
