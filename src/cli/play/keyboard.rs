//! Lines from stdin, read while Mizi thinks.
//!
//! A person's commands are heard at once. A script's lines were written for the position after
//! Mizi's answer, so they wait for it.

use std::collections::VecDeque;
use std::io::{BufReader, IsTerminal};
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::app::table::command::Command;
use crate::app::table::{Request, Span};
use crate::brain::protocol::LineReader;

/// Lines that may wait their turn. Past this a script's writes block, and memory stays bounded.
const QUEUE_LENGTH: usize = 1024;
/// A piped line this soon after another came in the same script.
const SAME_SCRIPT: Duration = Duration::from_millis(25);

struct Line {
    command: Result<Command>,
    waits: bool,
}

pub struct Keyboard {
    lines: Receiver<Line>,
    queue: VecDeque<Line>,
    is_terminal: bool,
}

impl Keyboard {
    /// Unparks the calling thread for each line, and at the end of the input.
    pub fn listen() -> Self {
        let (sender, lines) = sync_channel(QUEUE_LENGTH);
        let (listener, is_terminal) = (thread::current(), std::io::stdin().is_terminal());
        thread::spawn(move || {
            let mut reader = LineReader(BufReader::new(std::io::stdin().lock()));
            loop {
                let (was_there, asked) =
                    (!reader.0.buffer().trim_ascii().is_empty(), Instant::now());
                let Some(line) = reader.next() else { break };
                let command = match line.is_cut {
                    true => Err(anyhow::anyhow!("the line is too long")),
                    false => Command::parse(&line.text),
                };
                let is_move =
                    matches!(command, Ok(Command::Act(Request::Stone(_) | Request::Choose(_))));
                let waits = !is_terminal && (is_move || was_there || asked.elapsed() < SAME_SCRIPT);
                if sender.send(Line { command, waits }).is_err() {
                    break;
                }
                listener.unpark();
            }
            drop(sender);
            listener.unpark();
        });
        Self { lines, queue: VecDeque::new(), is_terminal }
    }

    /// The next command that is due. The end of the input counts as `quit`.
    pub fn next(&mut self, is_thinking: bool) -> Option<Result<Command>> {
        while self.queue.len() < QUEUE_LENGTH {
            match self.lines.try_recv() {
                Ok(line) => self.queue.push_back(line),
                Err(TryRecvError::Disconnected) if self.queue.is_empty() => {
                    return (self.is_terminal || !is_thinking).then_some(Ok(Command::Quit));
                }
                Err(_) => break,
            }
        }
        let is_due = |line: &Line| !is_thinking || !line.waits;
        let index =
            if self.is_next(&Request::MoveNow) { 0 } else { self.queue.iter().position(is_due)? };
        self.queue.remove(index).map(|line| line.command)
    }

    /// Whether a script is waiting for Mizi's answer only to take it back.
    pub fn awaits_undo(&self) -> bool {
        self.is_next(&Request::Undo(Span::Turn))
    }

    fn is_next(&self, request: &Request) -> bool {
        let is_it =
            |line: &Line| matches!(&line.command, Ok(Command::Act(next)) if next == request);
        self.queue.front().is_some_and(is_it)
    }
}
