//! A game in progress, with every move checked.

use std::fmt;

use super::{Bitboard, Board, Color, Direction, Point, Rule, Size, Threat};

/// How a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Outcome {
    /// This colour made five.
    #[display("{_0} wins with five in a row")]
    Five(Color),
    /// Black played a forbidden point, so White wins.
    #[display("White wins: Black played a forbidden point")]
    Foul,
    /// The board is full.
    #[display("Draw: the board is full")]
    Draw,
}

impl Outcome {
    /// Who won, if anyone did.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Five(color) => Some(color),
            Self::Foul => Some(Color::White),
            Self::Draw => None,
        }
    }
}

/// Why a stone cannot be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The point is not on this board.
    #[error("{0} is off the board")]
    OffBoard(Point),
    /// The point holds a stone, or is blocked.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// The game has ended.
    #[error("{0} comes after the end of the game")]
    GameOver(Point),
}

/// Stones to start from, in any numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Setup {
    /// Black's stones.
    pub black: Vec<Point>,
    /// White's stones.
    pub white: Vec<Point>,
    /// Points that neither side can use, as in Piskvork's continuous game.
    pub blocked: Vec<Point>,
    /// Who moves next.
    pub side: Color,
}

impl Setup {
    /// If no `side` is named, White is to move when Black has more stones.
    pub fn of(black: Vec<Point>, white: Vec<Point>, side: Option<Color>) -> Self {
        let side = side.unwrap_or(Color::after(usize::from(black.len() > white.len())));
        Self { black, white, blocked: Vec::new(), side }
    }
}

/// A board, its rule, the side to move and the moves that led here.
#[derive(Clone)]
pub struct Position {
    board: Board,
    moves: Vec<Point>,
    /// A five or a foul made by the latest move.
    decision: Option<Outcome>,
}

impl Position {
    /// An empty board with Black to move.
    pub fn new(rule: Rule, size: Size) -> Self {
        Self { board: Board::new(rule, size, Bitboard::EMPTY), moves: Vec::new(), decision: None }
    }

    /// The position after `moves`, Black first.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Result<Self, IllegalMove> {
        let mut position = Self::new(rule, size);
        moves.iter().try_for_each(|&point| position.play(point))?;
        Ok(position)
    }

    /// A position with the stones of `setup`. A five or a foul among them does not end the game.
    pub fn from_setup(rule: Rule, size: Size, setup: &Setup) -> Result<Self, IllegalMove> {
        let mut empty = size.points().collect();
        for &point in setup.black.iter().chain(&setup.white).chain(&setup.blocked) {
            check_placement(size, &empty, point)?;
            empty.remove(point);
        }
        let mut board = Board::new(rule, size, setup.blocked.iter().copied().collect());
        for (color, stones) in [(Color::Black, &setup.black), (Color::White, &setup.white)] {
            for &point in stones {
                give_move_to(&mut board, color);
                board.make(point);
            }
        }
        give_move_to(&mut board, setup.side);
        Ok(Self { board, moves: Vec::new(), decision: None })
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.board.rule()
    }

    /// The board's dimensions.
    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// Who moves next.
    pub fn side_to_move(&self) -> Color {
        self.board.side()
    }

    /// The moves played, not counting the stones of a [`Setup`].
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// The colour of the stone on `point`, if there is one.
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.board.stones(color).contains(point))
    }

    /// Whether the side to move would lose by a foul on `point`.
    pub fn is_forbidden(&self, point: Point) -> bool {
        self.board.is_forbidden(point, self.side_to_move())
    }

    /// What Black would commit on `point`, whoever is to move: `3-3`, `4-4` or `6+`.
    pub fn foul_at(&self, point: Point) -> Option<&'static str> {
        let is_open = self.board.empty_points().contains(point) && self.outcome().is_none();
        is_open.then(|| self.board.foul_at(point))?
    }

    /// The points that the side to move can play without a foul, row by row. There are none once
    /// the game has ended.
    pub fn legal_moves(&self) -> Vec<Point> {
        self.board.legal_moves().iter().filter(|_| self.outcome().is_none()).collect()
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.decision.or(self.board.is_full().then_some(Outcome::Draw))
    }

    /// The stones that made five, from one end to the other, or none if no move has.
    pub fn winning_line(&self) -> Vec<Point> {
        let (Some(Outcome::Five(color)), Some(&last)) = (self.decision, self.moves.last()) else {
            return Vec::new();
        };
        let line = |direction: Direction| {
            let (dx, dy) = direction.vector();
            let at = |steps: i32| {
                let [x, y] = [(last.x(), dx), (last.y(), dy)]
                    .map(|(from, by)| from as i64 + i64::from(steps * by));
                self.size().point(x, y)
            };
            let stone = |steps| at(steps).and_then(|point| self.stone_at(point));
            let reach =
                |sign: i32| (1..).take_while(|&it| stone(sign * it) == Some(color)).count() as i32;
            let (start, end) = (-reach(-1), reach(1));
            let is_enclosed = [start - 1, end + 1].map(stone) == [Some(!color); 2];
            let wins = self.rule().wins(color, start.abs_diff(end) + 1, is_enclosed);
            wins.then(|| (start..=end).filter_map(at).collect())
        };
        Direction::ALL.into_iter().find_map(line).unwrap_or_default()
    }

    /// Plays `point` for the side to move. A forbidden point can be played, and loses.
    pub fn play(&mut self, point: Point) -> Result<(), IllegalMove> {
        self.play_as(self.side_to_move(), point)
    }

    pub(super) fn play_as(&mut self, side: Color, point: Point) -> Result<(), IllegalMove> {
        check_placement(self.size(), self.board.empty_points(), point)?;
        if self.decision.is_some() {
            return Err(IllegalMove::GameOver(point));
        }
        self.give_move_to(side);
        if self.board.threat(point, side) == Threat::Five {
            self.decision = Some(Outcome::Five(side));
        } else if self.is_forbidden(point) {
            self.decision = Some(Outcome::Foul);
        }
        self.board.make(point);
        self.moves.push(point);
        Ok(())
    }

    /// Takes back the latest move and returns it.
    pub fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        self.give_move_to(!self.stone_at(point)?);
        self.board.unmake();
        self.decision = None;
        Some(point)
    }

    /// Lets `color` move next, as if the other side had passed.
    pub(crate) fn give_move_to(&mut self, color: Color) {
        give_move_to(&mut self.board, color);
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stones = |color| self.board.stones(color).iter().collect::<Vec<_>>();
        f.debug_struct("Position")
            .field("rule", &self.rule())
            .field("size", &self.size())
            .field("black", &stones(Color::Black))
            .field("white", &stones(Color::White))
            .field("side", &self.side_to_move())
            .finish()
    }
}

fn check_placement(size: Size, empty: &Bitboard, point: Point) -> Result<(), IllegalMove> {
    if !size.contains(point) {
        Err(IllegalMove::OffBoard(point))
    } else if !empty.contains(point) {
        Err(IllegalMove::Occupied(point))
    } else {
        Ok(())
    }
}

fn give_move_to(board: &mut Board, color: Color) {
    if board.side() != color {
        board.pass();
    }
}
