//! Fitted trees.

use regretless_kernels::Matrix;

use crate::LoadError;
use crate::archive::{Reader, Stored, Writer};

/// A row goes to `left`, or to `left + 1` if its feature exceeds the threshold. A leaf leads back
/// to itself, so that rows can walk side by side without branching.
#[derive(Clone, Copy, Debug)]
struct Node {
    threshold: f64,
    feature: u32,
    left: u32,
}

impl Node {
    fn leaf(index: usize) -> Self {
        Self { threshold: f64::MAX, feature: 0, left: index as u32 }
    }
}

/// One tree, with its root at index 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    values: Vec<f32>,
}

impl Tree {
    /// Starts again from a lone root.
    pub fn restart(&mut self) {
        self.nodes.clear();
        self.values.clear();
        self.add_leaves(1);
    }

    /// Splits a leaf, and returns the index of its left child.
    pub fn split(&mut self, node: usize, feature: usize, threshold: f64) -> usize {
        let left = self.nodes.len();
        self.nodes[node] = Node { threshold, feature: feature as u32, left: left as u32 };
        self.add_leaves(2);
        left
    }

    pub fn leaves(&self) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&node| self.nodes[node].left as usize == node).collect()
    }

    pub fn set_value(&mut self, leaf: usize, value: f32) {
        self.values[leaf] = value;
    }

    fn add_leaves(&mut self, count: usize) {
        let indices = self.nodes.len()..self.nodes.len() + count;
        self.values.resize(indices.end, 0.0);
        self.nodes.extend(indices.map(Node::leaf));
    }

    /// Adds the value of its leaf to each row's sum.
    fn add_to(&self, x: &Matrix, sums: &mut [f64]) {
        const TOGETHER: usize = 8;
        let values = x.as_slice();
        for (group, sums) in sums.chunks_mut(TOGETHER).enumerate() {
            let starts: [usize; TOGETHER] =
                std::array::from_fn(|r| (group * TOGETHER + r).min(x.rows() - 1) * x.cols());
            let mut at = [0; TOGETHER];
            loop {
                let mut moved = 0;
                for (at, start) in at.iter_mut().zip(starts) {
                    let node = self.nodes[*at];
                    let right = values[start + node.feature as usize] > node.threshold;
                    moved |= node.left as usize ^ *at;
                    *at = node.left as usize + usize::from(right);
                }
                if moved == 0 {
                    break;
                }
            }
            sums.iter_mut().zip(at).for_each(|(sum, leaf)| *sum += f64::from(self.values[leaf]));
        }
    }

    /// Whether every walk ends in a leaf, reading only features below `features`.
    fn is_sound(&self, features: usize) -> bool {
        let sound = |(index, node): (usize, &Node)| {
            let left = node.left as usize;
            let is_leaf = left == index && node.threshold == f64::MAX;
            (node.feature as usize) < features
                && (is_leaf || (index < left && left + 1 < self.nodes.len()))
        };
        !self.nodes.is_empty() && self.nodes.iter().enumerate().all(sound)
    }
}

/// At least one tree.
#[derive(Clone, Debug)]
pub(super) struct Trees(pub Vec<Tree>);

impl Trees {
    /// For each finite row, the sum of its leaves' values.
    pub fn sums(&self, x: &Matrix) -> Vec<f64> {
        let mut sums = vec![0.0; x.rows()];
        self.0.iter().for_each(|tree| tree.add_to(x, &mut sums));
        sums
    }
}

impl Stored for Trees {
    fn save(&self, writer: &mut Writer) {
        let nodes = || self.0.iter().flat_map(|tree| &tree.nodes);
        writer.array("sizes", Vec::from_iter(self.0.iter().map(|tree| tree.nodes.len() as u32)));
        writer.array("thresholds", Vec::from_iter(nodes().map(|node| node.threshold)));
        writer.array("features", Vec::from_iter(nodes().map(|node| node.feature)));
        writer.array("left", Vec::from_iter(nodes().map(|node| node.left)));
        writer
            .array("values", Vec::from_iter(self.0.iter().flat_map(|tree| &tree.values).copied()));
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let sizes = reader.array::<u32>("sizes")?;
        let total = sizes.iter().map(|&size| size as usize).sum();
        let (thresholds, values) =
            (reader.exactly("thresholds", total)?, reader.exactly("values", total)?);
        let (features, left) = (reader.exactly("features", total)?, reader.exactly("left", total)?);
        let node =
            |i: usize| Node { threshold: thresholds[i], feature: features[i], left: left[i] };
        let mut end = 0;
        let next_tree = |&size: &u32| {
            let range = end..end + size as usize;
            end = range.end;
            Tree { nodes: range.clone().map(node).collect(), values: values[range].to_vec() }
        };
        let trees: Vec<Tree> = sizes.iter().map(next_tree).collect();
        reader.require("sizes", !trees.is_empty())?;
        reader.require("left", trees.iter().all(|tree| tree.is_sound(reader.features)))?;
        Ok(Self(trees))
    }
}
