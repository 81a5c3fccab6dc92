//! Sums of trees.

use std::sync::OnceLock;

use super::compiled::Compiled;
use super::nodes::{Node, Tree};
use crate::arrays::{Reader, Stored, Writer};
use crate::error::LoadError;
use crate::fit::Predict;
use crate::link::Link;
use crate::query::Query;

/// Each score is its offset plus the values of its trees' leaves, over `divisor`.
#[derive(Clone, Debug)]
pub struct Ensemble {
    /// Whether the trees read the [dense](crate::Features::dense) view, or the frame itself.
    pub dense: bool,
    /// The trees add to the scores in turn: the first to the first, and so on around.
    pub trees: Vec<Tree>,
    /// One for each score.
    pub offsets: Vec<f64>,
    /// The number of trees or of bags that are averaged.
    pub divisor: f64,
    /// From the scores to the prediction.
    pub link: Link,
    compiled: OnceLock<Option<Compiled>>,
}

impl Predict for Ensemble {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let (x, levels) = match self.dense {
            true => (query.dense(), None),
            false => (query.values(), query.level_codes()),
        };
        let mut sums = vec![vec![0.0; x.rows()]; self.offsets.len()];
        // Trees on the dense view cut midway between their own rows, so they share few questions.
        match self
            .compiled
            .get_or_init(|| if self.dense { None } else { Compiled::new(&self.trees) })
        {
            Some(compiled) => compiled.add_to(x, levels, &mut sums),
            None => (self.trees.iter().enumerate()).for_each(|(index, tree)| {
                tree.add_to(x, levels, &mut sums[index % self.offsets.len()])
            }),
        }
        self.link.predict(x.rows(), |row, at| self.offsets[at] + sums[at][row] / self.divisor)
    }
}

impl Stored for Ensemble {
    fn save(&self, writer: &mut Writer) {
        let trees = || self.trees.iter();
        let nodes = || trees().flat_map(|tree| &tree.nodes);
        writer.array("sizes", Vec::from_iter(trees().map(|tree| tree.nodes.len() as u32)));
        writer.array("thresholds", Vec::from_iter(nodes().map(|node| node.threshold)));
        writer.array("features", Vec::from_iter(nodes().map(|node| node.feature)));
        writer.array("left", Vec::from_iter(nodes().map(|node| node.left)));
        writer.array("values", Vec::from_iter(trees().flat_map(|tree| &tree.values).copied()));
        writer.array("covers", Vec::from_iter(trees().flat_map(|tree| &tree.covers).copied()));
        writer.array("set_sizes", Vec::from_iter(trees().map(|tree| tree.sets.len() as u32)));
        let words = |&set: &u128| [0, 32, 64, 96].map(|shift| (set >> shift) as u32);
        writer.array("sets", Vec::from_iter(trees().flat_map(|tree| &tree.sets).flat_map(words)));
        writer.array("dense", [u32::from(self.dense)]);
        writer.array("offsets", &self.offsets[..]);
        writer.array("divisor", [self.divisor]);
        self.link.save(writer);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let mut trees = load_nodes(reader)?;
        let (sizes, words) =
            (reader.exactly::<u32>("set_sizes", trees.len())?, reader.array::<u32>("sets")?);
        let sets = words.as_chunks::<4>().0.iter();
        let mut sets =
            sets.map(|set| set.iter().rfold(0, |set, &word| set << 32 | u128::from(word)));
        let mut covers = reader.array::<f32>("covers")?.iter().copied();
        let has_covers = covers.len() > 0;
        for (tree, &size) in trees.iter_mut().zip(sizes) {
            let count = tree.nodes.len();
            tree.sets.extend(sets.by_ref().take(size as usize));
            tree.covers.extend(covers.by_ref().take(count));
            reader.require("sets", size == 0 || [size as usize, tree.sets.len()] == [count; 2])?;
            reader.require("covers", !has_covers || tree.covers.len() == count)?;
        }
        let (link, divisor) = (Link::load(reader)?, reader.scalar::<f64>("divisor")?);
        let offsets = reader.exactly("offsets", link.scores())?.to_vec();
        reader.require("divisor", divisor >= 1.0)?;
        Self { dense: reader.flag("dense")?, ..Self::new(trees, offsets, divisor, link) }
            .checked(reader)
    }
}

impl Ensemble {
    /// Trees that read the frame itself.
    pub(super) fn new(trees: Vec<Tree>, offsets: Vec<f64>, divisor: f64, link: Link) -> Self {
        Self { dense: false, trees, offsets, divisor, link, compiled: OnceLock::new() }
    }

    /// The mean of trees whose leaves hold shares of positives, on the dense view.
    pub(super) fn averaged(trees: Vec<Tree>) -> Self {
        let divisor = trees.len() as f64;
        Self { dense: true, ..Self::new(trees, vec![0.0], divisor, Link::Risks(1)) }
    }

    /// The sum of trees whose leaves hold log odds, on the dense view.
    pub(super) fn boosted(trees: Vec<Tree>, prior: f64) -> Self {
        Self { dense: true, ..Self::new(trees, vec![prior], 1.0, Link::Logit) }
    }

    /// Loads a forest or a boosted model from a model file of format 1.
    pub(crate) fn load_format_1(reader: &Reader, is_boosted: bool) -> Result<Self, LoadError> {
        let trees = load_nodes(reader)?;
        match is_boosted {
            true => Self::boosted(trees, reader.scalar("prior")?),
            false => Self::averaged(trees),
        }
        .checked(reader)
    }

    fn checked(self, reader: &Reader) -> Result<Self, LoadError> {
        reader.require("sizes", !self.trees.is_empty())?;
        reader.require("left", self.trees.iter().all(|tree| tree.is_sound(reader.features)))?;
        Ok(self)
    }
}

fn load_nodes(reader: &Reader) -> Result<Vec<Tree>, LoadError> {
    let sizes = reader.array::<u32>("sizes")?;
    let total = sizes.iter().map(|&size| size as usize).sum();
    let (thresholds, values) =
        (reader.exactly("thresholds", total)?, reader.exactly("values", total)?);
    let (features, left) = (reader.exactly("features", total)?, reader.exactly("left", total)?);
    let node = |i: usize| Node { threshold: thresholds[i], feature: features[i], left: left[i] };
    let mut end = 0;
    let next_tree = |&size: &u32| {
        let range = end..end + size as usize;
        end = range.end;
        let nodes = range.clone().map(node).collect();
        Tree { nodes, values: values[range].to_vec(), ..Tree::default() }
    };
    Ok(sizes.iter().map(next_tree).collect())
}
