//! The ways to name a position or a game on the command line.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;

use super::messages::tell;
use crate::game::{Action, Color, Position, Size, Symmetry, Variant};
use crate::records::findings::Finding;
use crate::records::study::Study;
use crate::records::{Entry, Hints, MainLine, Notes, Puzzle, Record, Source, Terms};

/// How to read a record.
#[derive(clap::Args)]
pub struct ReadArgs {
    /// freestyle, standard, renju, caro, caro-exact, or an opening rule such as outer-open, outer-open-exact, taraguchi-10, soosyrv-8 or pro [default: the
    /// record's, or freestyle]
    #[arg(long)]
    rule: Option<Variant>,
    /// Such as 15, or 20x15, where the record does not give it [default: 15, or 20 for a rec]
    #[arg(long)]
    size: Option<Size>,
    /// Mirror the rows, so that row 1 and the last change places.
    #[arg(long)]
    flip: bool,
    /// The file's charset, such as gbk or shift_jis [default: the one it declares, or UTF-8]
    #[arg(long, value_name = "CHARSET", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .context("give a name such as utf-8, gbk, big5, shift_jis, windows-1251 or utf-16le")
}

impl ReadArgs {
    pub fn hints(&self) -> Hints {
        Hints { flip: self.flip, encoding: self.encoding, ..Hints::stating(self.rule, self.size) }
    }
}

/// The rule and the size in words, with the flag for each that is only assumed.
pub fn describe(terms: Terms) -> String {
    terms.words(["; --rule names another", "; --size names another"]).join(", ")
}

#[derive(clap::Args)]
pub struct GameArgs {
    #[command(flatten)]
    pub read: ReadArgs,
    /// Which game of a file that has several [default: the first, or in a review all]
    #[arg(long, value_name = "N")]
    pub game: Option<usize>,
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
        read_game(arguments, self.game, self.read.hints())
    }
}

/// Tells the user whatever they should know about how it was read.
pub fn read_game(arguments: &[String], number: Option<usize>, hints: Hints) -> Result<NamedGame> {
    let [source] = &Source::all(arguments)[..] else {
        bail!("give one file, or moves, but not {} files", arguments.len());
    };
    let mut notes = Notes::default();
    let (record, count) = source.read_one(number.unwrap_or(1), hints, &mut notes)?;
    notes.iter().for_each(|note| tell(format!("{source}: {note}")));
    if count > 1 && number.is_none() {
        tell(format!("{source} holds {count} games. This is the first; --game N takes another."));
    }
    name_game(source, record, hints)
}

/// Checks the game against its opening rule, and says if it goes on past its end.
pub fn name_game(source: &Source, record: Record, hints: Hints) -> Result<NamedGame> {
    let line = record.main_line()?;
    if let Some(&Entry::Act(Action::Stone(_, first), _)) =
        line.entries.first().filter(|_| line.terms.variant.opening.starts_outside())
    {
        line.terms.variant.check_start(&[first], line.terms.size)?;
    }
    if line.terms.variant.opening.usual_rule().is_some()
        && let Some(moves) = line.moves_in_turn()
    {
        // Its stones can still be studied, unless it is the user who says that they follow the rule.
        match line.terms.variant.check_start(&moves, line.terms.size) {
            Err(fault) if hints.variant.is_none() => tell(format!("{source}: {fault}.")),
            checked => checked?,
        }
    }
    line.overrun().into_iter().for_each(|overrun| tell(format!("{source}: {overrun}.")));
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
    /// Notes `finding` at this position of the game's `study`.
    pub fn note(&self, study: &mut Study, finding: Finding) {
        let nodes = study.main_nodes();
        nodes.get(self.plies).into_iter().for_each(|&id| study.nodes[id].note(finding.clone()));
    }
}

impl PositionArgs {
    pub fn is_given(&self) -> bool {
        !self.position.is_empty() || self.black.is_some() || self.white.is_some()
    }

    pub fn hints(&self) -> Hints {
        self.game.read.hints()
    }

    pub fn read(&self) -> Result<NamedPosition> {
        ensure!(self.is_given(), "give moves, a file, or --black and --white");
        self.read_or_empty()
    }

    pub fn read_or_empty(&self) -> Result<NamedPosition> {
        let game = if self.position.is_empty() && (self.is_given() || self.side.is_some()) {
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
        let [black, white] =
            [&self.black, &self.white].map(|text| text.clone().unwrap_or_default());
        let Hints { terms, variant, flip, .. } = self.game.read.hints();
        let puzzle = Puzzle { black, white, side: self.side, ..Puzzle::default() };
        let (terms, position) = puzzle.set_up(terms.stating(variant, None))?;
        let mut study = Study::new(&Record::from_line(&MainLine::of_position(terms, &position))?);
        flip.then(|| study.transform(Symmetry::MIRROR_ROWS));
        let (record, _) = study.to_record()?;
        Ok(NamedGame { source: Source::Text(String::new()), line: record.main_line()?, record })
    }
}
