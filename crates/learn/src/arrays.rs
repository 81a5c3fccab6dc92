//! The named arrays that a model is stored in. Reading checks every length and value.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use regretless_kernels::{Matrix, Scaler};

use crate::error::LoadError;

/// Arrays named `model3.weights` or `shared0.mean`.
pub type Arrays = BTreeMap<String, Array>;

/// A flat array.
#[derive(Clone, Debug, PartialEq)]
pub enum Array {
    /// Double precision.
    F64(Vec<f64>),
    /// Single precision.
    F32(Vec<f32>),
    /// Counts and indices.
    U32(Vec<u32>),
}

/// A fitted model, or a part of one.
pub(crate) trait Stored: Sized {
    fn save(&self, writer: &mut Writer);
    fn load(reader: &mut Reader) -> Result<Self, LoadError>;
}

pub(crate) trait Element: Copy + Default + Into<f64> {
    fn wrap(values: Vec<Self>) -> Array;
    fn unwrap(array: &Array) -> Option<&[Self]>;
}

macro_rules! elements {
    ($($number:ty: $variant:ident),*) => {$(
        impl Element for $number {
            fn wrap(values: Vec<Self>) -> Array {
                Array::$variant(values)
            }

            fn unwrap(array: &Array) -> Option<&[Self]> {
                if let Array::$variant(values) = array { Some(values) } else { None }
            }
        }
    )*};
}
elements!(f64: F64, f32: F32, u32: U32);

#[derive(Default)]
pub(crate) struct Writer {
    pub arrays: Arrays,
    pub prefix: String,
    shared: Vec<*const ()>,
}

impl Writer {
    pub fn array<T: Element>(&mut self, name: &str, values: impl Into<Vec<T>>) {
        self.arrays.insert(format!("{}.{name}", self.prefix), T::wrap(values.into()));
    }

    pub fn shared<T: Stored>(&mut self, name: &str, part: &Arc<T>) {
        let address = Arc::as_ptr(part).cast();
        let index = self.shared.iter().position(|&seen| seen == address).unwrap_or_else(|| {
            let index = self.shared.len();
            self.shared.push(address);
            let outer = std::mem::replace(&mut self.prefix, format!("shared{index}"));
            part.save(self);
            self.prefix = outer;
            index
        });
        self.array(name, [index as u32]);
    }
}

pub(crate) struct Reader<'a> {
    arrays: &'a Arrays,
    pub prefix: String,
    /// The number of columns that the model being loaded reads.
    pub features: usize,
    shared: BTreeMap<(u32, usize), Arc<dyn Any + Send + Sync>>,
}

impl<'a> Reader<'a> {
    pub fn new(arrays: &'a Arrays) -> Self {
        Self { arrays, prefix: String::new(), features: 0, shared: BTreeMap::new() }
    }

    pub fn error(&self, name: &str, problem: &'static str) -> LoadError {
        LoadError { array: format!("{}.{name}", self.prefix), problem }
    }

    pub fn require(&self, name: &str, holds: bool) -> Result<(), LoadError> {
        if holds { Ok(()) } else { Err(self.error(name, "has a length or a value out of range")) }
    }

    /// Finite values, any number of them.
    pub fn array<T: Element>(&self, name: &str) -> Result<&'a [T], LoadError> {
        let stored = self.arrays.get(&format!("{}.{name}", self.prefix));
        let values = stored.and_then(T::unwrap).ok_or_else(|| self.error(name, "is missing"))?;
        self.require(name, values.iter().all(|&value| value.into().is_finite()))?;
        Ok(values)
    }

    pub fn exactly<T: Element>(&self, name: &str, len: usize) -> Result<&'a [T], LoadError> {
        let values = self.array(name)?;
        self.require(name, values.len() == len)?;
        Ok(values)
    }

    pub fn scalar<T: Element>(&self, name: &str) -> Result<T, LoadError> {
        Ok(self.exactly(name, 1)?[0])
    }

    pub fn flag(&self, name: &str) -> Result<bool, LoadError> {
        let value = self.scalar::<u32>(name)?;
        self.require(name, value < 2).map(|()| value == 1)
    }

    /// A value for each feature.
    pub fn per_feature(&self, name: &str) -> Result<Vec<f64>, LoadError> {
        Ok(self.exactly(name, self.features)?.to_vec())
    }

    /// Rows with a value for each feature.
    pub fn rows<T: Element>(&self, name: &str) -> Result<Matrix<T>, LoadError> {
        let values = self.array(name)?;
        self.require(name, values.len() % self.features == 0)?;
        Ok(Matrix::from_vec(values.len() / self.features, self.features, values.to_vec()))
    }

    pub fn shared<T: Stored + Any + Send + Sync>(
        &mut self,
        name: &str,
    ) -> Result<Arc<T>, LoadError> {
        let key = (self.scalar::<u32>(name)?, self.features);
        if let Some(part) = self.shared.get(&key) {
            return part.clone().downcast().map_err(|_| self.error(name, "names the wrong part"));
        }
        let outer = std::mem::replace(&mut self.prefix, format!("shared{}", key.0));
        let part = Arc::new(T::load(self)?);
        self.prefix = outer;
        self.shared.insert(key, part.clone());
        Ok(part)
    }
}

impl Stored for Scaler {
    fn save(&self, writer: &mut Writer) {
        writer.array("prescale", &self.prescale[..]);
        writer.array("mean", &self.mean[..]);
        writer.array("factor", &self.factor[..]);
        writer.array("constant", Vec::from_iter(self.constant.iter().map(|&is| u32::from(is))));
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let factor = reader.per_feature("factor")?;
        reader.require("factor", factor.iter().all(|&factor| factor > 0.0))?;
        let constant = reader.exactly::<u32>("constant", reader.features)?;
        Ok(Self {
            prescale: reader.per_feature("prescale")?,
            mean: reader.per_feature("mean")?,
            constant: constant.iter().map(|&is| is != 0).collect(),
            factor,
        })
    }
}
