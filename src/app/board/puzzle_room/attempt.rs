//! One person's way through one puzzle.

use anyhow::Result;

use crate::app::board::messages::PuzzleStage;
use crate::app::board::scene::standing;
use crate::app::message::{Message, say};
use crate::app::puzzles::{Aim, Tried};
use crate::game::{Action, Color, Point, Position};
use crate::records::{Entry, MainLine};

/// A try that is rated this high is not called wrong, only unproved.
const LOOKS_WON: f32 = 0.8;

pub struct Attempt {
    pub start: MainLine,
    pub aim: Aim,
    /// The best play from the start, as far as it is known.
    pub key_line: Vec<Point>,
    pub moves: Vec<Point>,
    /// How many of those are before the person's latest.
    pub before_try: usize,
    pub stage: PuzzleStage,
    pub status: Message,
    pub hint: Option<Point>,
    pub is_helped: bool,
}

impl Attempt {
    fn first_mover(&self) -> Color {
        self.start.position(usize::MAX).map_or(Color::Black, |it| it.side_to_move())
    }

    pub fn line(&self) -> MainLine {
        let (mut line, mut side) = (self.start.clone(), !self.first_mover());
        for &point in &self.moves {
            side = !side;
            line.entries.push(Entry::Act(Action::Stone(side, point), 0));
        }
        line
    }

    pub fn position(&self) -> Result<Position> {
        self.line().position(usize::MAX)
    }

    /// The rest of the best play, if the moves so far have kept to it.
    pub fn known(&self) -> Option<&[Point]> {
        self.key_line.strip_prefix(&self.moves[..]).filter(|rest| !rest.is_empty())
    }

    /// Back to before the person's latest move.
    pub fn take_back(&mut self) {
        // A defender's moves are the even ones.
        let first = usize::from(self.aim == Aim::Resist).min(self.moves.len());
        let before = self.moves.len().saturating_sub(first + 1) / 2 * 2 + first;
        let is_hinting = self.stage == PuzzleStage::Thinking && self.before_try == self.moves.len();
        self.moves.truncate(if is_hinting { usize::MAX } else { before });
        (self.stage, self.hint, self.status) = (PuzzleStage::Trying, None, say!("puzzle-again"));
    }

    /// The person's `point` keeps the win, and Mizi defends by `reply`.
    pub fn go_on(&mut self, point: Point, reply: Point) {
        self.moves.truncate(self.before_try);
        self.moves.extend([point, reply]);
        (self.stage, self.status) = match self.position().is_ok_and(|it| it.outcome().is_some()) {
            true => (PuzzleStage::Solved, say!("puzzle-solved")),
            false => (PuzzleStage::Trying, say!("puzzle-right", point = point, reply = reply)),
        };
    }

    /// Mizi's own move, against a person who defends.
    pub fn attack(&mut self, point: Point) {
        self.moves.push(point);
        (self.stage, self.status) = match self.position().is_ok_and(|it| it.outcome().is_some()) {
            true => (PuzzleStage::Wrong, say!("puzzle-defeated")),
            false => (PuzzleStage::Trying, say!("puzzle-defend", point = point)),
        };
    }

    pub fn take(&mut self, Tried { line, is_right }: Tried) {
        let (point, reply) = (line.point(), line.moves.get(1).copied());
        let mover = if self.before_try.is_multiple_of(2) {
            self.first_mover()
        } else {
            !self.first_mover()
        };
        let standing = standing(&line, mover);
        if is_right {
            self.key_line = [&self.moves[..self.before_try], &line.moves].concat();
        }
        match (self.aim, reply) {
            (Aim::Resist, _) if self.moves.is_empty() => self.attack(point),
            _ if self.before_try == self.moves.len() => {
                (self.stage, self.hint, self.status) =
                    (PuzzleStage::Trying, Some(point), say!("hint-play", point = point));
            }
            (Aim::Resist, Some(reply)) => self.attack(reply),
            (Aim::Win, Some(reply)) if is_right => self.go_on(point, reply),
            _ if is_right => {
                (self.stage, self.status) = (
                    PuzzleStage::Solved,
                    say!("puzzle-better", point = point, standing = standing),
                );
            }
            _ => {
                let is_unsure =
                    self.aim == Aim::Win && line.win_rate().is_some_and(|it| it >= LOOKS_WON);
                self.moves.extend(reply);
                self.stage = PuzzleStage::Wrong;
                self.status = match (reply, line.loses()) {
                    (Some(reply), true) => {
                        say!("puzzle-loses", point = point, reply = reply, standing = standing)
                    }
                    (Some(reply), false) if !is_unsure => {
                        say!("puzzle-wrong", point = point, reply = reply, standing = standing)
                    }
                    _ => say!("puzzle-unproved", point = point, standing = standing),
                };
            }
        }
    }
}
