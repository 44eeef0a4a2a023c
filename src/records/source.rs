//! Where a record comes from: a file, standard input, or text that was typed or pasted.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::reader::MAX_DATABASE_BYTES;
use super::{Hints, Notes, Origin, Record, parse, parse_points};
use crate::sys::files::{MAX_TEXT_BYTES, check_size, read_bytes};

/// renju.net's database, the largest RenLib libraries and the SGF that they make are past the limit
/// of other records.
const DATABASE_EXTENSIONS: [&str; 5] = ["rif", "xml", "gz", "lib", "sgf"];

#[derive(Clone, Debug, PartialEq, derive_more::Display)]
pub enum Source {
    #[display("{}", _0.display())]
    File(PathBuf),
    #[display("stdin")]
    Stdin,
    #[display("the text")]
    Text(String),
}

impl Source {
    /// The sources that a command's arguments name: files and `-`, or else one text.
    pub fn all(arguments: &[String]) -> Vec<Self> {
        let is_file =
            |word: &String| word == "-" || Path::new(word).metadata().is_ok_and(|it| !it.is_dir());
        let text = arguments.join(" ");
        let is_text = || parse_points(&text).is_ok();
        if arguments.iter().any(is_file)
            || (arguments.iter().any(|word| looks_like_path(word)) && !is_text())
        {
            let source =
                |word: &String| if word == "-" { Self::Stdin } else { Self::File(word.into()) };
            return arguments.iter().map(source).collect();
        }
        vec![Self::Text(text)]
    }

    /// The file that an output must not replace.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stdin => Some(Path::new("/dev/stdin")),
            Self::Text(_) => None,
        }
    }

    /// Hands `visit` each game in turn, or the fault that spoils that game alone.
    pub fn read_each(
        &self,
        hints: Hints,
        notes: &mut Notes,
        mut visit: impl FnMut(Result<Record>) -> Result<()>,
    ) -> Result<()> {
        let (bytes, origin) = match self {
            Self::Text(text) => {
                return parse(text.as_bytes(), Origin::Pasted, hints, notes, &mut visit);
            }
            Self::File(path) => (read_bytes(path, limit_of(Some(path)))?, Origin::File(path)),
            Self::Stdin => (read_stdin()?, Origin::Piped),
        };
        parse(&bytes, origin, hints, notes, &mut visit).with_context(|| self.to_string())
    }

    /// Game `number`, from 1, and how many games there are.
    pub fn read_one(
        &self,
        number: usize,
        hints: Hints,
        notes: &mut Notes,
    ) -> Result<(Record, usize)> {
        let (mut chosen, mut count) = (None, 0);
        self.read_each(hints, notes, |record| {
            count += 1;
            if count == number {
                chosen = Some(record);
            }
            Ok(())
        })?;
        let Some(record) = chosen else { bail!("there is no game {number}: {self} has {count}") };
        Ok((record.map_err(|error| self.locate(error, number, count))?, count))
    }

    /// Says which game of the `count` in this source has a fault.
    pub fn locate(&self, error: anyhow::Error, number: usize, count: usize) -> anyhow::Error {
        let error = if count > 1 { error.context(format!("game {number}")) } else { error };
        if let Self::Text(_) = self { error } else { error.context(self.to_string()) }
    }
}

/// Such a word, if it is not moves, is a file that is missing.
fn looks_like_path(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(_, end)| {
        end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphabetic)
    });
    !word.contains(['(', '[', '\n'])
        && !word.contains("://")
        && (has_extension || word.contains(['/', '\\']))
}

/// The most that is read of a file, or with no path of stdin.
pub fn limit_of(path: Option<&Path>) -> u64 {
    let Some(path) = path else { return MAX_DATABASE_BYTES };
    let extension = path.extension().unwrap_or_default();
    let is_database = DATABASE_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it));
    if is_database { MAX_DATABASE_BYTES } else { MAX_TEXT_BYTES }
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(limit_of(None) + 1)
        .read_to_end(&mut bytes)
        .context("cannot read stdin")?;
    check_size(Path::new("stdin"), bytes.len() as u64, limit_of(None)).map(|()| bytes)
}
