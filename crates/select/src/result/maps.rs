//! Containers that keep their order and are written as JSON objects.

use std::sync::Arc;

use serde::{Serialize, Serializer};

/// Values by name, in a meaningful order.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<T> Named<T> {
    /// The value under a name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// The names and values, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl<T> FromIterator<(String, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// A number for each method and task, written as `{method: {task: number or null}}`.
///
/// Indices are positions in the selection's `methods` and `tasks`.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) methods: Arc<[String]>,
    pub(crate) tasks: Arc<[String]>,
    pub(crate) values: Vec<f64>,
}

impl Grid {
    /// One cell, unless it is missing.
    pub fn get(&self, method: usize, task: usize) -> Option<f64> {
        Some(self.row(method)[task]).filter(|value| !value.is_nan())
    }

    /// A method's cells, with NaN for the missing ones.
    pub fn row(&self, method: usize) -> &[f64] {
        &self.values[method * self.tasks.len()..][..self.tasks.len()]
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.methods.iter().enumerate().map(|(m, name)| (name, Row(self, m))))
    }
}

struct Row<'a>(&'a Grid, usize);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(grid, method) = *self;
        serializer
            .collect_map(grid.tasks.iter().enumerate().map(|(t, name)| (name, grid.get(method, t))))
    }
}
