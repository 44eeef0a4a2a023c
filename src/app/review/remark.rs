//! What a review says of one move.

use serde_json::{Value, json};

use super::wording::{self, standing};
use crate::engine::search::Variation;
use crate::engine::tactics::Proof;
use crate::game::{Color, Point, Position};

/// The falls in win rate that make a mistake and a blunder.
pub(super) const MISTAKE: f32 = 0.15;
const BLUNDER: f32 = 0.3;
/// With no proof either way, a move that keeps this win rate is taken to have kept the win.
const STILL_WINNING: f32 = 0.99;
/// Further on, a line that is no proof rests on a handful of visits.
const TAUGHT_MOVES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Mark {
    Mistake,
    Blunder,
    #[display("missed win")]
    MissedWin,
}

/// Two lines from one position, both for the side to move.
#[derive(Clone)]
pub struct Judgement {
    /// The move of the game, and the best play after it.
    pub played: Variation,
    pub best: Variation,
}

impl Judgement {
    pub fn mark(&self) -> Option<Mark> {
        let Self { played, best } = self;
        let fall = best.win_rate - played.win_rate;
        // A five left on the board is worth pointing out even if the game stays won.
        let missed_five = best.proof == Some(Proof::Win(1)) && played.proof != best.proof;
        let loses = played.proof.is_some_and(|proof| !proof.is_win());
        if played.best_move() == best.best_move() {
            None
        } else if loses && fall >= MISTAKE && !missed_five {
            Some(Mark::Blunder)
        } else if missed_five
            || (best.proof.is_some_and(Proof::is_win) && played.win_rate < STILL_WINNING)
        {
            Some(Mark::MissedWin)
        } else if fall >= BLUNDER {
            Some(Mark::Blunder)
        } else {
            (fall >= MISTAKE).then_some(Mark::Mistake)
        }
    }
}

/// As much of a line as is worth showing.
pub fn taught(variation: &Variation) -> &[Point] {
    let length = if variation.proof.is_some() { usize::MAX } else { TAUGHT_MOVES };
    &variation.line[..variation.line.len().min(length)]
}

#[derive(Clone)]
pub struct Remark {
    /// From 1, among the moves and passes of the main line.
    pub number: usize,
    pub before: Position,
    pub point: Point,
    /// `None` for a move of the opening.
    pub judgement: Option<Judgement>,
}

impl Remark {
    pub fn color(&self) -> Color {
        self.before.side_to_move()
    }

    /// The mark and the judgement behind it, if the move was bad.
    pub fn fault(&self) -> Option<(Mark, &Judgement)> {
        self.judgement.as_ref().and_then(|judgement| Some((judgement.mark()?, judgement)))
    }

    pub fn blacks_win_rate(&self) -> Option<f32> {
        self.judgement.as_ref().map(|it| wording::blacks_win_rate(&it.played, self.color()))
    }

    /// How the game stands after the move.
    pub fn standing(&self) -> String {
        self.judgement.as_ref().map_or("not judged".into(), |it| standing(&it.played, self.color()))
    }

    /// The mark and the better move, or nothing.
    pub fn advice(&self) -> String {
        let advice = |(mark, Judgement { best, .. }): (Mark, &Judgement)| {
            format!("{mark}: {} was better ({})", best.best_move(), standing(best, self.color()))
        };
        self.fault().map(advice).unwrap_or_default()
    }

    pub fn to_json(&self) -> Value {
        let mut lines: Vec<&Variation> =
            self.judgement.iter().flat_map(|it| [&it.best, &it.played]).collect();
        lines.dedup_by_key(|line| line.best_move());
        json!({
            "number": self.number,
            "color": self.color(),
            "move": self.point,
            "black_win_rate": self.blacks_win_rate().map(wording::rounded),
            "mark": self.fault().map(|(mark, _)| mark.to_string()),
            "lines": lines.into_iter().map(wording::line_json).collect::<Value>(),
        })
    }
}
