//! One column of one row group. Its pages go to the library's decoders one at a time, so that each can
//! be checked first, and so that a dictionary's values are turned into cells only once.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::Int32Type;
use parquet::errors::Result as Parsed;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor, Type};

use super::Fault;
use super::cells::{Run, is_stored_as_numbers, read_run};
use super::guards::{Allowance, check_page};
use crate::cells::{Cells, Held};
use crate::limits;

/// Values are decoded in runs that stay in the cache.
const RUN_ROWS: usize = 1 << 11;

pub(super) struct Chunk {
    column: ColumnDescPtr,
    pages: Box<dyn PageReader>,
    feed: Feed,
    values: ColumnReader,
    dictionary: Option<Dictionary>,
    page: Progress,
}

/// What is left of the current page, and how to read it.
#[derive(Default)]
struct Progress {
    rows_left: usize,
    encoding: Option<Encoding>,
    bytes: usize,
}

impl Chunk {
    pub fn new(column: &ColumnDescPtr, pages: Box<dyn PageReader>) -> Self {
        let feed = Feed::default();
        let values = get_column_reader(column.clone(), Box::new(feed.clone()));
        Self {
            column: column.clone(),
            pages,
            feed,
            values,
            dictionary: None,
            page: Progress::default(),
        }
    }

    /// Appends the next `rows` values to `cells`.
    pub fn read(
        &mut self,
        mut rows: usize,
        cells: &mut Cells,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let mut held = Vec::new();
        while rows > 0 {
            while self.page.rows_left == 0 {
                self.turn_page(allowance)?;
            }
            let mut count = rows.min(self.page.rows_left).min(RUN_ROWS);
            match (&mut self.dictionary, self.page.encoding) {
                (Some(dictionary), encoding) if is_coded(encoding) => {
                    dictionary.read(&self.column, count, cells, &mut held)?;
                }
                (_, Some(Encoding::DELTA_BYTE_ARRAY)) => {
                    // Each value can repeat the one before, and so be as long as the page.
                    let fitting = limits::FREELY_UNPACKED_BYTES as usize / self.page.bytes.max(1);
                    count = count.min(fitting.max(1));
                    allowance.spend(read_run(&mut self.values, &self.column, count, cells)?)?;
                }
                _ => _ = read_run(&mut self.values, &self.column, count, cells)?,
            }
            (rows, self.page.rows_left) = (rows - count, self.page.rows_left - count);
        }
        Ok(())
    }

    fn turn_page(&mut self, allowance: &Allowance) -> Result<(), Fault> {
        let page =
            self.pages.get_next_page()?.ok_or_else(|| Fault::damaged("a column ends early"))?;
        check_page(&page, &self.column, allowance)?;
        let (rows, encoding) = (page.num_values() as usize, Some(page.encoding()));
        if page.is_dictionary_page() && !is_stored_as_numbers(&self.column) {
            self.dictionary = Some(Dictionary::new(&self.column, &page)?);
        } else if page.is_dictionary_page() {
            self.feed.push(page);
        } else if rows > 0 {
            self.page = Progress { rows_left: rows, encoding, bytes: page.buffer().len() };
            let dictionary = self.dictionary.as_ref().filter(|_| is_coded(encoding));
            dictionary.map_or(&self.feed, |dictionary| &dictionary.feed).push(page);
        }
        Ok(())
    }
}

fn is_coded(encoding: Option<Encoding>) -> bool {
    matches!(encoding, Some(Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY))
}

/// A dictionary as cells. The library is given `0, 1, 2…` in its place, and so gives back positions in it.
struct Dictionary {
    entries: Cells,
    feed: Feed,
    positions: ColumnReaderImpl<Int32Type>,
}

impl Dictionary {
    fn new(column: &ColumnDescriptor, page: &Page) -> Result<Self, Fault> {
        let (feed, num_values) = (Feed::default(), page.num_values());
        let describe =
            |kind, level| Arc::new(ColumnDescriptor::new(kind, level, 0, column.path().clone()));
        // Its entries are stored like a plain page of a column without gaps.
        let (gapless, mut entries) = (describe(column.self_type_ptr(), 0), Cells::default());
        feed.push(Page::DataPage {
            buf: page.buffer().clone(),
            num_values,
            encoding: Encoding::PLAIN,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        });
        let mut reader = get_column_reader(gapless.clone(), Box::new(feed.clone()));
        read_run(&mut reader, &gapless, num_values as usize, &mut entries)?;

        let feed = Feed::default();
        let buf = (0..num_values).flat_map(u32::to_le_bytes).collect();
        feed.push(Page::DictionaryPage {
            buf,
            num_values,
            encoding: Encoding::PLAIN,
            is_sorted: true,
        });
        let integers = Type::primitive_type_builder(column.name(), Physical::INT32).build()?;
        let integers = describe(Arc::new(integers), column.max_def_level());
        Ok(Self {
            entries,
            positions: ColumnReaderImpl::new(integers, Box::new(feed.clone())),
            feed,
        })
    }

    /// `held` has the entries that `cells` already holds.
    fn read(
        &mut self,
        column: &ColumnDescriptor,
        rows: usize,
        cells: &mut Cells,
        held: &mut Vec<Option<Held>>,
    ) -> Result<(), Fault> {
        held.resize(self.entries.len(), None);
        Run::read(&mut self.positions, column, rows)?.push_each(cells, |cells, &at| {
            let at = at as usize;
            cells.push_repeated(&mut held[at], |cells| cells.push_from(&self.entries, at));
        });
        Ok(())
    }
}

/// Pages on their way to a decoder, which is never asked for more rows than they hold.
#[derive(Clone, Default)]
struct Feed(Arc<Mutex<VecDeque<Page>>>);

impl Feed {
    fn push(&self, page: Page) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push_back(page);
    }
}

impl Iterator for Feed {
    type Item = Parsed<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop_front().map(Ok)
    }
}

impl PageReader for Feed {
    fn get_next_page(&mut self) -> Parsed<Option<Page>> {
        self.next().transpose()
    }

    /// Only decoders that skip rows, or read lists, look ahead.
    fn peek_next_page(&mut self) -> Parsed<Option<PageMetadata>> {
        Ok(None)
    }

    fn skip_next_page(&mut self) -> Parsed<()> {
        self.get_next_page().map(drop)
    }
}
