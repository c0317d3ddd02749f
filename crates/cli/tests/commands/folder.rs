//! A scratch folder to run the command in, and a level for it.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// A yard 20 m square, with a thin wall along x = 10 from z = 0 to 15, and a platform 6 m square
/// beyond a gap.
pub const YARD: &str = "\
v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf -4 -3 -2 -1
v 10 0 0\nv 10 0 15\nv 10 3 15\nv 10 3 0\nf -4 -3 -2 -1
v 24 0 0\nv 24 0 6\nv 30 0 6\nv 30 0 0\nf -4 -3 -2 -1
";

pub struct Folder(TempDir);

impl Folder {
    /// One that holds `yard.obj`.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("yard.obj", YARD);
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// The standard output and error of a command line, which must exit with `code`.
    pub fn run(&self, line: &str, code: i32) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skirmish"));
        command.current_dir(&self.0).args(line.split_whitespace());
        let output = command.output().unwrap();
        let [out, error] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{line}: {error}");
        // Progress is shown only when the machine is slow.
        let lines = error.split_inclusive('\n');
        let warnings = lines.filter(|line| !line.starts_with("baking: "));
        [out, warnings.collect()]
    }

    /// The standard output of a command line that succeeds without a warning.
    pub fn output(&self, line: &str) -> String {
        let [out, error] = self.run(line, 0);
        assert_eq!(error, "", "{line}");
        out
    }

    /// Checks that a command line prints no result, and an error with these words.
    pub fn refuses(&self, line: &str, code: i32, words: &str) {
        let [out, error] = self.run(line, code);
        assert!(out.is_empty() && error.contains(words), "{line}: {error}");
    }
}
