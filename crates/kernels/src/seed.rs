//! Reproducible random streams.

use rand::SeedableRng;

/// The generator behind every random choice. Its stream is the same on every platform.
pub type Rng = rand_pcg::Pcg64Mcg;

/// A node in a tree of independent random streams.
///
/// Work that may run on any thread takes a [`child`](Self::child) named after its place in the job,
/// so no result depends on the order in which the work is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    /// The root of a tree.
    pub fn new(value: u64) -> Self {
        Self(value)
    }

    /// The `index`-th seed below this one.
    #[must_use]
    pub fn child(self, index: u64) -> Self {
        Self(mix(mix(self.0) ^ index))
    }

    /// The seed below this one that belongs to `name`, wherever that name stands in a list.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self, |seed, byte| seed.child(byte.into()))
    }

    /// This seed as a number, for code that brings its own generator.
    pub fn value(self) -> u64 {
        self.0
    }

    /// This seed's stream, from its start.
    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood, 2014): a bijection that scatters nearby inputs.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
