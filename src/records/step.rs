//! The steps of a game, and their text form.

use std::fmt;

use crate::game::{Color, NotationError, Point, parse_moves};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A stone of the side to move.
    Stone(Point),
    /// A stone of the side that is not to move.
    OutOfTurn(Point),
    /// In Swap2, the player who has the choice takes this colour.
    Take(Color),
    /// In Swap2, that player adds two stones instead.
    AddTwo,
    Resign(Color),
}

const WORDS: [(&str, Step); 5] = [
    ("takes-black", Step::Take(Color::Black)),
    ("takes-white", Step::Take(Color::White)),
    ("adds-two", Step::AddTwo),
    ("black-resigns", Step::Resign(Color::Black)),
    ("white-resigns", Step::Resign(Color::White)),
];

impl Step {
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Stone(point) | Self::OutOfTurn(point) => Some(point),
            _ => None,
        }
    }

    /// Reads steps as they are displayed, or moves in pos notation. Move numbers are skipped.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, NotationError> {
        let mut steps = Vec::new();
        for word in text.split_whitespace() {
            let number = word.split_once('.').filter(|(number, _)| number.parse::<u16>().is_ok());
            let word = number.map_or(word, |(_, rest)| rest);
            if let Some((_, step)) = WORDS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name))
            {
                steps.push(*step);
            } else if let Some(point) = word.strip_prefix('+') {
                steps.push(Self::OutOfTurn(point.parse()?));
            } else {
                steps.extend(parse_moves(word)?.into_iter().map(Self::Stone));
            }
        }
        Ok(steps)
    }

    pub fn join(steps: impl Iterator<Item = Self>) -> String {
        steps.map(|step| step.to_string()).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stone(point) => write!(f, "{point}"),
            Self::OutOfTurn(point) => write!(f, "+{point}"),
            _ => f.write_str(WORDS.iter().find(|(_, step)| step == self).ok_or(fmt::Error)?.0),
        }
    }
}
