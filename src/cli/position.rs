//! The ways to name a position or a game on the command line.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;

use super::messages::tell;
use crate::game::{Action, Color, Position, Rule, Setup, Size, Variant};
use crate::records::{Assumed, Entry, MainLine, Notes, Record, Source, parse_points};

/// How to read a record.
#[derive(clap::Args)]
pub struct ReadArgs {
    /// freestyle, standard, renju, caro, caro-exact, outer-open or outer-open-exact [default: the
    /// record's, or freestyle]
    #[arg(long)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15, where the record does not give it [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// Mirror the rows, as for SGF from renju tools, which count its rows from the top.
    #[arg(long)]
    flip: bool,
    /// The file's charset, such as gbk or shift_jis [default: the one it declares, or UTF-8]
    #[arg(long, value_name = "CHARSET", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .context("give a name such as utf-8, gbk, big5, shift_jis, windows-1251 or utf-16le")
}

impl ReadArgs {
    pub fn assumed(&self) -> Assumed {
        Assumed { size: self.size, variant: self.rule, flip: self.flip, encoding: self.encoding }
    }
}

/// The rule and the size in words, and whether the rule is only the default.
pub fn terms(variant: Option<Variant>, size: Size) -> String {
    match variant {
        None => format!("freestyle (assumed; --rule names another), {size}"),
        Some(variant) => format!("{}, {size}", variant.title()),
    }
}

#[derive(clap::Args)]
pub struct GameArgs {
    #[command(flatten)]
    read: ReadArgs,
    /// Which game of a file that has several [default: 1]
    #[arg(long, value_name = "N")]
    game: Option<usize>,
}

/// A game that the command line names.
pub struct NamedGame {
    pub source: Source,

    pub record: Record,
    pub line: MainLine,
}

impl GameArgs {
    pub fn names_terms(&self) -> bool {
        self.read.rule.is_some() || self.read.size.is_some()
    }

    pub fn read(&self, arguments: &[String]) -> Result<NamedGame> {
        read_game(arguments, self.game, self.read.assumed())
    }
}

/// Tells the user whatever they should know about how it was read.
pub fn read_game(
    arguments: &[String],
    number: Option<usize>,
    assumed: Assumed,
) -> Result<NamedGame> {
    let [source] = &Source::all(arguments)[..] else {
        bail!("give one file, or moves, but not {} files", arguments.len());
    };
    let mut notes = Notes::default();
    let (record, count) = source.read_one(number.unwrap_or(1), assumed, &mut notes)?;
    notes.iter().for_each(|note| tell(format!("{source}: {note}")));
    if count > 1 && number.is_none() {
        tell(format!("{source} holds {count} games. This is the first; --game N takes another."));
    }
    let line = record.main_line()?;
    if let Some(&Entry::Act(Action::Stone(_, first), _)) = line.entries.first() {
        line.variant.unwrap_or_default().check_start(&[first], line.size)?;
    }
    Ok(NamedGame { source: source.clone(), record, line })
}

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Moves such as h8i9j10, however they are numbered or spaced; a gomocalc link; SGF; a file of
    /// any format that `mizi convert` reads; or - for stdin.
    #[arg(conflicts_with_all = ["black", "white"])]
    position: Vec<String>,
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
    side: Option<Color>,
    #[command(flatten)]
    game: GameArgs,
}

/// A position, and the game that it is part of.
pub struct NamedPosition {
    pub game: NamedGame,
    /// The moves and passes of the game's main line that lead to it.
    pub plies: usize,
    pub position: Position,
}

impl NamedPosition {
    pub fn terms(&self) -> String {
        terms(self.game.line.variant, self.game.line.size)
    }
}

impl PositionArgs {
    pub fn read(&self) -> Result<NamedPosition> {
        let game = if self.position.is_empty() {
            self.stones()?
        } else {
            self.game.read(&self.position)?
        };
        let length = game.line.plies();
        let plies = self.moves.unwrap_or(length);
        ensure!(plies <= length, "the game has only {length} moves");
        let position = game.line.position(plies)?;
        Ok(NamedPosition { game, plies, position })
    }

    fn stones(&self) -> Result<NamedGame> {
        ensure!(
            self.black.is_some() || self.white.is_some(),
            "give moves, a file, or --black and --white"
        );
        let [black, white] =
            [&self.black, &self.white].map(|text| text.as_deref().unwrap_or_default());
        let Assumed { variant, size, flip, .. } = self.game.read.assumed();
        let rule = variant.unwrap_or_default().rule;
        let position = set_up(rule, size.unwrap_or_default(), black, white, self.side)?;
        let mut record =
            Record::from_line(&MainLine { variant, ..MainLine::of_position(&position) })?;
        if flip {
            record.flip();
        }
        Ok(NamedGame { source: Source::Text(String::new()), line: record.main_line()?, record })
    }
}

pub fn set_up(
    rule: Rule,
    size: Size,
    black: &str,
    white: &str,
    side: Option<Color>,
) -> Result<Position> {
    let (black, white) = (parse_points(black)?, parse_points(white)?);
    let side = side.unwrap_or(Color::after(usize::from(black.len() > white.len())));
    Ok(Position::from_setup(rule, size, &Setup { black, white, blocked: Vec::new(), side })?)
}
