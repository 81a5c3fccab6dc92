//! Stata's .dta, of any release.

use std::cell::Cell;
use std::io::{self, Read};

use dta::stata::dta::byte_order::ByteOrder;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::release::Release;
use dta::stata::dta::value::Value;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::temporal::TemporalKind;
use encoding_rs::Encoding;

use super::variables::{DAY, EPOCH_1960, Scale, check_shape, empty_draft, labelled};
use crate::cells::Cells;
use crate::read::draft::Draft;
use crate::read::faults::damaged;
use crate::{Error, limits};

pub(super) fn read(
    source: &str,
    file: &[u8],
    encoding: Option<&'static Encoding>,
) -> Result<Draft, Error> {
    let broken = |reason| damaged(source, reason);
    let rest = Unread(Cell::new(file));
    let reader = encoding.map_or_else(DtaReader::new, |given| DtaReader::new().encoding(given));
    let reader = reader.from_reader(&rest).read_header().map_err(broken)?;
    let header = reader.header().clone();
    check_shape(source, header.observation_count(), header.variable_count() as usize, file.len())?;
    let (release, order) = (header.release(), header.byte_order());
    // Without tags, only the later releases have lengths of four bytes.
    let check_length = |tag: &str, offset: usize| match release.is_xml_like() {
        true => rest.check_length(source, tag, offset, order),
        false if release >= Release::V110 => {
            rest.check_length(source, "", usize::from(tag == "<ch>"), order)
        }
        false => Ok(()),
    };

    let mut reader = reader.read_schema().map_err(broken)?;
    while check_length("<ch>", 0)
        .and_then(|()| reader.read_characteristic().map_err(broken))?
        .is_some()
    {}
    let mut reader = reader.into_record_reader().map_err(broken)?;
    let variables = reader.schema().variables().to_vec();
    let scales: Vec<_> = variables.iter().map(|variable| scale(variable.format())).collect();
    let mut draft =
        empty_draft(source, variables.iter().map(|variable| variable.name().into()).collect());
    // Long texts are stored after the rows, so their columns are filled later.
    let mut references = vec![Vec::new(); variables.len()];
    while let Some(record) = reader.read_record().map_err(broken)? {
        for (at, value) in record.values().iter().enumerate() {
            let number = match value {
                Value::Byte(value) => value.present().map(f64::from),
                Value::Int(value) => value.present().map(f64::from),
                Value::Long(value) => value.present().map(f64::from),
                Value::Float(value) => value.present().map(f64::from),
                Value::Double(value) => value.present(),
                Value::String(text) => {
                    draft.columns[at].push_text(text);
                    continue;
                }
                Value::LongStringRef(reference) => {
                    references[at].push(*reference);
                    continue;
                }
            };
            scales[at].push(&mut draft.columns[at], number.unwrap_or(f64::NAN));
        }
    }

    let mut reader = reader.into_long_string_reader().map_err(broken)?;
    let (encoding, mut texts) = (reader.encoding(), foldhash::HashMap::default());
    while release.is_xml_like()
        && let () = check_length("GSO", if release == Release::V117 { 9 } else { 13 })?
        && let Some(long) = reader.read_long_string().map_err(broken)?
    {
        let text = encoding.decode_without_bom_handling(long.data()).0.into_owned();
        limits::check_cell(&text).map_err(|problem| Error::at(source, problem))?;
        texts.insert((long.variable(), long.observation()), text);
    }
    for (cells, references) in draft.columns.iter_mut().zip(references) {
        let mut held = foldhash::HashMap::default();
        for key in
            references.iter().map(|reference| (reference.variable(), reference.observation()))
        {
            let push =
                |cells: &mut Cells| cells.push_text(texts.get(&key).map_or("", String::as_str));
            cells.push_repeated(held.entry(key).or_default(), push);
        }
    }

    let (mut reader, mut sets) =
        (reader.into_value_label_reader().map_err(broken)?, ValueLabelTable::new());
    while let Some(set) =
        check_length("<lbl>", 0).and_then(|()| reader.read_value_label_set().map_err(broken))?
    {
        sets.insert(set);
    }
    for (at, variable) in variables.iter().enumerate() {
        let entries =
            sets.get(variable.value_label_name()).into_iter().flat_map(|set| set.entries());
        let labels = entries.map(|entry| (entry.value().to_string(), entry.label().into()));
        draft.declared[at] = labelled(&draft.columns[at], labels);
    }
    Ok(draft)
}

fn scale(format: &str) -> Scale {
    match TemporalKind::from_format(format) {
        Some(TemporalKind::Date) => Scale::Moment { unit: DAY, epoch: EPOCH_1960 },
        Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap) => {
            Scale::Moment { unit: 1e-3, epoch: EPOCH_1960 }
        }
        // Every year has 52 of Stata's weeks.
        Some(TemporalKind::Week) => Scale::Moment { unit: 365.25 / 52.0 * DAY, epoch: EPOCH_1960 },
        Some(TemporalKind::Month) => Scale::Months(1),
        Some(TemporalKind::Quarter) => Scale::Months(3),
        Some(TemporalKind::HalfYear) => Scale::Months(6),
        _ => Scale::Number,
    }
}

/// What the library has not yet read. It sets aside as much memory as a part claims to need, so we look first.
struct Unread<'a>(Cell<&'a [u8]>);

impl Read for &Unread<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut rest = self.0.get();
        rest.read(buffer).inspect(|_| self.0.set(rest))
    }
}

impl Unread<'_> {
    /// Refuses the next part if it opens with `tag`, and the length `offset` bytes later runs past the file's end.
    fn check_length(
        &self,
        source: &str,
        tag: &str,
        offset: usize,
        order: ByteOrder,
    ) -> Result<(), Error> {
        // The tags that close one section and open the next may come first.
        let rest = self.0.get();
        let start = memchr::memmem::find(&rest[..rest.len().min(32)], tag.as_bytes());
        let length = start.and_then(|start| rest.get(start + tag.len() + offset..)?.first_chunk());
        let length = length.map_or(0, |&bytes| match order {
            ByteOrder::BigEndian => u32::from_be_bytes(bytes),
            ByteOrder::LittleEndian => u32::from_le_bytes(bytes),
        });
        if length as usize > rest.len() {
            Err(damaged(source, "a part lies past the end"))
        } else {
            Ok(())
        }
    }
}
