//! Writing CSV that is safe to open and reads back the same, and files that are never half there.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Error;
use crate::plain::parse_plain;

/// How the name of a file that is being written starts, and how many letters follow.
const TEMPORARY: &str = ".tmp";
const RANDOM_LETTERS: usize = 6;

/// Whether a spreadsheet would run `text` as a formula, or would once its leading apostrophes were gone.
fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'').trim_start();
    let is_number = || !bare.contains(',') && parse_plain(bare).is_some();
    // Dashes alone run nothing, and `'--` is how the Genomic Data Commons writes a gap.
    bare.len() > 1 && bare != "--" && bare.starts_with(['=', '+', '-', '@']) && !is_number()
}

/// `text` without the apostrophe that [`CsvWriter::text`] puts before a formula.
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// Writes CSV a cell at a time. Numbers read back to the same doubles, and text to the same text.
///
/// ```
/// let mut csv = regretless_table::CsvWriter::new(Vec::new());
/// csv.text("=1+1").number(0.1).number(f64::NAN).integer(3).end_row()?;
/// assert_eq!(csv.finish()?, b"'=1+1,0.1,,3\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    out: W,
    pending: Vec<u8>,
    row_start: usize,
}

impl<W: Write> CsvWriter<W> {
    /// A writer to `out`, which needs no buffer of its own. Call [`finish`](Self::finish) at the end.
    pub fn new(out: W) -> Self {
        Self { out, pending: Vec::new(), row_start: 0 }
    }

    fn cell(&mut self, text: &str) -> &mut Self {
        self.pending.extend_from_slice(text.as_bytes());
        self.pending.push(b',');
        self
    }

    /// Adds text. What a spreadsheet would run as a formula gets an apostrophe first, which the reader takes off.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let guard = if is_formula(text) { "'" } else { "" };
        if text.contains([',', ';', '\t', '|', '"', '\n', '\r'])
            || text.starts_with(['#', '{', '['])
        {
            return self.cell(&format!("\"{guard}{}\"", text.replace('"', "\"\"")));
        }
        self.pending.extend_from_slice(guard.as_bytes());
        self.cell(text)
    }

    /// Adds the shortest digits that give `value` back. NaN is an empty cell.
    pub fn number(&mut self, value: f64) -> &mut Self {
        if value.is_nan() { self.cell("") } else { self.cell(zmij::Buffer::new().format(value)) }
    }

    /// Adds a whole number.
    pub fn integer(&mut self, value: u64) -> &mut Self {
        self.cell(itoa::Buffer::new().format(value))
    }

    /// Ends the row. A lone empty cell is quoted, since readers skip a blank line.
    pub fn end_row(&mut self) -> io::Result<()> {
        if self.pending[self.row_start..] == *b"," {
            self.pending.pop();
            self.cell("\"\"");
        }
        self.pending.truncate(self.pending.len().saturating_sub(1).max(self.row_start));
        self.pending.push(b'\n');
        if self.pending.len() >= 1 << 16 {
            self.out.write_all(&self.pending)?;
            self.pending.clear();
        }
        self.row_start = self.pending.len();
        Ok(())
    }

    /// Writes what is left, and gives the destination back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&self.pending)?;
        self.out.flush()?;
        Ok(self.out)
    }
}

/// Writes `path` through a temporary file beside it, so that it holds either its old content or all the new.
///
/// A link is followed, and a file that is replaced keeps its permissions. A device or a pipe, which cannot
/// be replaced, is written directly, and so is the file behind `/dev/stdout`, which may be a log.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    replace(path, write).map_err(|cause| Error::writing(path.display(), cause))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &fs::File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let old = fs::metadata(path).ok();
    if let Some(stream) = old.as_ref().and_then(standard_stream) {
        return fill(&stream);
    }
    let is_open_file = path.starts_with("/dev/fd") || path.starts_with("/proc");
    if old.as_ref().is_some_and(|old| !old.is_file() || is_open_file) {
        return fill(&fs::File::options().append(true).open(path)?);
    }
    let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    // Made like any other new file: the library's own would be private, and would put its name in errors.
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let temporary = tempfile::Builder::new()
        .prefix(TEMPORARY)
        .rand_bytes(RANDOM_LETTERS)
        .make_in(path.parent().unwrap_or(&path), create)?;
    if let Some(old) = old {
        where_supported(temporary.as_file().set_permissions(old.permissions()))?;
    }
    fill(temporary.as_file())?;
    where_supported(temporary.as_file().sync_data())?;
    temporary.persist(&path)?;
    Ok(())
}

/// Some network shares can neither sync a file nor keep its permissions. A full or failing disk is still an error.
fn where_supported(outcome: io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match outcome {
        Err(cause) if matches!(cause.kind(), Unsupported | InvalidInput | PermissionDenied) => {
            Ok(())
        }
        other => other,
    }
}

/// Standard output or standard error, if that is what `file` is.
#[cfg(unix)]
fn standard_stream(file: &fs::Metadata) -> Option<fs::File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_file = |own: fs::Metadata| (own.dev(), own.ino()) == (file.dev(), file.ino());
    streams
        .into_iter()
        .flatten()
        .map(fs::File::from)
        .find(|stream| stream.metadata().is_ok_and(is_file))
}

#[cfg(not(unix))]
fn standard_stream(_: &fs::Metadata) -> Option<fs::File> {
    None
}

/// Removes what [`write_atomically`] left in `folder` when its process was killed. Nothing else may be writing there.
pub fn remove_unfinished_files(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(TEMPORARY)).unwrap_or("");
        if letters.len() == RANDOM_LETTERS && letters.chars().all(|c| c.is_ascii_alphanumeric()) {
            // One that stays does no harm.
            _ = fs::remove_file(entry.path());
        }
    }
}
