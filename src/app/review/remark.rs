//! One move of a game under review.

use serde_json::{Value, json};

use crate::game::{Color, Point, Position};
use crate::records::findings::{Verdict, rounded};

#[derive(Clone)]
pub struct Remark {
    /// From 1, among the moves and passes of the main line.
    pub number: usize,
    pub before: Position,
    pub point: Point,
    /// `None` for a move of the opening.
    pub verdict: Option<Verdict>,
}

impl Remark {
    pub fn color(&self) -> Color {
        self.before.side_to_move()
    }

    /// The verdict, if the move was bad.
    pub fn fault(&self) -> Option<&Verdict> {
        self.verdict.as_ref().filter(|it| it.fault.is_some())
    }

    pub fn blacks_win_rate(&self) -> Option<f32> {
        self.verdict.as_ref()?.played.blacks_win_rate(self.color())
    }

    /// How the game stands after the move.
    pub fn standing(&self) -> String {
        self.verdict.as_ref().map_or("not judged".into(), |it| it.played.standing(self.color()))
    }

    pub fn advice(&self) -> String {
        self.verdict.as_ref().map(Verdict::advice).unwrap_or_default()
    }

    pub fn to_json(&self) -> Value {
        let mut lines: Vec<_> = self.verdict.iter().flat_map(|it| [&it.best, &it.played]).collect();
        lines.dedup_by_key(|line| line.point());
        let fault = self.verdict.as_ref().and_then(|it| it.fault);
        json!({
            "number": self.number,
            "color": self.color(),
            "move": self.point,
            "black_win_rate": self.blacks_win_rate().map(rounded),
            "mark": fault.map(|it| it.mark().to_string()),
            "reason": fault,
            "lines": lines,
        })
    }
}
