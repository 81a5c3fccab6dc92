//! The bytes of a model file: safetensors, with one text in its metadata and a checksum as its last tensor.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use regretless_learn::archive::Array;
use safetensors::{Dtype, SafeTensors, View};

const KEY: &str = "regretless";
/// What follows the header's length, in every version.
const SIGNATURE: &[u8] = br#"{"__metadata__":{"regretless":"#;
const LENGTH_BYTES: usize = 8;
/// The only tensor of bytes, and therefore the last.
const CHECKSUM: &str = "checksum";

pub(super) struct Contents {
    pub description: String,
    pub arrays: BTreeMap<String, Array>,
}

/// How many bytes [`check_start`] looks at.
pub(super) const START_BYTES: usize = LENGTH_BYTES + SIGNATURE.len();

pub(super) fn check_start(bytes: &[u8]) -> Result<(), String> {
    if bytes.get(LENGTH_BYTES..START_BYTES) == Some(SIGNATURE) {
        return Ok(());
    }
    Err("it is not a regretless model, or has lost its start. Name the model file that fit or \
         minimax wrote"
        .into())
}

impl Contents {
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let blank = Tensor { dtype: Dtype::U8, shape: [blake3::OUT_LEN], array: None };
        let tensors = self.arrays.iter().map(|(name, array)| (name.as_str(), Tensor::of(array)));
        let metadata = HashMap::from([(KEY.to_owned(), self.description.clone())]);
        let mut bytes = safetensors::serialize(tensors.chain([(CHECKSUM, blank)]), Some(metadata))
            .map_err(|cause| format!("it cannot be stored ({cause}). Fit fewer targets at once"))?;
        let (body, checksum) = bytes.split_last_chunk_mut().expect("it ends in the checksum");
        *checksum = *blake3::hash(body).as_bytes();
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        check_start(bytes)?;
        if !bytes.split_last_chunk().is_some_and(|(body, sum)| blake3::hash(body) == *sum) {
            return Err(super::damaged("its checksum does not match"));
        }
        let (header, metadata) = SafeTensors::read_metadata(bytes).map_err(super::damaged)?;
        let data = &bytes[LENGTH_BYTES + header..];
        let array = |(name, info): (String, &safetensors::tensor::TensorInfo)| {
            let array = decode(info.dtype, &data[info.data_offsets.0..info.data_offsets.1])?;
            Some((name, array))
        };
        let description = metadata.metadata().as_ref().and_then(|texts| texts.get(KEY));
        Ok(Self {
            description: description.cloned().unwrap_or_default(),
            arrays: metadata.tensors().into_iter().filter_map(array).collect(),
        })
    }
}

fn decode(dtype: Dtype, bytes: &[u8]) -> Option<Array> {
    fn numbers<T, const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> T) -> Vec<T> {
        bytes.as_chunks().0.iter().map(|&chunk| read(chunk)).collect()
    }
    match dtype {
        Dtype::F64 => Some(Array::F64(numbers(bytes, f64::from_le_bytes))),
        Dtype::F32 => Some(Array::F32(numbers(bytes, f32::from_le_bytes))),
        Dtype::U32 => Some(Array::U32(numbers(bytes, u32::from_le_bytes))),
        _ => None,
    }
}

/// An array, or else zeros.
struct Tensor<'a> {
    dtype: Dtype,
    shape: [usize; 1],
    array: Option<&'a Array>,
}

impl<'a> Tensor<'a> {
    fn of(array: &'a Array) -> Self {
        let (dtype, len) = match array {
            Array::F64(values) => (Dtype::F64, values.len()),
            Array::F32(values) => (Dtype::F32, values.len()),
            Array::U32(values) => (Dtype::U32, values.len()),
        };
        Self { dtype, shape: [len], array: Some(array) }
    }
}

impl View for Tensor<'_> {
    fn dtype(&self) -> Dtype {
        self.dtype
    }

    fn shape(&self) -> &[usize] {
        &self.shape
    }

    fn data(&self) -> Cow<'_, [u8]> {
        match self.array {
            Some(Array::F64(values)) => values.iter().flat_map(|v| v.to_le_bytes()).collect(),
            Some(Array::F32(values)) => values.iter().flat_map(|v| v.to_le_bytes()).collect(),
            Some(Array::U32(values)) => values.iter().flat_map(|v| v.to_le_bytes()).collect(),
            None => vec![0; self.data_len()].into(),
        }
    }

    fn data_len(&self) -> usize {
        self.shape[0] * self.dtype.bitsize() / 8
    }
}

pub(super) fn damaged(reason: impl std::fmt::Display) -> String {
    let reason = regretless_error::printable(&reason.to_string()).into_owned();
    format!("the model file is cut short or altered: {reason}. Copy it again, or fit it again")
}
