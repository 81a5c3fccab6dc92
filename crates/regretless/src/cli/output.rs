//! Results to standard output, and everything else to standard error.

use std::io::{self, BufWriter, Write};

use regretless_error::{Error, Message, printable};

/// Writes a result to standard output. If its reader has gone, the command ends quietly.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::writing("to standard output", cause))
        }
        _ => Ok(()),
    }
}

/// Writes `kind: message` to standard error. Unlike `eprintln!`, it does not panic on a closed pipe.
pub(crate) fn say(kind: &str, message: impl Into<Message>) {
    let text = message.into().text();
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n"));
}
