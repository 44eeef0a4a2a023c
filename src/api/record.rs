//! Game records, in every format that the command line reads and writes.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs::Encoding;

use super::RecordError;
use crate::game::{Game, Size, Variant};
use crate::records::{
    self, Format, GameResult, Hints, MainLine, Notes, Origin, Source, Writer, limit_of,
};
use crate::sys::files::{Output, check_size, excerpt};

/// One game or study, with all of its variations and comments.
///
/// ```
/// use mizi::{Format, Reading, Record, Writing};
///
/// let read = Record::parse_text("(;GM[4]RU[renju]PB[Ann];B[hh];W[ig])", &Reading::default())?;
/// assert_eq!(read.games[0].property("PB").as_deref(), Some("Ann"));
/// assert_eq!(read.games[0].game(usize::MAX)?.position().moves(), mizi::parse_moves("h8 i9")?);
/// let bytes = Record::to_bytes(&read.games, &Writing { format: Format::Psq, ..Writing::default() })?;
/// assert!(bytes.starts_with(b"Piskvorky 15x15"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Record(pub(super) records::Record);

/// What a reader is told. By default it goes by the record alone.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// This overrules the record's rule.
    pub variant: Option<Variant>,
    /// For a record that gives none.
    pub size: Option<Size>,
    /// The name of a charset, such as `gbk`. It overrules the one that the file declares.
    pub encoding: Option<String>,
    /// Whether to mirror the rows.
    pub flip: bool,
    /// Whether a game that cannot be read gets a note, where it would otherwise be an error.
    pub skips_bad: bool,
}

/// What a writer is told. By default it writes SGF, which holds everything.
#[derive(Clone, Debug, Default)]
pub struct Writing {
    /// The format.
    pub format: Format,
    /// Whether stones and text that the format cannot hold may be dropped, and are then no error.
    pub is_lossy: bool,
    /// Whether a file that holds something may be replaced.
    pub overwrites: bool,
}

/// All that was read from one source.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Records {
    /// In their order.
    pub games: Vec<Record>,
    /// Whatever was read in a way that the caller might not expect.
    pub notes: Vec<String>,
}

type Visit<'a> = &'a mut dyn FnMut(anyhow::Result<records::Record>) -> anyhow::Result<()>;

impl Reading {
    fn collect(
        &self,
        read: impl FnOnce(Hints, &mut Notes, Visit<'_>) -> anyhow::Result<()>,
    ) -> Result<Records, RecordError> {
        let named = |name: &String| {
            let unknown = || format!("{:?} is not a charset", excerpt(name));
            Encoding::for_label(name.as_bytes()).with_context(unknown)
        };
        let encoding = self.encoding.as_ref().map(named).transpose().map_err(RecordError::of)?;
        let hints = Hints { encoding, flip: self.flip, ..Hints::stating(self.variant, self.size) };
        let (mut found, mut notes, mut number) = (Records::default(), Notes::default(), 0);
        let outcome = read(hints, &mut notes, &mut |record| {
            number += 1;
            match record {
                Ok(record) => found.games.push(Record(record)),
                Err(error) if self.skips_bad => {
                    found.notes.push(format!("game {number}: {error:#}"))
                }
                Err(error) => return Err(error.context(format!("game {number}"))),
            }
            Ok(())
        });
        found.notes.extend(notes.iter().map(str::to_owned));
        outcome.map(|()| found).map_err(RecordError::of)
    }
}

impl Record {
    /// Reads a file of any format, which its content tells.
    pub fn read(path: &Path, reading: &Reading) -> Result<Records, RecordError> {
        reading
            .collect(|hints, notes, visit| Source::File(path.into()).read_each(hints, notes, visit))
    }

    /// Reads the bytes of such a file.
    pub fn parse(bytes: &[u8], reading: &Reading) -> Result<Records, RecordError> {
        Self::parse_from(bytes, Origin::Upload(Path::new("")), reading)
    }

    /// Reads text that was typed or pasted, in which a list of moves is one game, whatever its lines.
    pub fn parse_text(text: &str, reading: &Reading) -> Result<Records, RecordError> {
        Self::parse_from(text.as_bytes(), Origin::Pasted, reading)
    }

    fn parse_from(
        bytes: &[u8],
        origin: Origin<'_>,
        reading: &Reading,
    ) -> Result<Records, RecordError> {
        reading.collect(|hints, notes, visit| {
            check_size(Path::new("the record"), bytes.len() as u64, limit_of(None))?;
            records::parse(bytes, origin, hints, notes, visit)
        })
    }

    /// The record of `game`, with its opening's decisions and its result.
    pub fn of_game(game: &Game) -> Result<Self, RecordError> {
        records::Record::from_line(&MainLine::of_game(game)).map(Self).map_err(RecordError::of)
    }

    /// The game after `plies` moves and passes of the main line, or all of them if it has fewer.
    /// Where the record leaves an opening's decision out, nobody has swapped.
    pub fn game(&self, plies: usize) -> Result<Game, RecordError> {
        self.0.main_line().and_then(|line| line.game(plies)).map_err(RecordError::of)
    }

    /// The rule and the opening rule.
    pub fn variant(&self) -> Variant {
        self.0.terms.variant
    }

    /// The board's dimensions.
    pub fn size(&self) -> Size {
        self.0.terms.size
    }

    /// `"rule"`, `"size"`, both or neither: what the record does not say, and Mizi has assumed.
    pub fn assumed(&self) -> Vec<&'static str> {
        self.0.terms.assumed()
    }

    /// How the game ended, if the record says or shows that.
    pub fn result(&self) -> Option<GameResult> {
        self.0.main_line().ok()?.info.result
    }

    /// The first value of an SGF property, such as `EV` for the event, whichever format was read.
    pub fn property(&self, name: &str) -> Option<String> {
        self.0.tree.find(name).map(|it| it.into_owned())
    }

    /// Sets one of the facts `PB`, `PW`, `EV`, `RO`, `DT`, `PC` and `GC`, or with no value removes it.
    pub fn set_property(&mut self, name: &str, value: Option<&str>) -> Result<(), RecordError> {
        if !["PB", "PW", "EV", "RO", "DT", "PC", "GC"].contains(&name) {
            return Err(RecordError::Invalid(format!("{:?} cannot be set", excerpt(name))));
        }
        self.0.tree.remove(name);
        value.into_iter().for_each(|value| self.0.tree.add_to_root(name, value));
        Ok(())
    }

    /// The bytes of one file that holds `records`.
    pub fn to_bytes(records: &[Self], writing: &Writing) -> Result<Vec<u8>, RecordError> {
        let mut writer = Writer::new(writing.format, writing.is_lossy);
        writer.has_tags = true;
        let mut write = || {
            let (count, extension) = (records.len(), writing.format.extension());
            ensure!(count > 0, "there is no game to write");
            ensure!(
                count == 1 || !writing.format.holds_one_game(),
                "there are {count} games, and each {extension} file holds one"
            );
            records.iter().try_for_each(|record| writer.add(&record.0)).and_then(|()| writer.take())
        };
        write().map_err(RecordError::of)
    }

    /// Writes that file, so that it is either whole or as it was.
    pub fn write(records: &[Self], path: &Path, writing: &Writing) -> Result<(), RecordError> {
        let bytes = Self::to_bytes(records, writing)?;
        let output =
            Output::claim(path, None::<&Path>, writing.overwrites).map_err(RecordError::of)?;
        if output.holds_something() && !writing.overwrites {
            return Err(RecordError::Io(
                ErrorKind::AlreadyExists,
                format!("{} is there already", path.display()),
            ));
        }
        output.write(bytes, limit_of(Some(path))).map_err(RecordError::of)
    }
}
