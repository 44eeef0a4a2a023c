//! What Mizi has found at a node of a game tree. It is data, and is put into words only to be shown.

mod line;
mod ruling;
mod verdict;

use serde::{Deserialize, Serialize};

pub use self::line::{Line, Worth, rounded};
pub use self::ruling::Ruling;
pub use self::verdict::{Fault, Mark, Verdict};
use crate::game::{Action, Color, Point, format_moves};

/// A node has at most one of each kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", tag = "kind")]
pub enum Finding {
    /// A win or a loss for `side`. The lines after the first have the loser's other defences.
    Proof { side: Color, lines: Vec<Line> },
    /// The best moves of `side`, or if `is_partial` of those that were asked for.
    Analysis { side: Color, lines: Vec<Line>, nodes: u64, is_partial: bool, has_variations: bool },
    /// Of the move that leads to the node.
    Verdict(Verdict),
    /// Every legal move of `side`, of which the open ones are unsearched.
    Defences { side: Color, lines: Vec<Line> },
    /// Of the opening's decisions that follow the node's move.
    Rulings { rulings: Vec<Ruling> },
}

/// A line of a finding that is worth playing through.
pub struct Lesson<'a> {
    /// Whether it starts before the node's move.
    pub is_from_parent: bool,
    pub first: Color,
    pub moves: &'a [Point],
    pub words: String,
}

impl Finding {
    /// The surer kinds come first.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Proof { .. } => 0,
            Self::Analysis { .. } => 1,
            Self::Verdict(_) => 2,
            Self::Defences { .. } => 3,
            Self::Rulings { .. } => 4,
        }
    }

    /// Every point that it names.
    pub(super) fn points_mut(&mut self) -> Vec<&mut Point> {
        let lines: Vec<&mut Line> = match self {
            Self::Verdict(Verdict { played, best, .. }) => vec![played, best],
            Self::Proof { lines, .. }
            | Self::Analysis { lines, .. }
            | Self::Defences { lines, .. } => lines.iter_mut().collect(),
            Self::Rulings { rulings } => {
                let actions =
                    rulings.iter_mut().flat_map(|it| it.made.iter_mut().chain(&mut it.best));
                return actions
                    .filter_map(|it| {
                        if let Action::Offer(at) | Action::Pick(at) = it { Some(at) } else { None }
                    })
                    .collect();
            }
        };
        lines.into_iter().flat_map(|line| &mut line.moves).collect()
    }

    /// The line that says what the node's position is worth, and the side that starts it.
    pub fn standing(&self) -> Option<(&Line, Color)> {
        match self {
            Self::Proof { side, lines } | Self::Analysis { side, lines, is_partial: false, .. } => {
                Some((lines.first()?, *side))
            }
            Self::Verdict(verdict) => Some((&verdict.played, verdict.mover)),
            _ => None,
        }
    }

    pub fn words(&self) -> String {
        match self {
            Self::Proof { side, lines } => lines.first().map_or(String::new(), |line| {
                let proof = line.proof_in_words().unwrap_or_default();
                format!("{side} to move: {proof}: {}", format_moves(&line.moves, " "))
            }),
            Self::Analysis { side, lines, nodes, is_partial, .. } => {
                let among = if *is_partial { ", of the moves asked for" } else { "" };
                let rank = |(rank, line): (usize, &Line)| {
                    format!(
                        "\n{rank}. {}: {}",
                        format_moves(line.taught(), " "),
                        line.evidence(*side)
                    )
                };
                let ranks: String = (1..).zip(lines).map(rank).collect();
                format!("Mizi, after {nodes} nodes{among}:{ranks}")
            }
            Self::Verdict(verdict) => verdict.words(),
            Self::Rulings { rulings } => {
                rulings.iter().map(Ruling::words).collect::<Vec<_>>().join("\n")
            }
            Self::Defences { lines, .. } => defences_in_words(lines),
        }
    }

    pub fn lessons(&self) -> Vec<Lesson<'_>> {
        let from_here = |first: &Color, moves, words| Lesson {
            is_from_parent: false,
            first: *first,
            moves,
            words,
        };
        match self {
            Self::Proof { side, lines } => {
                lines.iter().map(|it| from_here(side, &it.moves[..], String::new())).collect()
            }
            Self::Analysis { side, lines, has_variations: true, .. } => {
                let weighed = lines.iter().filter(|it| it.worth != Worth::Unsearched);
                weighed.map(|it| from_here(side, it.taught(), it.evidence(*side))).collect()
            }
            Self::Defences { side, lines } => {
                let words = |line: &Line| line.proof_in_words().unwrap_or("open".to_owned());
                lines.iter().map(|it| from_here(side, &it.moves[..], words(it))).collect()
            }
            Self::Verdict(Verdict { mover, played, best, fault: Some(_) }) => {
                let point = played.point();
                let titles = [
                    (best, format!("Better than {point}")),
                    (played, format!("What follows {point}")),
                ];
                let lessons = titles.map(|(line, title)| Lesson {
                    is_from_parent: true,
                    first: *mover,
                    moves: line.taught(),
                    words: format!("{title}. {}", line.standing(*mover)),
                });
                lessons.into()
            }
            _ => Vec::new(),
        }
    }
}

pub fn defences_in_words(lines: &[Line]) -> String {
    let moves_that = |test: fn(&Line) -> bool| -> Vec<Point> {
        lines.iter().filter(|it| test(it)).map(Line::point).collect()
    };
    let mut text = format!("{} of {} moves lose.", moves_that(Line::loses).len(), lines.len());
    let kinds =
        [("Winning", moves_that(Line::wins)), ("Open", moves_that(|it| it.proof().is_none()))];
    for (title, points) in kinds.into_iter().filter(|(_, points)| !points.is_empty()) {
        text += &format!("\n{title}, the likeliest first: {}", format_moves(&points, " "));
    }
    text
}
