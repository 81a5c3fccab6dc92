//! Bytes as text, a piece at a time.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding};
use regretless_error::{message, setting};

use super::bytes::{Bytes, PIECE_BYTES};
use crate::{Error, limits};

/// The format and the header are told from so much.
const HEAD_BYTES: usize = 1 << 18;
const SAMPLE_BYTES: usize = 1 << 14;

pub(super) struct Text<'a> {
    /// Decoded, and not yet taken.
    pub pending: String,
    pub has_ended: bool,
    bytes: Bytes<'a>,
    piece: Vec<u8>,
    /// ASCII reads the same in every encoding, so none is chosen before the first other byte.
    decoder: Option<Decoder>,
}

/// The user's country, or else a Western one. With no hint, the detector takes `Tromsø` for `Tromsų`.
fn locale_hint() -> String {
    let locale = sys_locale::get_locale().unwrap_or_default().to_ascii_lowercase();
    let is_country = |part: &&str| part.len() == 2 && part.bytes().all(|c| c.is_ascii_lowercase());
    locale.split('-').skip(1).find(is_country).unwrap_or("us").into()
}

impl<'a> Text<'a> {
    /// Starts reading, with the head pending.
    pub fn new(bytes: Bytes<'a>, encoding: Option<&'static Encoding>) -> Result<Self, Error> {
        let decoder = encoding.map(Encoding::new_decoder);
        let piece = Vec::with_capacity(PIECE_BYTES);
        let mut text = Self { pending: String::new(), has_ended: false, bytes, piece, decoder };
        text.read_to(HEAD_BYTES)?;
        let head = &text.pending.as_bytes()[..text.pending.len().min(SAMPLE_BYTES)];
        if head.iter().filter(|&&c| c < b'\t').count() > head.len() / 50 + 1 {
            let problem =
                "it is not a table in a known format. Save it as CSV in UTF-8, xlsx or Parquet";
            return Err(Error::at(text.source(), problem));
        }
        Ok(text)
    }

    pub fn source(&self) -> &str {
        &self.bytes.source
    }

    /// About what share of the file has been decoded, if its size is known.
    pub fn share_read(&self) -> Option<f64> {
        self.bytes.share_read()
    }

    /// Refuses a pipe once the bytes `taken` from it are too many.
    pub fn check_size(&self, taken: usize) -> Result<(), Error> {
        limits::check_piped(
            self.source(),
            if self.bytes.size().is_some() { 0 } else { taken },
            0,
            0,
        )
    }

    /// Decodes another piece, and goes on until `length` bytes are pending or the file ends.
    pub fn read_to(&mut self, length: usize) -> Result<(), Error> {
        self.pending.reserve(length.saturating_sub(self.pending.len()));
        let least = length.max(self.pending.len() + 1);
        while !self.has_ended && self.pending.len() < least {
            self.read_more()?;
        }
        Ok(())
    }

    fn read_more(&mut self) -> Result<(), Error> {
        self.piece.clear();
        self.has_ended = self.bytes.read(&mut self.piece, PIECE_BYTES)?;
        let piece = &self.piece[..];
        if self.decoder.is_none() && !piece.is_ascii() {
            let sample =
                &piece[..piece.len().min(Encoding::ascii_valid_up_to(piece) + SAMPLE_BYTES)];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(sample, self.has_ended && sample.len() == piece.len());
            // The decoder gives way to a byte-order mark.
            self.decoder = Some(
                detector.guess(Some(locale_hint().as_bytes()), Utf8Detection::Allow).new_decoder(),
            );
        }
        let Some(decoder) = &mut self.decoder else {
            self.pending.push_str(str::from_utf8(piece).expect("ASCII is UTF-8"));
            return Ok(());
        };
        self.pending
            .reserve(decoder.max_utf8_buffer_length_without_replacement(piece.len()).unwrap_or(0));
        if decoder.decode_to_string_without_replacement(piece, &mut self.pending, self.has_ended).0
            != DecoderResult::InputEmpty
        {
            let line = self.pending.rsplit(['\n', '\r']).next().unwrap_or("");
            let problem = message!(
                "it starts as {}, but the text after {} is not. Pass its {}, or save it again as UTF-8",
                decoder.encoding().name(),
                crate::quoted(line),
                setting("encoding")
            );
            return Err(Error::at(&self.bytes.source, problem));
        }
        Ok(())
    }

    /// All the text. If it `is_lines` of records, a pipe may have no end, and has a lower limit.
    pub fn into_string(mut self, is_lines: bool) -> Result<String, Error> {
        let mut all = String::new();
        loop {
            let length = all.len() + self.pending.len();
            self.check_size(if is_lines { length } else { 0 })?;
            _ = all.try_reserve(self.bytes.room_to_hold(length)? - all.len());
            all.push_str(&self.pending);
            if self.has_ended {
                return Ok(all);
            }
            self.pending.clear();
            self.read_more()?;
        }
    }
}
