//! A file that several threads can read at once. The library's own readers of one `File` share its cursor.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

/// A file, and a position in it of this handle's own.
#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<Mutex<File>>,
    length: u64,
    position: u64,
}

impl SharedFile {
    pub fn new(file: File) -> Self {
        Self { length: file.len(), file: Arc::new(Mutex::new(file)), position: 0 }
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&count| self.position += count as u64)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    /// Only page headers are read this way, and they are short.
    fn get_read(&self, position: u64) -> Result<Self::T> {
        Ok(BufReader::with_capacity(256, Self { position, ..self.clone() }))
    }

    fn get_bytes(&self, position: u64, length: usize) -> Result<bytes::Bytes> {
        if position.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("a part lies past the end".into()));
        }
        let mut part = vec![0; length];
        Self { position, ..self.clone() }.read_exact(&mut part)?;
        Ok(part.into())
    }
}
