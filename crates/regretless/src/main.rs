//! The `regretless` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    regretless_cli::run(std::env::args_os()).into()
}
