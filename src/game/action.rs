//! What a player can do in a game, and its text form.

use std::fmt;

use super::{Color, NotationError, Point, parse_moves};

/// One thing that a player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Places a stone of this colour.
    Stone(Color, Point),
    /// This colour gives up its move.
    Pass(Color),
    /// Takes this colour, which is a swap if the player held the other.
    Take(Color),
    /// Takes no colour, and goes on to add two stones, as Swap2 allows.
    Decline,
    /// Keeps Black for good, and goes on to offer moves, as Taraguchi allows.
    Propose,
    /// Says how many moves are to be offered.
    Declare(u8),
    /// Offers a move for the opponent to pick.
    Offer(Point),
    /// Keeps one of the offered moves.
    Pick(Point),
    /// This colour gives up.
    Resign(Color),
    /// The players agree on a draw.
    Draw,
    /// This colour loses on time.
    Timeout(Color),
}

impl Action {
    /// The point on which it puts a stone.
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Stone(_, point) | Self::Pick(point) => Some(point),
            _ => None,
        }
    }

    /// The point that it names, as a stone or as an offer.
    pub fn at(self) -> Option<Point> {
        if let Self::Offer(point) = self { Some(point) } else { self.point() }
    }

    /// Whether it is a part of an opening rule that leaves no stone on the board.
    pub fn is_decision(self) -> bool {
        matches!(
            self,
            Self::Take(_) | Self::Decline | Self::Propose | Self::Declare(_) | Self::Offer(_)
        )
    }

    /// Reads actions as [`Action::words`] gives them, or moves in pos notation, with `side` to
    /// move. Move numbers are skipped.
    pub fn parse_all(text: &str, mut side: Color) -> Result<Vec<Self>, NotationError> {
        let by_color = [Self::Pass, Self::Take, Self::Resign, Self::Timeout];
        let named = by_color.into_iter().flat_map(|action| Color::BOTH.map(action));
        let named: Vec<Self> = named.chain([Self::Decline, Self::Propose, Self::Draw]).collect();
        let mut actions = Vec::new();
        for word in text.to_ascii_lowercase().split_whitespace() {
            let number = word.split_once('.').filter(|(number, _)| number.parse::<u16>().is_ok());
            let word = number.map_or(word, |(_, rest)| rest);
            let action = match word.split_once(['-', '+']) {
                Some(("", point)) if word.starts_with('+') => {
                    Some(Self::Stone(!side, point.parse()?))
                }
                Some(("offers", point)) => Some(Self::Offer(point.parse()?)),
                Some(("picks", point)) => Some(Self::Pick(point.parse()?)),
                Some(("declares", count)) => count.parse().ok().map(Self::Declare),
                _ => named.iter().copied().find(|action| action.to_string() == word),
            };
            let points = if action.is_some() { Vec::new() } else { parse_moves(word)? };
            for action in action.map(Ok).into_iter().chain(points.into_iter().map(Err)) {
                let action = action.unwrap_or_else(|point| Self::Stone(side, point));
                side = action.side_after(side);
                actions.push(action);
            }
        }
        Ok(actions)
    }

    /// A word for each of `actions`, with `side` to move. A `+` marks a stone that is out of turn.
    pub fn words(actions: impl IntoIterator<Item = Self>, mut side: Color) -> Vec<String> {
        let word = |action: Self| {
            let is_out_of_turn = matches!(action, Self::Stone(color, _) if color != side);
            side = action.side_after(side);
            format!("{}{action}", if is_out_of_turn { "+" } else { "" })
        };
        actions.into_iter().map(word).collect()
    }

    pub(super) fn side_after(self, side: Color) -> Color {
        match self {
            Self::Stone(color, _) | Self::Pass(color) => !color,
            Self::Pick(_) => !side,
            _ => side,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match self {
            Self::Stone(_, point) => point.to_string(),
            Self::Pass(color) => format!("{color}-passes"),
            Self::Take(color) => format!("takes-{color}"),
            Self::Decline => "adds-two".to_owned(),
            Self::Propose => "proposes".to_owned(),
            Self::Declare(count) => format!("declares-{count}"),
            Self::Offer(point) => format!("offers-{point}"),
            Self::Pick(point) => format!("picks-{point}"),
            Self::Resign(color) => format!("{color}-resigns"),
            Self::Draw => "draw".to_owned(),
            Self::Timeout(color) => format!("{color}-times-out"),
        };
        f.pad(&word.to_ascii_lowercase())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Action {
    /// As its word, which does not say a stone's colour.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Action {
    /// Only for an action that is no stone.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        match Self::parse_all(&word, Color::Black).as_deref() {
            Ok(&[action]) if !matches!(action, Self::Stone(..)) => Ok(action),
            _ => Err(serde::de::Error::custom("that is not a decision")),
        }
    }
}
