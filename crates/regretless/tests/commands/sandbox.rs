//! A folder of its own in which a test runs the binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Sandbox(tempfile::TempDir);

/// A file under `examples/`.
pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name)
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command for arguments separated by spaces; add any that hold a space with `arg`.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_regretless"));
        command.current_dir(self.0.path()).args(args.split_whitespace());
        command
    }

    /// Runs a command that must exit with `status`.
    #[track_caller]
    pub fn run(&self, args: &str, status: i32) -> Output {
        let output = self.command(args).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "regretless {args}\n{stderr}");
        output
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn succeeds(&self, args: &str) -> String {
        String::from_utf8(self.run(args, 0).stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, args: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(&format!("{args} --format json"))).unwrap()
    }

    /// Checks that a command is refused, prints no result, and mentions each of `phrases`.
    #[track_caller]
    pub fn refuses(&self, args: &str, phrases: &[&str]) {
        let output = self.run(args, 2);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.stdout.is_empty());
        for phrase in phrases {
            assert!(message.contains(phrase), "{phrase:?} is not in: {message}");
        }
    }
}
