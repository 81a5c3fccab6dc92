//! What stands between the library and the file. The library's readers of one `File` share its cursor,
//! so threads would disturb each other, and it allocates whatever a page claims to need.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as Parsed};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use crate::read::bytes::Bytes;
use crate::read::faults::damaged;
use crate::{Error, limits};

pub(super) enum Fault {
    Damaged(ParquetError),
    /// The cause and its mend.
    Refused(String),
}

impl From<ParquetError> for Fault {
    fn from(reason: ParquetError) -> Self {
        Self::Damaged(reason)
    }
}

impl Fault {
    pub fn damaged(reason: &str) -> Self {
        Self::Damaged(ParquetError::General(reason.into()))
    }

    pub fn in_file(self, source: &str) -> Error {
        match self {
            Self::Damaged(reason) => damaged(source, reason),
            Self::Refused(problem) => Error::at(source, problem),
        }
    }
}

enum Content {
    File(std::fs::File),
    Memory(Vec<u8>),
}

/// A file, and a position in it of this handle's own.
#[derive(Clone)]
pub(super) struct SharedFile {
    content: Arc<Content>,
    length: u64,
    position: u64,
}

impl SharedFile {
    /// The file itself if possible, and otherwise a copy in memory.
    pub fn new(mut bytes: Bytes) -> Result<Self, Error> {
        let (length, content) = match (bytes.size(), bytes.take_file()) {
            (Some(length), Some(file)) => (length, Content::File(file)),
            _ => bytes.into_vec().map(|all| (all.len() as u64, Content::Memory(all)))?,
        };
        Ok(Self { content: Arc::new(content), length, position: 0 })
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &*self.content {
            #[cfg(unix)]
            Content::File(file) => std::os::unix::fs::FileExt::read_at(file, buffer, self.position),
            #[cfg(windows)]
            Content::File(file) => {
                std::os::windows::fs::FileExt::seek_read(file, buffer, self.position)
            }
            Content::Memory(bytes) => {
                (&bytes[self.position.min(self.length) as usize..]).read(buffer)
            }
        };
        count.inspect(|&count| self.position += count as u64)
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
    fn get_read(&self, position: u64) -> Parsed<Self::T> {
        let mut reader = BufReader::with_capacity(256, Self { position, ..self.clone() });
        if position.saturating_add(8) != self.length {
            let size = unpacked_size(reader.fill_buf()?)
                .ok_or_else(|| ParquetError::General("a page has no header".into()))?;
            limits::check_expansion(self.length, size).map_err(ParquetError::General)?;
        }
        Ok(reader)
    }

    fn get_bytes(&self, position: u64, length: usize) -> Parsed<bytes::Bytes> {
        if position.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("a part lies past the end".into()));
        }
        let mut part = vec![0; length];
        Self { position, ..self.clone() }.read_exact(&mut part)?;
        Ok(part.into())
    }
}

/// In Thrift's compact form a page's header opens with its type and then its unpacked size, in zigzag.
fn unpacked_size(header: &[u8]) -> Option<u64> {
    let [0x15, 0..0x80, 0x15, size @ ..] = header else { return None };
    Some(take_varint(&mut &*size)? / 2)
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|&byte| byte < 0x80)?;
    let digits = bytes.split_off(..=last)?;
    Some(digits.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
}

/// Counts what a file really unpacks to, whatever its footer says.
#[derive(Clone)]
pub(super) struct Allowance {
    file_bytes: u64,
    spent: Arc<AtomicU64>,
}

impl Allowance {
    pub fn new(file_bytes: u64) -> Self {
        Self { file_bytes, spent: Arc::default() }
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Fault> {
        self.check(self.spent.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64)
    }

    fn check(&self, bytes: u64) -> Result<(), Fault> {
        limits::check_expansion(self.file_bytes, bytes).map_err(Fault::Refused)
    }
}

/// Refuses a file whose footer says that it cannot be unpacked, or unpacks to too much.
pub(super) fn check_packing(about: &ParquetMetaData, allowance: &Allowance) -> Result<(), Fault> {
    let chunks = || about.row_groups().iter().flat_map(|group| group.columns());
    if chunks()
        .any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO))
    {
        let problem =
            "it is compressed with Brotli or LZO. Save it with Snappy, Zstandard, gzip or LZ4";
        return Err(Fault::Refused(problem.into()));
    }
    let sizes = chunks().map(|chunk| chunk.uncompressed_size().unsigned_abs());
    allowance.check(sizes.fold(0, u64::saturating_add))
}

/// A column's pages, each of which has passed [`check_page`].
pub(super) struct CheckedPages {
    pub pages: Box<dyn PageReader>,
    pub column: ColumnDescPtr,
    pub allowance: Allowance,
}

impl Iterator for CheckedPages {
    type Item = Parsed<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Parsed<Option<Page>> {
        let Some(page) = self.pages.get_next_page()? else { return Ok(None) };
        match check_page(&page, &self.column, &self.allowance) {
            Ok(()) => Ok(Some(page)),
            Err(Fault::Damaged(reason)) => Err(reason),
            Err(Fault::Refused(problem)) => Err(ParquetError::General(problem)),
        }
    }

    fn peek_next_page(&mut self) -> Parsed<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Parsed<()> {
        self.pages.skip_next_page()
    }
}

/// Refuses a page for which the library would set aside more memory than the file's size can account for.
fn check_page(page: &Page, column: &ColumnDescriptor, allowance: &Allowance) -> Result<(), Fault> {
    let values = u64::from(page.num_values());
    allowance.spend(page.buffer().len())?;
    let lists_of_lengths = match page.encoding() {
        _ if page.is_dictionary_page() && values > page.buffer().len() as u64 + 1 => {
            return Err(Fault::damaged("a dictionary is shorter than it claims"));
        }
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => return Ok(()),
    };
    allowance.check(values * size_of::<i32>() as u64)?;
    let fits = || {
        let mut rest = after_levels(page, column)?;
        (0..lists_of_lengths).try_for_each(|_| skip_deltas(&mut rest, values))
    };
    fits().ok_or(Fault::damaged("a page is shorter than it claims"))
}

/// The part of a page that holds its values, in a column that is no list.
fn after_levels<'a>(page: &'a Page, column: &ColumnDescriptor) -> Option<&'a [u8]> {
    let levels = match *page {
        Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
            def_levels_byte_len as usize + rep_levels_byte_len as usize
        }
        _ if column.max_def_level() == 0 => 0,
        Page::DataPage { def_level_encoding: Encoding::RLE, .. } => {
            4 + u32::from_le_bytes(*page.buffer().first_chunk()?) as usize
        }
        _ => {
            (page.num_values() as usize * (column.max_def_level().ilog2() as usize + 1)).div_ceil(8)
        }
    };
    page.buffer().get(levels..)
}

/// Passes a list in the encoding DELTA_BINARY_PACKED, unless it claims more than `most` numbers.
fn skip_deltas(bytes: &mut &[u8], most: u64) -> Option<()> {
    let [block, parts, count, _first] = [(); 4].map(|()| take_varint(bytes));
    let (per_part, parts) = (block?.checked_div(parts?).filter(|&size| size > 0)?, parts?);
    let mut left = count.filter(|&count| count <= most)?.saturating_sub(1);
    while left > 0 {
        let _least_delta = take_varint(bytes)?;
        for &bits in bytes.split_off(..usize::try_from(parts).ok()?)? {
            if left > 0 {
                let size = usize::try_from(per_part.checked_mul(bits.into())? / 8).ok()?;
                (*bytes, left) =
                    (bytes.get(size..).unwrap_or_default(), left.saturating_sub(per_part));
            }
        }
    }
    Some(())
}
