//! Fitted models as named arrays of numbers, ready for a file. Loading checks every length and index.

pub use crate::arrays::{Array, Arrays};
use crate::arrays::{Reader, Writer};
use crate::error::LoadError;
use crate::model::{Model, Shape};

/// Several models. Parts that they share, such as training rows, are stored once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Archive {
    /// Each model's shape, and the number of columns that it reads.
    pub models: Vec<(String, usize)>,
    /// The models' parameters.
    pub arrays: Arrays,
}

/// The arrays of `models`.
pub fn save(models: &[&Model]) -> Archive {
    let mut writer = Writer::default();
    let save_model = |(index, model): (usize, &&Model)| {
        writer.prefix = format!("model{index}");
        (model.shape.save(&mut writer).into(), model.features)
    };
    Archive { models: models.iter().enumerate().map(save_model).collect(), arrays: writer.arrays }
}

/// The models that [`save`] stored, which predict exactly as they did.
pub fn load(archive: &Archive) -> Result<Vec<Model>, LoadError> {
    let mut reader = Reader::new(&archive.arrays);
    let load_model = |(index, (shape, features)): (usize, &(String, usize))| {
        (reader.prefix, reader.features) = (format!("model{index}"), *features);
        reader.require("features", (1..=u32::MAX as usize).contains(features))?;
        Ok(Model { features: *features, shape: Shape::load(shape, &mut reader)? })
    };
    archive.models.iter().enumerate().map(load_model).collect()
}
