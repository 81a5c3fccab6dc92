//! The files of Stata, SPSS, SAS and R, each through its own library.

mod r;
mod sas;
mod spss;
mod stata;
mod variables;

use super::bytes::Bytes;
use super::draft::Draft;
use super::options::ReadOptions;
use super::signature::Format;
use crate::Error;

pub(super) fn read(bytes: Bytes, options: &ReadOptions) -> Result<Draft, Error> {
    let (source, format) = (bytes.source.clone(), bytes.format);
    let (file, encoding) = (bytes.into_vec()?, options.encoding.map(|given| given.0));
    match format {
        Format::Stata => stata::read(&source, &file, encoding),
        Format::Spss => spss::read(&source, &file),
        Format::Sas => sas::read(&source, file),
        Format::SasTransport => sas::read_transport(&source, &file, encoding),
        _ => r::read(&source, &file),
    }
}
