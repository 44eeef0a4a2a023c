//! `mizi play --operator`, typed at through a real terminal.
#![cfg(all(feature = "cli", unix))]

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr::null_mut;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use tempfile::tempdir;

use crate::common::wait::wait_until;

/// Far less than an operator's Mizi thinks about a move.
const PATIENCE: Duration = Duration::from_secs(30);

/// The two ends of a pseudo-terminal: the person's, and the program's.
fn open_terminal() -> (File, File) {
    let (mut person, mut program) = (0, 0);
    // SAFETY: `openpty` may be given nulls, and on success it writes two new descriptors, which
    // nothing else owns.
    unsafe {
        assert_eq!(libc::openpty(&mut person, &mut program, null_mut(), null_mut(), null_mut()), 0);
        (File::from_raw_fd(person), File::from_raw_fd(program))
    }
}

fn clock_ms(folder: &Path) -> u64 {
    let saved = fs::read(folder.join("mizi-game.json")).unwrap();
    serde_json::from_slice::<serde_json::Value>(&saved).unwrap()["clock_ms"].as_u64().unwrap()
}

/// An operator, who reads the screen before typing. Dropping one is a crash.
struct Operator {
    process: Child,
    keyboard: File,
    output: Receiver<u8>,
}

impl Operator {
    fn sit_down(folder: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mizi"));
        command.env("MIZI_GAMES", "off").current_dir(folder).args([
            "play",
            "--operator",
            "--match-time",
            "10h",
        ]);
        let (keyboard, terminal) = open_terminal();
        let mut process = command.stdin(terminal).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = channel();
        let stdout = std::io::BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout.bytes().map_while(Result::ok).try_for_each(|b| sender.send(b))
        });
        Self { process, keyboard, output }
    }

    fn sees(&mut self, text: &str) -> &mut Self {
        let mut seen = String::new();
        while !seen.ends_with(text) {
            let byte = self.output.recv_timeout(PATIENCE);
            seen.push(byte.unwrap_or_else(|_| panic!("{text} in {seen}")).into());
        }
        self
    }

    fn types(&mut self, line: &str) -> &mut Self {
        self.keyboard.write_all(format!("{line}\n").as_bytes()).unwrap();
        self
    }
}

impl Drop for Operator {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[test]
fn commands_are_heard_while_mizi_thinks_and_a_crash_forgets_no_time() {
    let folder = tempdir().unwrap();
    let mut operator = Operator::sit_down(folder.path());
    operator.sees("Your move> ").types("h9").sees("Mizi is thinking about h9");
    operator.types("moves").sees("1. h9\n").types("new").sees("The game is not over");
    wait_until("the clock ran", || clock_ms(folder.path()) < 36_000_000 - 500);
    drop(operator);

    let mut operator = Operator::sit_down(folder.path());
    operator.sees("is charged").sees("Mizi is thinking about h9");
    assert!(clock_ms(folder.path()) < 36_000_000 - 500);
    operator.types("undo").sees("running. Your move> ");
    operator.types("h8").sees("Mizi is thinking about h8").types("now").sees("White plays");
}
