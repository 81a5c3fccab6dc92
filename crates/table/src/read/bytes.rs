//! A file's bytes, unpacked if they are gzip.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};

use flate2::bufread::MultiGzDecoder;

use super::faults::damaged;
use super::signature::{Format, SIGNATURE_BYTES};
use crate::{Error, limits};

/// So much is read at a time.
pub(super) const PIECE_BYTES: usize = 1 << 16;
const LARGE_STREAM_BYTES: usize = 64 << 20;

type Reader<'a> = Box<dyn Read + Send + 'a>;

pub(super) struct Bytes<'a> {
    pub source: String,
    pub format: Format,
    /// The file itself, unless it is a stream. It shares its cursor with `reader`.
    file: Option<File>,
    is_gzip: bool,
    reader: Reader<'a>,
}

impl<'a> Bytes<'a> {
    pub fn new(
        source: &str,
        reader: impl Read + Send + 'a,
        file: Option<File>,
    ) -> Result<Self, Error> {
        let mut bytes = Self {
            source: source.into(),
            format: Format::Text,
            file,
            is_gzip: false,
            reader: Box::new(reader),
        };
        let mut signature = bytes.peek()?;
        if signature.starts_with(b"\x1f\x8b") {
            bytes.is_gzip = true;
            let packed = BufReader::with_capacity(1 << 15, bytes.reader.take(u64::MAX));
            bytes.reader = Box::new(Gzip { decoder: MultiGzDecoder::new(packed), unpacked: 0 });
            signature = bytes.peek()?;
        }
        bytes.format = Format::of(&signature);
        Ok(bytes)
    }

    fn peek(&mut self) -> Result<Vec<u8>, Error> {
        let mut signature = Vec::new();
        self.read(&mut signature, SIGNATURE_BYTES)?;
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(signature.clone()).chain(rest));
        Ok(signature)
    }

    /// Appends `wanted` bytes to `buffer`, or all that are left. Tells whether the file has ended.
    pub fn read(&mut self, buffer: &mut Vec<u8>, wanted: usize) -> Result<bool, Error> {
        match self.reader.by_ref().take(wanted as u64).read_to_end(buffer) {
            Ok(count) => Ok(count < wanted),
            Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
                Err(Error::at(&self.source, cause))
            }
            Err(cause) if self.is_gzip && cause.raw_os_error().is_none() => {
                Err(damaged(&self.source, cause))
            }
            Err(cause) => Err(Error::reading(&self.source, cause)),
        }
    }

    /// The size of the file as it is stored, unless it is a stream.
    pub fn size(&self) -> Option<u64> {
        Some(self.file.as_ref()?.metadata().ok()?.len())
    }

    /// The file itself, if it can be read in any order.
    #[cfg(feature = "parquet")]
    pub fn take_file(&mut self) -> Option<File> {
        self.file.take_if(|_| !self.is_gzip)
    }

    /// What share of the file has been read, if its size is known.
    pub fn share_read(&self) -> Option<f64> {
        let mut file = self.file.as_ref()?;
        Some((file.stream_position().ok()? as f64 / self.size()? as f64).min(1.0))
    }

    /// How much room to set aside for all of it, once `held` bytes are in. Refuses it if it is too large.
    ///
    /// A large stream gets at once all that it may take: growing by steps would need twice as much.
    pub fn room_to_hold(&self, held: usize) -> Result<usize, Error> {
        let size = self.size().unwrap_or(0).max(held as u64);
        limits::check_whole_size(&self.source, size)?;
        let is_large_stream = (self.file.is_none() || self.is_gzip) && held > LARGE_STREAM_BYTES;
        Ok(if is_large_stream { limits::WHOLE_FILE_BYTES } else { size as usize })
    }

    #[cfg(any(feature = "parquet", feature = "statistical", feature = "workbook"))]
    pub fn into_vec(mut self) -> Result<Vec<u8>, Error> {
        let (mut all, mut piece, mut has_ended) = (Vec::new(), Vec::new(), false);
        while !has_ended {
            has_ended = self.read(&mut piece, PIECE_BYTES)?;
            // If so much cannot be had, the stream may still turn out to fit.
            _ = all.try_reserve(self.room_to_hold(all.len() + piece.len())? - all.len());
            all.append(&mut piece);
        }
        Ok(all)
    }
}

/// A gzip stream of one or more members, which stops once it has grown past the limit on expansion.
struct Gzip<'a> {
    /// `Take` serves as a counter of the packed bytes.
    decoder: MultiGzDecoder<BufReader<io::Take<Reader<'a>>>>,
    unpacked: u64,
}

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.unpacked += count as u64;
        limits::check_expansion(u64::MAX - self.decoder.get_ref().get_ref().limit(), self.unpacked)
            .map_err(|problem| io::Error::new(io::ErrorKind::FileTooLarge, problem))?;
        Ok(count)
    }
}
