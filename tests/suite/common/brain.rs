//! The brain as a strict manager sees it: a stray line, a panic or a silence fails.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use mizi::Point;

pub struct Brain {
    pub process: Child,
    /// A brain that is silent for this long has hung.
    pub patience: Duration,
    lines: Receiver<String>,
}

impl Brain {
    pub fn launch(options: &[&str]) -> Self {
        // As in Piskvork, stdout and stderr are one pipe.
        let (output, sink) = std::io::pipe().unwrap();
        let process = Command::new(env!("CARGO_BIN_EXE_pbrain-mizi"))
            .args(options.iter().flat_map(|option| ["-o", option]))
            .stdin(Stdio::piped())
            .stdout(sink.try_clone().unwrap())
            .stderr(sink)
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { process, patience: Duration::from_secs(30), lines }
    }

    pub fn send(&mut self, lines: &str) {
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{lines}\n").as_bytes()).unwrap();
    }

    /// The next reply. A panic shows in a message or the log, even if the brain gets over it.
    pub fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        loop {
            let line = self.lines.recv_timeout(self.patience).expect("the brain answers");
            assert!(!line.contains("panicked") && !line.contains("the search failed"), "{line}");
            if !line.starts_with("MESSAGE") && !line.starts_with("DEBUG") {
                return line;
            }
        }
    }

    pub fn ask_for_move(&mut self, lines: &str) -> Point {
        let reply = self.ask(lines);
        let point = |(x, y): (&str, &str)| Point::new(x.parse().ok()?, y.parse().ok()?);
        reply.split_once(',').and_then(point).unwrap_or_else(|| panic!("{reply:?} is not a move"))
    }

    pub fn end(mut self) {
        self.send("END");
        // The channel closes with the brain's output.
        let error =
            std::iter::repeat_with(|| self.lines.recv_timeout(self.patience)).find_map(Result::err);
        assert_eq!(error, Some(RecvTimeoutError::Disconnected));
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

pub fn xy(point: Point) -> String {
    format!("{},{}", point.x(), point.y())
}
