//! The format that a file's first bytes announce.

/// So many bytes tell the formats apart.
pub(super) const SIGNATURE_BYTES: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Workbook,
    Parquet,
    Stata,
    Spss,
    Sas,
    SasTransport,
    R,
    /// One that is not read: what it is, and a line that converts it.
    Other(&'static str, &'static str),
}

const SIGNATURES: [(&[u8], Format); 18] = [
    (b"PK\x03\x04", Format::Workbook),
    (b"\xd0\xcf\x11\xe0", Format::Workbook),
    (b"<stata_dta>", Format::Stata),
    (b"$FL2", Format::Spss),
    (b"$FL3", Format::Spss),
    (b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60", Format::Sas),
    (b"HEADER RECORD*******LIB", Format::SasTransport),
    (b"X\n\0\0\0", Format::R),
    (b"RDX2\nX\n", Format::R),
    (b"RDX3\nX\n", Format::R),
    (b"\xfd7zXZ\0", Format::Other("compressed with xz", "xz -dc FILE > unpacked")),
    (b"\x28\xb5\x2f\xfd", Format::Other("compressed with Zstandard", "zstd -dc FILE > unpacked")),
    (
        b"ARROW1\0\0",
        Format::Other("a Feather file", "pandas.read_feather(FILE).to_parquet(\"table.parquet\")"),
    ),
    (
        b"\x89HDF\r\n",
        Format::Other("an HDF5 file", "pandas.read_hdf(FILE).to_parquet(\"table.parquet\")"),
    ),
    (
        b"SQLite format 3\0",
        Format::Other(
            "an SQLite database",
            "sqlite3 -csv -header FILE 'select * from TABLE' > table.csv",
        ),
    ),
    (
        b"**COMPRESSED**",
        Format::Other("a SAS CPORT file", "proc cimport infile=FILE library=work; run;"),
    ),
    (b"\xc1\xe2\xc3\xc9\xc9@\xe2\xd7\xe2\xe2", PORTABLE),
    (b"ASCII SPSS PORT FILE", PORTABLE),
];
const PORTABLE: Format =
    Format::Other("a portable SPSS file", "haven::write_sav(haven::read_por(FILE), \"table.sav\")");

impl Format {
    pub fn of(start: &[u8]) -> Self {
        match *start {
            // Binary follows the signature, which tells it from a table whose first column is the gene PAR1.
            [b'P', b'A', b'R', b'1', next, ..]
                if !matches!(next, b'\t' | b'\n' | b'\r' | b' '..=b'~') =>
            {
                Self::Parquet
            }
            // Before Stata 13: the release, the byte order and the kind of file.
            [102..=115, 1 | 2, 1, ..] => Self::Stata,
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => {
                Self::Other("compressed with bzip2", "bzip2 -dc FILE > unpacked")
            }
            _ => SIGNATURES
                .iter()
                .find(|(signature, _)| start.starts_with(signature))
                .map_or(Self::Text, |&(_, format)| format),
        }
    }
}
