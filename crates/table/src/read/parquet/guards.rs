//! What stands between the library and the file. The library's readers of one `File` share its cursor,
//! so threads would disturb each other, and it allocates whatever a page's header claims.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

use crate::limits;
use crate::read::bytes::Seekable;

/// A file, and a position in it of this handle's own.
#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<Mutex<Box<dyn Seekable>>>,
    length: u64,
    position: u64,
}

impl SharedFile {
    pub fn new(mut file: Box<dyn Seekable>) -> io::Result<Self> {
        Ok(Self {
            length: file.seek(SeekFrom::End(0))?,
            file: Arc::new(Mutex::new(file)),
            position: 0,
        })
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

    /// Only page headers, which are short, and the file's last eight bytes are read this way.
    fn get_read(&self, position: u64) -> Result<Self::T> {
        let mut reader = BufReader::with_capacity(256, Self { position, ..self.clone() });
        // In Thrift's compact form a header opens with the page's type and then its unpacked size, as a zigzag varint.
        if let header @ [0x15, _, 0x15, size @ ..] = reader.fill_buf()?
            && header.len() > 8
        {
            let last = size.iter().take(4).take_while(|&&byte| byte >= 0x80).count();
            let size = size[..=last]
                .iter()
                .rev()
                .fold(0, |size, &byte| size << 7 | u64::from(byte & 0x7f))
                / 2;
            limits::check_expansion(self.length, size).map_err(ParquetError::General)?;
        }
        Ok(reader)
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

/// A column's pages, of which no dictionary claims more values than it has bytes.
pub(super) struct CheckedPages(pub Box<dyn PageReader>);

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        match self.0.get_next_page()? {
            Some(Page::DictionaryPage { buf, num_values, .. })
                if num_values as usize > buf.len() + 1 =>
            {
                Err(ParquetError::General("a dictionary is shorter than it claims".into()))
            }
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
