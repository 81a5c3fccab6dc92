//! Results to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use regretless_table::printable;

/// Writes a result to standard output. If its reader has gone, the command ends quietly.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).context("cannot write to standard output")
}

/// Tells the user what was left out or assumed.
pub(crate) fn notes(notes: impl IntoIterator<Item = impl Display>) {
    notes.into_iter().for_each(|note| say("note", note));
}

/// Tells the user why the result may not be trusted.
pub(crate) fn warnings(warnings: &[String]) {
    warnings.iter().for_each(|warning| say("warning", warning));
}

/// Writes `kind: message` to standard error. Unlike `eprintln!`, it does not panic on a closed pipe.
pub(crate) fn say(kind: &str, message: impl Display) {
    let lines: Vec<_> =
        message.to_string().split('\n').map(|line| printable(line).into_owned()).collect();
    _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n"));
}

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Refuses an `output`, given by `flag`, that is one of the command's own `inputs`.
pub(crate) fn refuse_to_overwrite(
    output: &Path,
    inputs: &[impl AsRef<Path>],
    flag: &str,
) -> anyhow::Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let is_input =
        inputs.iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == target));
    anyhow::ensure!(
        !is_input,
        "{}: this file is an input, and would be lost. Give {flag} another name",
        output.display()
    );
    Ok(())
}
