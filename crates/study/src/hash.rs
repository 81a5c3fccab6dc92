//! Hashes that are the same on every platform and in every release.

use serde::Serialize;

#[derive(Default)]
pub(crate) struct Hash(blake3::Hasher);

impl Hash {
    /// Adds plain data, by way of its JSON.
    pub fn value(&mut self, value: &impl Serialize) {
        self.0.update(&serde_json::to_vec(value).expect("plain data has a JSON form"));
    }

    pub fn numbers(&mut self, numbers: &[f64]) {
        for chunk in numbers.chunks(1 << 12) {
            self.0.update(
                chunk.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
            );
        }
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_string()
    }
}
