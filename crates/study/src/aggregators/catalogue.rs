//! The list of aggregators. A new one is a line in [`AGGREGATORS`], and perhaps a method.

use regretless_data::Kind;
use regretless_learn::{Learner, Logistic, Menu, Mlp};
use regretless_select::Family;

use super::combiner::{Combiner, Rule};
use super::members::Attempt;

/// The fifteen classic aggregators and the blend, in the order of the output.
pub const AGGREGATORS: [Aggregator; 16] = [
    Aggregator { name: "SimpleAverage", method: Method::Trim(0) },
    Aggregator { name: "TrimmedMean", method: Method::Trim(1) },
    Aggregator { name: "TrimmedMean_2", method: Method::Trim(2) },
    Aggregator { name: "MedianAggregation", method: Method::Median },
    Aggregator { name: "WeightedAverage", method: Method::Top { count: None, weighted: true } },
    Aggregator { name: "TopK_K3", method: Method::Top { count: Some(3), weighted: false } },
    Aggregator { name: "TopK_K5", method: Method::Top { count: Some(5), weighted: false } },
    Aggregator { name: "TopK_Weighted_K3", method: Method::Top { count: Some(3), weighted: true } },
    Aggregator { name: "TopK_Weighted_K5", method: Method::Top { count: Some(5), weighted: true } },
    Aggregator { name: "AdaptiveSelect", method: Method::Best },
    Aggregator { name: "MetaStack_Ridge", method: Method::Stack(|| logistic(0.0)) },
    Aggregator { name: "MetaStack_Lasso", method: Method::Stack(|| logistic(1.0)) },
    Aggregator { name: "ElasticNet_a05", method: Method::Stack(|| logistic(0.5)) },
    Aggregator { name: "ElasticNet_a09", method: Method::Stack(|| logistic(0.9)) },
    Aggregator { name: "NeuralMeta_MLP", method: Method::Stack(small_network) },
    Aggregator { name: "MinimaxBlend", method: Method::Blend },
];

/// A named way to combine base models.
#[derive(Clone, Copy, Debug)]
pub struct Aggregator {
    /// Its name in `--methods` and in the output.
    pub name: &'static str,
    pub(super) method: Method,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Method {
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
    /// The mean whose weights have the least worst-case regret over all tasks.
    Blend,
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

    /// The menu that it is on.
    pub fn menu(self) -> Menu {
        if matches!(self.method, Method::Blend) { Menu::Modern } else { Menu::Classic }
    }

    pub(crate) fn of_menu(menu: Menu) -> impl Iterator<Item = Self> {
        AGGREGATORS.into_iter().filter(move |aggregator| aggregator.menu() == menu)
    }

    /// How much it learns from the data.
    pub fn family(self) -> Family {
        match self.method {
            Method::Trim(_) | Method::Median => Family::Simple,
            Method::Top { .. } => Family::SelectionBased,
            Method::Best | Method::Stack(_) | Method::Blend => Family::Learned,
        }
    }

    /// What it does with this many base models, as a noun phrase.
    pub fn describe(self, members: usize) -> String {
        let all = format!("the {members} base models' predictions");
        let best = "best in inner cross-validation";
        match self.method {
            Method::Trim(0) => format!("the mean of {all}"),
            Method::Trim(1) => format!("the mean of {all}, without the highest and the lowest"),
            Method::Trim(ends) => {
                format!("the mean of {all}, without the {ends} highest and the {ends} lowest")
            }
            Method::Median => format!("the median of {all}"),
            Method::Top { count: None, .. } => {
                format!("the mean of {all}, weighted by their inner cross-validation scores")
            }
            Method::Top { count: Some(count), weighted } => {
                let mean = if weighted { "weighted mean" } else { "mean" };
                format!(
                    "the {mean} of the {count} base models, out of {members}, that score {best}"
                )
            }
            Method::Best => format!("whichever of the {members} base models scores {best}"),
            Method::Stack(learner) => {
                format!("{} fitted to {all}", learner().describe(Kind::Binary))
            }
            Method::Blend => format!(
                "a weighted mean of {members} models, with one set of weights for all tasks"
            ),
        }
    }

    /// The combiner of `members`, if it is one that learns nothing.
    pub(crate) fn fixed(self, members: &[usize]) -> Attempt<Combiner> {
        let each_end = match self.method {
            Method::Trim(each_end) => each_end,
            Method::Median => (members.len() - 1) / 2,
            _ => return Err("it must be fitted".into()),
        };
        Ok(Combiner { members: members.to_vec(), rule: Rule::Trimmed(each_end) })
    }

    /// The fewest base models with which it does what its name says.
    pub fn fewest_members(self) -> usize {
        match self.method {
            Method::Trim(each_end) => (2 * each_end + 1).max(2),
            Method::Top { count: Some(count), .. } => count,
            _ => 2,
        }
    }
}
