//! The thread that reads stdin.

use std::io::BufRead;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::brain::protocol::{Command, Dialect, LineReader, Parser};
use crate::engine::search::StopSignal;

/// Commands that may wait their turn. Past this the manager's writes block, and memory stays bounded.
const QUEUE_LENGTH: usize = 1024;
/// An `END` this soon after a request came in the same script, whose author wants the reply.
const SAME_SCRIPT: Duration = Duration::from_millis(25);

pub struct Request {
    pub command: Command,
    pub context: Context,
}

/// The circumstances of a command, some of which arrive after it.
pub struct Context {
    pub dialect: Dialect,
    pub received: Instant,
    /// Set once a later line says "move now" or `END`, or the input closes.
    pub hurry: StopSignal,
    ended: Arc<OnceLock<Instant>>,
}

impl Context {
    /// Whether the manager has since said `END` and wants to hear no more.
    pub fn is_abandoned(&self) -> bool {
        self.ended.get().is_some_and(|ended| ended.duration_since(self.received) > SAME_SCRIPT)
    }
}

/// Starts reading. The channel closes with the input.
pub fn listen() -> Receiver<Request> {
    let (queue, requests) = sync_channel(QUEUE_LENGTH);
    std::thread::spawn(move || {
        read(std::io::stdin().lock(), |request| queue.send(request).is_ok())
    });
    requests
}

/// Passes each request of `input` to `deliver`, for as long as that returns true.
pub fn read(input: impl BufRead, mut deliver: impl FnMut(Request) -> bool) {
    let (mut parser, mut hurry) = (Parser::default(), StopSignal::default());
    let ended = Arc::new(OnceLock::new());
    for line in LineReader(input) {
        log::debug!("received {}", line.text);
        let (received, mut commands) = (Instant::now(), Vec::new());
        parser.feed(&line, &mut |command| commands.push(command));
        for command in commands {
            if command == Command::End {
                ended.get_or_init(|| received);
            }
            if command == Command::End || command.is_move_now() {
                // This hurries every request so far, and none that comes later.
                std::mem::take(&mut hurry).stop();
            }
            let (hurry, ended) = (hurry.clone(), Arc::clone(&ended));
            let context = Context { dialect: parser.dialect(), received, hurry, ended };
            if !deliver(Request { command, context }) {
                return;
            }
        }
    }
    hurry.stop();
}
