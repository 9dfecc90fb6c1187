//! What the tests share.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A path under the workspace's root.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(path)
}

/// The entries of a folder, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Compares `text` with the snapshot `folder/NAME.snap`.
pub fn assert_snapshot(folder: &Path, name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// The built command, to be run from the workspace's root.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lootc"));
    command.current_dir(repository("")).env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
    command
}

/// Runs `lootc` from the workspace's root. `line` is split at spaces, except inside `'…'`.
pub fn lootc(line: &str) -> Run {
    Run::of(command().args(words(line)))
}

fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts.flat_map(|(n, part)| if n % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }).collect()
}

/// A folder that lasts for one test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// A folder that holds these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    /// A folder that holds `text` as `rules.loot`.
    pub fn rules(text: &str) -> Self {
        Self::with(&[("rules.loot", text)])
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    /// Copies a folder of the repository to `to`.
    pub fn copy(&self, from: &str, to: &str) {
        for entry in entries(&repository(from)) {
            let name = entry.file_name().unwrap().to_str().unwrap();
            if entry.is_dir() {
                self.copy(&format!("{from}/{name}"), &format!("{to}/{name}"));
            } else {
                self.write(&format!("{to}/{name}"), std::fs::read(&entry).unwrap());
            }
        }
    }

    /// The command of [`Scratch::lootc`], not yet started.
    pub fn command(&self, line: &str) -> Command {
        let mut command = command();
        command.current_dir(self.0.path()).args(words(line));
        command
    }

    /// Runs `lootc` in this folder. `line` is split at spaces, except inside `'…'`.
    pub fn lootc(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }
}

/// What a finished command printed. Its checks can be chained.
#[derive(Debug)]
pub struct Run {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Checks that stdout holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in stdout:\n{}", self.stdout);
        self
    }

    /// Checks that stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr:\n{}", self.stderr);
        self
    }

    /// Stdout, as one JSON value.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}

/// A JSON value for each line.
pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"))).collect()
}
