//! The model file. It is data only: loading runs no code, and checks every index and length.

mod container;
mod layout;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use regretless_error::Error;
use regretless_study::OutsideModel;
use regretless_table::write_atomically;
use serde::{Deserialize, Serialize};

use self::container::{Contents, damaged};
use self::layout::StoredClassifier;
use crate::model::{Minimax, Model};

/// The version of the model file that this release writes, and the latest that it reads.
pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Description {
    format: u32,
    /// The release that wrote the file.
    version: String,
    model: Stored,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Classifier(Box<StoredClassifier>),
    Minimax(Box<Minimax>),
}

impl Model {
    /// Refuses, before a long fit, a place where [`save`](Self::save) would fail or destroy other work.
    pub fn check_destination(path: &Path) -> Result<(), Error> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let problem = match path.metadata() {
            Err(_) if folder.is_some_and(|folder| !folder.is_dir()) => {
                "its folder does not exist. Make it first"
            }
            Ok(old) if old.is_dir() => "it is a folder. Name a file, such as model.rgl",
            Ok(old) if old.is_file() && old.len() > 0 && open(path).is_err() => {
                "this file is no model, and would be lost. Choose another name, or remove it first"
            }
            _ => return Ok(()),
        };
        Err(Error::at(path.display(), problem))
    }

    /// Writes the model file, whole or not at all. It replaces an older model, but no other file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Self::check_destination(path.as_ref())?;
        let bytes = self.to_bytes()?;
        write_atomically(path, |out| out.write_all(&bytes))
    }

    /// Reads a model file. The model predicts exactly as it did before it was saved.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = path.as_ref().display().to_string();
        let (mut bytes, mut rest) = open(path.as_ref())?;
        rest.read_to_end(&mut bytes).map_err(|cause| Error::reading(&source, cause))?;
        Self::from_bytes(&source, &bytes)
    }

    /// The bytes of the model file. A base model from another library cannot be part of one.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        match self.to_parts()? {
            (bytes, outside) if outside.is_empty() => Ok(bytes),
            _ => Err(Error::at(
                "the model",
                "it includes an estimator from another library, which a model file cannot hold. \
                 Pickle it, or fit it without that estimator",
            )),
        }
    }

    /// Reads the bytes of a model file. Messages call them `source`.
    pub fn from_bytes(source: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_parts(source, bytes, Vec::new())
    }

    /// As [`to_bytes`](Self::to_bytes), but leaving the models from other libraries for the caller to store.
    pub fn to_parts(&self) -> Result<(Vec<u8>, Vec<&dyn OutsideModel>), Error> {
        let (model, arrays, outside) = match self {
            Self::Classifier(classifier) => {
                let (stored, arrays, outside) = StoredClassifier::new(classifier);
                (Stored::Classifier(Box::new(stored)), arrays, outside)
            }
            Self::Minimax(model) => (Stored::Minimax(model.clone()), BTreeMap::new(), Vec::new()),
        };
        let version = env!("CARGO_PKG_VERSION").into();
        let description = serde_json::to_string(&Description { format: FORMAT, version, model });
        let description = description.expect("plain data has a JSON form");
        let bytes = Contents { description, arrays }.to_bytes();
        Ok((bytes.map_err(|problem| Error::at("the model", problem))?, outside))
    }

    /// Joins what [`to_parts`](Self::to_parts) gave, with the outside models in the same order.
    pub fn from_parts(
        source: &str,
        bytes: &[u8],
        outside: Vec<Box<dyn OutsideModel>>,
    ) -> Result<Self, Error> {
        read(bytes, outside).map_err(|problem| Error::at(source, problem))
    }
}

/// A model file's first bytes and the rest of it. Any other file, however large, is refused unread.
fn open(path: &Path) -> Result<(Vec<u8>, File), Error> {
    let unreadable = |cause| Error::reading(path.display(), cause);
    let (file, mut start) = (File::open(path).map_err(unreadable)?, Vec::new());
    (&file).take(container::START_BYTES as u64).read_to_end(&mut start).map_err(unreadable)?;
    container::check_start(&start).map_err(|problem| Error::at(path.display(), problem))?;
    Ok((start, file))
}

fn read(bytes: &[u8], outside: Vec<Box<dyn OutsideModel>>) -> Result<Model, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }

    let Contents { description, arrays } = Contents::from_bytes(bytes)?;
    let Versioned { format } = serde_json::from_str(&description).map_err(damaged)?;
    if format > FORMAT {
        return Err(format!(
            "it has model format {format}, and this release reads up to {FORMAT}. Update regretless"
        ));
    }
    let Description { model, .. } = serde_json::from_str(&description).map_err(damaged)?;
    let model = match model {
        Stored::Classifier(stored) => stored.into_classifier(arrays, outside).map(Model::from),
        Stored::Minimax(minimax) => minimax.model.check().map(|()| Model::Minimax(minimax)),
    };
    model.and_then(|model| model.training().check().map(|()| model)).map_err(damaged)
}
