//! The texts of a column's words. One that many rows repeat is kept about once.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

/// Enough for the categories of a column. One of identifiers gains nothing from more.
const MOST_RECENT: usize = 1 << 12;

/// A list of texts. A cache spares it most repeats, but not all: two positions can hold one text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Words {
    text: String,
    ends: Vec<usize>,
    /// By a word's hash, where it is likely to be.
    recent: Vec<u32>,
}

impl Words {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, position: u32) -> &str {
        let position = position as usize;
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[position]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|position| self.get(position))
    }

    pub fn has_comma(&self) -> bool {
        self.text.contains(',')
    }

    /// A position that holds `word`.
    #[inline]
    pub fn add(&mut self, word: &str) -> u32 {
        let hash = FixedState::default().hash_one(word) as usize;
        match self.recent.get(hash & self.recent.len().wrapping_sub(1)) {
            Some(&known) if (known as usize) < self.len() && self.get(known) == word => known,
            _ => self.add_new(word, hash),
        }
    }

    fn add_new(&mut self, word: &str, hash: usize) -> u32 {
        let position = self.len() as u32;
        self.text.push_str(word);
        self.ends.push(self.text.len());
        let slots = (2 * self.len()).next_power_of_two().clamp(self.recent.len(), MOST_RECENT);
        self.recent.resize(slots, 0);
        self.recent[hash & (slots - 1)] = position;
        position
    }

    pub fn append(&mut self, more: &Self) {
        let bytes = self.text.len();
        self.text.push_str(&more.text);
        self.ends.extend(more.ends.iter().map(|end| bytes + end));
    }
}
