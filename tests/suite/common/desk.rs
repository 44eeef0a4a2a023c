//! A folder to run commands in, and brains that follow a script.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;

pub const SCRIPTED: &str = concat!("sh '", env!("CARGO_MANIFEST_DIR"), "/tests/scripted-brain.sh'");
pub const ROW_0: &str = "0,0 1,0 2,0 3,0 4,0";
pub const ROW_9: &str = "0,9 1,9 2,9 3,9 4,9";
pub const QUICK: &str = "--nodes 300 --size 9 --memory 0 -o memory=1";

/// A folder to run `mizi` in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file that can be run, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        // A file that is open for writing while another test forks could not be run.
        let mut writer = Command::new("sh");
        writer.args(["-c", "cat > \"$0\"; chmod +x \"$0\""]).arg(self.path(name));
        let mut writer = writer.stdin(Stdio::piped()).spawn().unwrap();
        writer.stdin.take().unwrap().write_all(contents.as_ref()).unwrap();
        assert!(writer.wait().unwrap().success());
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Each of `scripts` is the arguments of a scripted brain.
    pub fn start(&self, args: &str, scripts: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mizi"));
        command.args(shlex::split(args).unwrap()).current_dir(&self.0).env("MIZI_GAMES", "off");
        command.args(scripts.iter().map(|script| format!("--engine={SCRIPTED} {script}")));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, args: &str, scripts: &[&str]) -> Output {
        self.start(args, scripts).wait_with_output().unwrap()
    }

    /// What it prints for `input`.
    pub fn type_in(&self, args: &str, input: &str) -> String {
        let mut child = self.start(args, &[]);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{args}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn succeed(&self, args: &str) -> String {
        self.type_in(args, "")
    }

    pub fn summary(&self, args: &str, scripts: &[&str]) -> Value {
        let output = self.run(&format!("{args} --json"), scripts);
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    pub fn error(&self, args: &str) -> String {
        let output = self.run(args, &[]);
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Plays one game and returns its record.
    pub fn game(&self, args: &str, black: &str, white: &str) -> Value {
        fs::remove_dir_all(self.path("out")).ok();
        self.summary(&format!("match --games 1 --out out {args}"), &[black, white]);
        serde_json::from_str(&self.read("out/games/00001.json")).unwrap()
    }
}

pub fn counts(summary: &Value) -> Value {
    ["games", "wins", "draws", "losses", "forfeits"]
        .map(|key| summary[key].clone())
        .into_iter()
        .collect()
}

/// The text of a program that is the scripted brain, with `prelude` before it and these moves.
pub fn program(prelude: &str, moves: &str) -> String {
    format!("#!/bin/sh\n{prelude}\nexec {SCRIPTED} {moves}\n")
}

pub fn signal(name: &str, child: &Child) {
    assert!(Command::new("kill").args([name, &child.id().to_string()]).status().unwrap().success());
}
