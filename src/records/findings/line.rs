//! A line of play and what is known of it, in the one form that commands, files and pages share.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::engine::search::{Attack, Defence, Source, Variation};
use crate::engine::tactics::Proof;
use crate::game::{Color, Point, format_moves, parse_moves};

/// Further on, a line that is no proof rests on a handful of visits.
const TAUGHT_MOVES: usize = 8;

/// A line of play and what is known of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "LineJson"))]
#[serde(into = "LineJson", try_from = "LineJson")]
#[non_exhaustive]
pub struct Line {
    /// Never empty.
    pub moves: Vec<Point>,
    /// What it is worth.
    pub worth: Worth,
    /// The visits that MCTS gave its first move.
    pub visits: u64,
}

/// For the side that makes a line's first move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Worth {
    /// A proof, and how it is forced.
    Proved(Proof, Option<Attack>),
    /// An estimate.
    Searched {
        /// The expected score from 0 to 1.
        win_rate: f32,
        /// The chance of a draw.
        draw_rate: f32,
    },
    /// Nothing is known.
    Unsearched,
}

impl From<&Variation> for Line {
    fn from(
        &Variation { ref line, win_rate, draw_rate, proof, attack, source, visits, .. }: &Variation,
    ) -> Self {
        let worth = match proof {
            Some(proof) => Worth::Proved(proof, attack),
            None if source == Source::Unsearched => Worth::Unsearched,
            None => Worth::Searched { win_rate, draw_rate },
        };
        Self { moves: line.clone(), worth, visits }
    }
}

impl From<&Defence> for Line {
    fn from(defence: &Defence) -> Self {
        defence.proved.as_ref().map_or(Self::unsearched(vec![defence.point]), Self::from)
    }
}

impl Line {
    pub(crate) fn unsearched(moves: Vec<Point>) -> Self {
        Self { moves, worth: Worth::Unsearched, visits: 0 }
    }

    /// Its first move.
    pub fn point(&self) -> Point {
        self.moves[0]
    }

    /// The proof, if it has one.
    pub fn proof(&self) -> Option<Proof> {
        if let Worth::Proved(proof, _) = self.worth { Some(proof) } else { None }
    }

    /// Whether it is proved to win.
    pub fn wins(&self) -> bool {
        self.proof().is_some_and(Proof::is_win)
    }

    /// Whether it is proved to lose.
    pub fn loses(&self) -> bool {
        self.proof().is_some_and(|proof| !proof.is_win())
    }

    /// From 0 to 1, unless it is unsearched.
    pub fn win_rate(&self) -> Option<f32> {
        match self.worth {
            Worth::Proved(proof, _) => Some(f32::from(proof.is_win())),
            Worth::Searched { win_rate, .. } => Some(win_rate),
            Worth::Unsearched => None,
        }
    }

    /// If `mover` starts the line.
    pub fn blacks_win_rate(&self, mover: Color) -> Option<f32> {
        self.win_rate().map(|rate| if mover == Color::Black { rate } else { 1.0 - rate })
    }

    /// As much of it as is worth showing.
    pub fn taught(&self) -> &[Point] {
        let length = if self.proof().is_some() { usize::MAX } else { TAUGHT_MOVES };
        &self.moves[..self.moves.len().min(length)]
    }

    /// Such as `win in 5 by fours`.
    pub fn proof_in_words(&self) -> Option<String> {
        let Worth::Proved(proof, attack) = self.worth else { return None };
        Some(attack.map_or(proof.to_string(), |attack| format!("{proof} {attack}")))
    }

    /// Such as `Black 62%`, or `White: win in 5`, which counts from the winner's move.
    pub fn standing(&self, mover: Color) -> String {
        match (self.proof(), self.blacks_win_rate(mover)) {
            (Some(Proof::Win(plies)), _) => format!("{mover}: win in {plies}"),
            (Some(Proof::Loss(..=1)), _) => format!("{} has won", !mover),
            (Some(Proof::Loss(plies)), _) => format!("{}: win in {}", !mover, plies - 1),
            // Certainty is kept for proofs.
            (None, Some(rate)) => format!("Black {:.0}%", (rate * 100.0).clamp(1.0, 99.0)),
            (None, None) => "not searched".to_owned(),
        }
    }

    /// The standing, and what it rests on.
    pub fn evidence(&self, mover: Color) -> String {
        let standing = self.standing(mover);
        match (self.worth, self.visits) {
            (Worth::Proved(_, Some(attack)), _) => format!("{standing} {attack}"),
            (Worth::Searched { .. }, visits @ 1..) => format!("{standing}, {visits} visits"),
            _ => standing,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LineJson {
    #[serde(rename = "move")]
    point: Point,
    /// `proved`, `searched` or `unsearched`.
    state: String,
    win_rate: Option<f64>,
    draw_rate: Option<f64>,
    visits: u64,
    #[cfg_attr(
        test,
        ts(type = r#"{ result: "win" | "loss", plies: number, by: string | null } | null"#)
    )]
    proof: Option<ProofJson>,
    line: String,
}

#[derive(Serialize, Deserialize)]
struct ProofJson {
    #[serde(flatten)]
    proof: Proof,
    by: Option<Attack>,
}

/// To four places, which is more than any search knows.
pub fn rounded(rate: f32) -> f64 {
    (f64::from(rate) * 1e4).round() / 1e4
}

impl From<Line> for LineJson {
    fn from(line: Line) -> Self {
        let (state, draw_rate, proof) = match line.worth {
            Worth::Proved(proof, by) => ("proved", Some(0.0), Some(ProofJson { proof, by })),
            Worth::Searched { draw_rate, .. } => ("searched", Some(rounded(draw_rate)), None),
            Worth::Unsearched => ("unsearched", None, None),
        };
        Self {
            point: line.point(),
            state: state.to_owned(),
            win_rate: line.win_rate().map(rounded),
            draw_rate,
            visits: line.visits,
            proof,
            line: format_moves(&line.moves, " "),
        }
    }
}

impl TryFrom<LineJson> for Line {
    type Error = anyhow::Error;

    fn try_from(json: LineJson) -> Result<Self> {
        let moves = parse_moves(&json.line)?;
        ensure!(moves.first() == Some(&json.point), "a line does not start with its move");
        let rate = |rate: f64| {
            (0.0..=1.0).contains(&rate).then_some(rate as f32).context("a rate is from 0 to 1")
        };
        let worth = match (json.proof, json.win_rate) {
            (Some(ProofJson { proof, by }), _) => Worth::Proved(proof, by),
            (None, Some(wins)) => Worth::Searched {
                win_rate: rate(wins)?,
                draw_rate: rate(json.draw_rate.unwrap_or(0.0))?,
            },
            (None, None) => Worth::Unsearched,
        };
        Ok(Self { moves, worth, visits: json.visits })
    }
}
