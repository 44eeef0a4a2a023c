//! One process of the brain under trial, and a manager that is as strict as a real one.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::arena::Launcher;
use crate::arena::brain::{league_settings, move_request, parse_move};
use crate::arena::chatter::{kept, keyword};
use crate::arena::host::{Output, Process};
use crate::arena::transcript::Transcript;
use crate::brain::protocol::Xy;
use crate::engine::search::StopSignal;
use crate::game::{Clock, Point, Position, Rule, Size};

/// Gomocup's.
pub const TOLERANCE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);

/// What the brain did wrong.
pub struct Failure(pub String);
pub type Trial<T = ()> = Result<T, Failure>;

pub fn require(holds: bool, fault: impl FnOnce() -> String) -> Trial {
    if holds { Ok(()) } else { Err(Failure(fault())) }
}

#[derive(Clone, Copy)]
pub struct League {
    pub rule: Rule,
    pub size: Size,
}

#[derive(Clone, Copy)]
pub struct Terms {
    pub turn: Duration,
    pub game: Duration,
    pub memory: u64,
}

pub struct Session<'a> {
    pub process: Process,
    pub launcher: &'a Launcher,
    pub league: League,
    pub terms: Terms,
    /// It is set when the settings are sent.
    pub clock: Clock,
    /// As Piskvork, which reads stderr too and takes any unknown line for a bad move. Otherwise as
    /// the judge, which skips all but a move, and suspends the brain while it waits.
    pub is_piskvork: bool,
    stop: &'a StopSignal,
    transcript: Transcript<'a>,
}

impl<'a> Session<'a> {
    pub fn launch(launcher: &'a Launcher, league: League, stop: &'a StopSignal) -> Result<Self> {
        let terms = Terms {
            turn: Duration::from_millis(500),
            game: Duration::from_secs(180),
            memory: 350 << 20,
        };
        let (process, transcript) = (Process::launch(launcher)?, Transcript::new("", None));
        Ok(Self {
            process,
            launcher,
            league,
            terms,
            clock: Clock::new(terms.game),
            is_piskvork: false,
            stop,
            transcript,
        })
    }

    pub fn last_lines(self) -> Vec<String> {
        self.transcript.last_lines.into()
    }

    /// Both of Gomocup's managers end their lines with CRLF.
    pub fn send(&mut self, lines: impl IntoIterator<Item: AsRef<str>>) {
        let mut text = String::new();
        for line in lines {
            self.transcript.add('>', line.as_ref());
            text.extend([line.as_ref(), "\r\n"]);
        }
        self.process.write(text);
    }

    pub fn send_settings(&mut self, game_type: u8) {
        let Terms { turn, game, memory } = self.terms;
        self.clock = Clock::new(game);
        let settings = league_settings([turn, game], memory, game_type, self.league.rule);
        self.send(self.launcher.info_lines(settings));
    }

    /// The first line within `patience` that `parse` takes. `wanted` names it in a failure.
    pub fn expect<T>(
        &mut self,
        wanted: &str,
        patience: Duration,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Trial<T> {
        let deadline = Instant::now() + patience;
        loop {
            require(Instant::now() < deadline && !self.stop.is_stopped(), || {
                format!("it gave no {wanted} within {} ms", patience.as_millis())
            })?;
            let (text, stream) = match self.process.output.recv_timeout(POLL) {
                Ok(Output::Line { text, .. }) => (text, '<'),
                Ok(Output::Stderr(text)) => (text, '!'),
                Ok(Output::Flood) => return Err(Failure("it flooded its output".into())),
                Ok(Output::Closed) => {
                    let status = self
                        .process
                        .exit_status(TOLERANCE)
                        .unwrap_or("its output is closed".into());
                    return Err(Failure(format!(
                        "it ended ({status}) instead of giving its {wanted}"
                    )));
                }
                Err(_) => continue,
            };
            self.transcript.add(stream, &text);
            if let Some(answer) = parse(&text).filter(|_| self.is_piskvork || stream == '<') {
                return Ok(answer);
            }
            let is_skipped =
                text.trim().is_empty() || ["MESSAGE", "DEBUG"].contains(&keyword(&text).0.as_str());
            require(is_skipped || !self.is_piskvork, || {
                let place = if stream == '!' { " on stderr" } else { "" };
                format!(
                    "it printed \"{}\"{place}, which Piskvork takes for its {wanted}",
                    kept(&text)
                )
            })?;
        }
    }

    pub fn expect_ok(&mut self, patience: Duration) -> Trial {
        self.expect("OK", patience, |line| line.eq_ignore_ascii_case("OK").then_some(()))
    }

    /// Asks for a move in `position`, with all its stones or only the last, and plays it.
    pub fn ask(&mut self, position: &mut Position, sends_board: bool) -> Trial<Point> {
        let (left, allowed) = (self.clock.left, self.clock.allows(self.terms.turn, TOLERANCE));
        let request = match position.moves() {
            // The judge never sends `BEGIN`.
            [] if sends_board => vec!["BOARD".to_owned(), "DONE".to_owned()],
            moves => move_request(moves, sends_board),
        };
        self.process.set_suspended(false);
        let asked = Instant::now();
        self.send([format!("INFO time_left {}", left.as_millis())].into_iter().chain(request));
        let parse = if self.is_piskvork { parse_move } else { Xy::parse };
        let xy @ Xy(x, y) = self.expect("move", allowed, parse)?;
        self.clock.charge(asked.elapsed());

        let (memory, limit) = (self.process.memory(), self.terms.memory);
        require(memory <= limit, || {
            format!("it used {} MiB, with {} MiB allowed", memory >> 20, limit >> 20)
        })?;
        self.process.set_suspended(true);
        let point = xy
            .on(position.size())
            .ok_or_else(|| Failure(format!("it played {x},{y}, which is off the board")))?;
        position
            .play(point)
            .map_err(|_| Failure(format!("it played {x},{y}, which is occupied")))?;
        Ok(point)
    }
}
