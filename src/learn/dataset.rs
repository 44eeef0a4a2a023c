//! A data set on disk: a magic word, a version, then frames. The first frame says how the games
//! were made, and each later one is a game. A frame is its length, its checksum and its content
//! in the postcard format. Games are only ever appended, so a kill can tear only the last.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::game::Game;
use crate::files::{checksum, lock, read_bytes, write_atomically};

pub const EXTENSION: &str = "games";
const MAGIC: &[u8; 8] = b"MIZIDATA";
const VERSION: u32 = 1;
/// Over a hundred million positions.
const MAX_BYTES: u64 = 4 << 30;

pub struct DataSet {
    /// The settings of the self-play, in words.
    pub recipe: String,
    pub games: Vec<Game>,
    /// The length of the file, less any torn frame at its end.
    whole_bytes: usize,
}

impl DataSet {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&read_bytes(path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC).context("this is not a Mizi data set")?;
        let (&version, mut rest) = rest.split_first_chunk().context("the data set is cut short")?;
        let version = u32::from_le_bytes(version);
        ensure!(
            version == VERSION,
            "the data set is of version {version}, and this Mizi reads {VERSION}"
        );
        let recipe =
            postcard::from_bytes(next_frame(&mut rest)?.context("the data set is cut short")?)?;
        let mut games = Vec::new();
        while let Some(frame) =
            next_frame(&mut rest).with_context(|| format!("after {} games", games.len()))?
        {
            let game: Game = postcard::from_bytes(frame)?;
            game.check()?;
            games.push(game);
        }
        Ok(Self { recipe, games, whole_bytes: bytes.len() - rest.len() })
    }
}

pub fn positions(games: &[Game]) -> u64 {
    games.iter().map(|game| game.turns.len() as u64).sum()
}

/// The games of each file, and of each data set in each folder.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Game>> {
    let mut games = Vec::new();
    for path in paths {
        let mut files = vec![path.clone()];
        if path.is_dir() {
            let entries =
                path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
            files = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
            files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
            files.sort();
            ensure!(!files.is_empty(), "{} has no .{EXTENSION} file", path.display());
        }
        for file in files {
            games.extend(DataSet::read(&file)?.games);
        }
    }
    Ok(games)
}

/// `None` at the end, or if only part of a frame is left.
fn next_frame<'a>(rest: &mut &'a [u8]) -> Result<Option<&'a [u8]>> {
    let Some((head, body)) = rest.split_first_chunk::<12>() else { return Ok(None) };
    let [length, inverse, sum] = [0, 1, 2].map(|i| u32::from_le_bytes(head.as_chunks().0[i]));
    // Without this, a damaged length would pass for a torn end, and the games after it be dropped.
    ensure!(length == !inverse, "the data set is damaged: a length is wrong");
    let Some((content, after)) = body.split_at_checked(length as usize) else { return Ok(None) };
    ensure!(sum == checksum(content) as u32, "the data set is damaged: a checksum is wrong");
    *rest = after;
    Ok(Some(content))
}

fn frame(content: &impl Serialize) -> Result<Vec<u8>> {
    let content = postcard::to_stdvec(content)?;
    let length = u32::try_from(content.len())?;
    let head = [length, !length, checksum(&content) as u32].map(u32::to_le_bytes);
    Ok([head.as_flattened(), &content].concat())
}

pub struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Starts the file, or goes on with it if it has the same recipe. Also returns its games so far.
    pub fn open(path: &Path, recipe: &str) -> Result<(Self, Vec<Game>)> {
        if !path.exists() {
            write_atomically(
                path,
                [&MAGIC[..], &VERSION.to_le_bytes(), &frame(&recipe)?].concat(),
            )?;
        }
        let cannot_write = || format!("cannot write {}", path.display());
        let mut file = lock(path, path)?;
        // On Windows the lock bars every other handle, even our own.
        let mut bytes = Vec::new();
        (&file).take(MAX_BYTES).read_to_end(&mut bytes).with_context(cannot_write)?;
        ensure!((bytes.len() as u64) < MAX_BYTES, "{} is full: start another file", path.display());
        let known = DataSet::decode(&bytes).with_context(|| path.display().to_string())?;
        ensure!(
            known.recipe == recipe,
            "{} was made with other settings. Restore them, or use another file.\n  then: {}\n  now:  {recipe}",
            path.display(),
            known.recipe,
        );
        let end = known.whole_bytes as u64;
        file.set_len(end)
            .and_then(|()| file.seek(SeekFrom::Start(end)))
            .with_context(cannot_write)?;
        Ok((Self { file, path: path.to_owned() }, known.games))
    }

    pub fn append(&mut self, game: &Game) -> Result<()> {
        self.file
            .write_all(&frame(game)?)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}
