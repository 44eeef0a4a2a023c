//! The ways to name a position or a game on the command line.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::convert::pick;
use crate::engine::Options;
use crate::game::{Color, Position, Rule, Setup, Size, Variant, parse_moves};
use crate::records::{self, Assumed, Record};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Black,
    White,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        if side == Side::Black { Self::Black } else { Self::White }
    }
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// freestyle, standard, renju, caro, caro-exact, outer-open or outer-open-exact [default: the
    /// record's, or freestyle]
    #[arg(long)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15 [default: the record's, or 15]
    #[arg(long)]
    size: Option<Size>,
    /// Which game of a file that has several.
    #[arg(long, value_name = "N", default_value_t = 1)]
    game: usize,
}

impl GameArgs {
    /// `source` is a record file, or moves in pos notation.
    pub fn read(&self, source: &str) -> Result<Record> {
        let (path, rule) = (Path::new(source), self.rule.map(|variant| variant.rule));
        let record = if path.is_file() || source.contains(['.', '/', '\\']) {
            pick(&records::read(path, Assumed { size: self.size, rule })?, self.game)?.clone()
        } else {
            let (size, moves) = (self.size.unwrap_or_default(), parse_moves(source)?);
            Record { size, rule, moves, ..Record::default() }
        };
        self.rule.unwrap_or_default().check_start(&record.moves, record.size)?;
        Ok(record)
    }

    /// The default options, with what the rule says of the first move.
    pub fn options(&self) -> Options {
        Options::for_variant(self.rule.unwrap_or_default())
    }
}

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Moves in pos notation, such as h8i9j10; or a psq, SGF or pos file.
    #[arg(conflicts_with_all = ["black", "white"])]
    position: Option<String>,
    /// Take the position after this many moves [default: all of them]
    #[arg(long = "move", value_name = "N", requires = "position")]
    moves: Option<usize>,
    /// Black's stones, instead of moves.
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// White's stones, instead of moves.
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// Who is to move among those stones [default: White if Black has more, else Black]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "position")]
    side: Option<Side>,
    #[command(flatten)]
    pub game: GameArgs,
}

impl PositionArgs {
    pub fn read(&self) -> Result<Position> {
        if let Some(source) = &self.position {
            let record = self.game.read(source)?;
            let moves = record.moves.get(..self.moves.unwrap_or(record.moves.len()));
            let moves =
                moves.with_context(|| format!("the game has only {} moves", record.moves.len()))?;
            return Ok(Position::from_moves(record.rule.unwrap_or_default(), record.size, moves)?);
        }
        ensure!(
            self.black.is_some() || self.white.is_some(),
            "give moves, a file, or --black and --white"
        );
        let [black, white] =
            [&self.black, &self.white].map(|text| text.as_deref().unwrap_or_default());
        set_up(
            self.game.rule.unwrap_or_default().rule,
            self.game.size.unwrap_or_default(),
            black,
            white,
            self.side,
        )
    }
}

pub fn set_up(
    rule: Rule,
    size: Size,
    black: &str,
    white: &str,
    side: Option<Side>,
) -> Result<Position> {
    let (black, white) = (parse_moves(black)?, parse_moves(white)?);
    let side = side.map_or(Color::after(usize::from(black.len() > white.len())), Color::from);
    Ok(Position::from_setup(rule, size, &Setup { black, white, blocked: Vec::new(), side })?)
}
