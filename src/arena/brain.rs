//! The manager's side of the protocol, for one brain in one game.

use std::collections::VecDeque;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::Event;
use super::event::Player;
use super::game::Ending;
use super::process::{FLOOD_BYTES, Output, Process};
use crate::game::Point;
use crate::protocol::Xy;
use crate::search::StopSignal;

const LINES_ON_RECORD: usize = 20;
const MAX_KEPT_CHARS: usize = 300;
/// How often a waiting referee checks the brain's memory and whether the run is being stopped.
const POLL: Duration = Duration::from_millis(100);
/// What managers send as `time_left` when there is no match clock.
const NO_CLOCK_MS: u128 = i32::MAX as u128;

/// Why a game cannot go on.
pub enum Fault {
    /// The brain loses, and this completes "Black ...".
    Forfeit(Ending, String),
    /// The run is being stopped, through no fault of the brain's.
    Interrupted,
}

pub struct Answer {
    /// One move; or in Swap2 any number, where none means `SWAP`.
    pub moves: Vec<Xy>,
    pub time: Duration,
    pub message: String,
}

pub struct Brain<'a> {
    process: Process,
    player: &'a Player,
    event: &'a Event,
    interrupt: &'a StopSignal,
    /// The match clock. It stops at zero, and what is owed beyond that eats into the tolerance.
    used: Duration,
    granted: Option<Duration>,
    has_moved: bool,
    pub about: String,
    pub last_lines: VecDeque<String>,
}

impl<'a> Brain<'a> {
    pub fn new(
        process: Process,
        player: &'a Player,
        event: &'a Event,
        interrupt: &'a StopSignal,
    ) -> Self {
        let (used, granted, last_lines) = (Duration::ZERO, player.match_time, VecDeque::new());
        Self {
            process,
            player,
            event,
            interrupt,
            used,
            granted,
            has_moved: false,
            about: String::new(),
            last_lines,
        }
    }

    /// Sends `START`, awaits `OK`, and sends the settings. Many brains never answer `ABOUT`, so
    /// that is asked but not awaited.
    pub fn start(&mut self, round: usize) -> Result<(), Fault> {
        let (event, player) = (self.event, self.player);
        let (width, height) = (event.size.width(), event.size.height());
        self.send(vec![if width == height {
            format!("START {width}")
        } else {
            format!("RECTSTART {width},{height}")
        }]);
        let deadline = Instant::now() + event.start_time;
        loop {
            let late = || format!("did not answer START within {:?}", event.start_time);
            let (text, _) = self.receive(deadline, late)?;
            match keyword(&text).0.as_str() {
                "OK" => break,
                "ERROR" | "UNKNOWN" => {
                    return Err(Fault::Forfeit(
                        Ending::Refused,
                        format!("refused to start: {}", kept(&text)),
                    ));
                }
                _ => {}
            }
        }

        let mut settings = vec![
            format!("timeout_turn {}", player.turn_time.as_millis()),
            format!("timeout_match {}", player.match_time.unwrap_or_default().as_millis()),
            format!("max_memory {}", player.memory),
            "game_type 2".to_owned(),
            format!("rule {}", event.rule.rule.code()),
        ];
        settings.extend(
            (!player.increment.is_zero())
                .then(|| format!("time_increment {}", player.increment.as_millis())),
        );
        settings.extend(player.nodes.map(|nodes| format!("max_node {nodes}")));
        if player.command.is_none() {
            // A seed for each round keeps our own brain from repeating a game.
            settings.push(format!("seed {round}"));
        }
        // The protocol has no word for this rule, and tells brains to ignore keys that they lack.
        settings
            .extend(event.rule.opening.starts_outside().then(|| "opening outer-open".to_owned()));
        settings.extend(player.options.iter().map(|(key, value)| format!("{key} {value}")));
        let info = settings.iter().map(|setting| format!("INFO {setting}"));
        self.send(std::iter::once("ABOUT".to_owned()).chain(info).collect());
        Ok(())
    }

    /// Asks for the move that follows `moves`, which did not start from a plain empty board if `has_opening`.
    pub fn ask(&mut self, moves: &[Point], has_opening: bool) -> Result<Answer, Fault> {
        let request =
            move_request(moves, !std::mem::replace(&mut self.has_moved, true) && has_opening);
        self.exchange(request, |line| Some(vec![parse_move(line)?]))
    }

    pub fn ask_swap2(&mut self, moves: &[Point]) -> Result<Answer, Fault> {
        let stones = moves.iter().map(|point| format!("{},{}", point.x(), point.y()));
        let request =
            ["SWAP2BOARD".to_owned()].into_iter().chain(stones).chain(["DONE".to_owned()]);
        self.exchange(request.collect(), parse_swap2)
    }

    /// Sends `question`, and runs the clock until a line comes that `parse` takes.
    fn exchange(
        &mut self,
        question: Vec<String>,
        parse: fn(&str) -> Option<Vec<Xy>>,
    ) -> Result<Answer, Fault> {
        // What was said out of turn is no answer to this request.
        while let Ok(output) = self.process.output.try_recv() {
            self.note(output)?;
        }
        let left_ms = self
            .granted
            .map_or(NO_CLOCK_MS, |granted| granted.saturating_sub(self.used).as_millis());
        let mut request = vec![format!("INFO time_left {}", left_ms.min(NO_CLOCK_MS))];
        request.extend(question);

        let tolerance = self.event.tolerance;
        let by_match = self.granted.map(|granted| (granted + tolerance).saturating_sub(self.used));
        let allowed = by_match.unwrap_or(Duration::MAX).min(self.player.turn_time + tolerance);
        let (asked, mut message) = (Instant::now(), String::new());
        self.send(request);
        loop {
            let late = || {
                format!(
                    "lost on time: no move within {} ms, tolerance included",
                    allowed.as_millis()
                )
            };
            let (text, at) = self.receive(asked + allowed, late)?;
            match (keyword(&text), parse(&text)) {
                (_, Some(moves)) => {
                    let time = at.saturating_duration_since(asked);
                    self.used += time;
                    self.granted = self.granted.map(|granted| granted + self.player.increment);
                    self.check_memory()?;
                    return Ok(Answer { moves, time, message });
                }
                ((word, rest), _) if word == "MESSAGE" => message = kept(rest),
                // A bare UNKNOWN may be the late answer to ABOUT.
                ((word, rest), _)
                    if word == "UNKNOWN" && rest.to_ascii_uppercase().contains("SWAP2") =>
                {
                    return Err(Fault::Forfeit(Ending::Refused, "does not play Swap2".to_owned()));
                }
                ((word, rest), _) if word == "SUGGEST" => {
                    self.send(vec![format!("PLAY {}", kept(rest))])
                }
                _ => {}
            }
        }
    }

    pub fn say_end(&mut self) {
        self.send(vec!["END".to_owned()]);
    }

    pub fn let_go(&mut self) {
        self.process.let_go();
    }

    fn send(&mut self, lines: Vec<String>) {
        lines.iter().for_each(|line| self.remember('>', line));
        let end = if cfg!(windows) { "\r\n" } else { "\n" };
        self.process.write(lines.join(end) + end);
    }

    /// The next line on stdout, and when it came.
    fn receive(
        &mut self,
        deadline: Instant,
        late: impl Fn() -> String,
    ) -> Result<(String, Instant), Fault> {
        loop {
            if self.interrupt.is_stopped() {
                return Err(Fault::Interrupted);
            }
            let wait = deadline.saturating_duration_since(Instant::now());
            let output = match self.process.output.recv_timeout(wait.min(POLL)) {
                Ok(output) => output,
                Err(RecvTimeoutError::Timeout) if wait.is_zero() => {
                    return Err(Fault::Forfeit(Ending::Time, late()));
                }
                // A child of the brain may hold its output open after it has died.
                Err(RecvTimeoutError::Timeout)
                    if self.process.exit_status(Duration::ZERO).is_none() =>
                {
                    self.check_memory()?;
                    continue;
                }
                Err(_) => self.process.output.recv_timeout(POLL).unwrap_or(Output::Closed),
            };
            match self.note(output)? {
                Some((_, at)) if at > deadline => return Err(Fault::Forfeit(Ending::Time, late())),
                Some(line) => return Ok(line),
                None => {}
            }
        }
    }

    /// Puts `output` on record, and passes it on if it is a line of the protocol.
    fn note(&mut self, output: Output) -> Result<Option<(String, Instant)>, Fault> {
        match output {
            Output::Line { text, at } => {
                self.remember('<', &text);
                if text.starts_with("name=") {
                    self.about = kept(&text);
                }
                return Ok(Some((text, at)));
            }
            Output::Stderr(text) => self.remember('!', &text),
            Output::Flood => {
                let reason = format!("printed over {} MB for one move", FLOOD_BYTES >> 20);
                return Err(Fault::Forfeit(Ending::Flood, reason));
            }
            Output::Closed => {
                let status =
                    self.process.exit_status(POLL).unwrap_or("its output is closed".to_owned());
                // Its dying words come by another pipe, and may be a moment behind.
                for _ in 0..LINES_ON_RECORD {
                    let Ok(Output::Stderr(text)) = self.process.output.recv_timeout(POLL) else {
                        break;
                    };
                    self.remember('!', &text);
                }
                return Err(Fault::Forfeit(Ending::Crash, format!("crashed ({status})")));
            }
        }
        Ok(None)
    }

    fn check_memory(&mut self) -> Result<(), Fault> {
        let limit = self.player.memory;
        match (limit > 0).then(|| self.process.memory()) {
            Some(used) if used > limit => {
                let reason =
                    format!("used {} MiB of memory, with {} MiB allowed", used >> 20, limit >> 20);
                Err(Fault::Forfeit(Ending::Memory, reason))
            }
            _ => Ok(()),
        }
    }

    fn remember(&mut self, direction: char, line: &str) {
        if self.last_lines.len() == LINES_ON_RECORD {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(format!("{direction} {}", kept(line)));
    }
}

/// In `BOARD`, 1 is the receiver's stone and 2 the opponent's, whatever their colours.
fn move_request(moves: &[Point], needs_board: bool) -> Vec<String> {
    match moves.last() {
        None => vec!["BEGIN".to_owned()],
        Some(last) if !needs_board => vec![format!("TURN {},{}", last.x(), last.y())],
        Some(_) => {
            let stone = |(ply, p): (usize, &Point)| {
                format!("{},{},{}", p.x(), p.y(), 1 + (moves.len() - ply) % 2)
            };
            let stones = moves.iter().enumerate().map(stone);
            ["BOARD".to_owned()].into_iter().chain(stones).chain(["DONE".to_owned()]).collect()
        }
    }
}

fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest)
}

/// Piskvork tolerates text after a move, so some brains print it.
fn parse_move(line: &str) -> Option<Xy> {
    Xy::parse(line).or_else(|| Xy::parse(line.split_whitespace().next()?))
}

fn parse_swap2(line: &str) -> Option<Vec<Xy>> {
    if line.eq_ignore_ascii_case("SWAP") {
        return Some(Vec::new());
    }
    line.split_whitespace()
        .map(Xy::parse)
        .collect::<Option<Vec<_>>>()
        .filter(|moves| !moves.is_empty())
}

/// As much of a line as is worth storing, with nothing that a terminal would act on.
fn kept(line: &str) -> String {
    line.chars().take(MAX_KEPT_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
