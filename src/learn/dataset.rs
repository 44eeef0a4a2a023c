//! A data set on disk: a magic word, a version, then frames. The first frame is the recipe of the
//! games, and each later one is a game. A frame is its length, its checksum and its content
//! in the postcard format. Games are only ever appended, so a kill can tear only the last.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::game::SelfPlayGame;
use super::game_v1;
use crate::sys::files::{MEGABYTE, Output, checksum, create_new, open_within};
use crate::sys::recipe::Recipe;

pub const EXTENSION: &str = "games";
const MAGIC: &[u8; 8] = b"MIZIDATA";
/// Before version 3 the recipe was in words, and not in JSON.
const VERSION: u32 = 3;
/// Over a hundred million positions.
const MAX_BYTES: u64 = 4096 * MEGABYTE;
/// Over a game that fills the largest board, with every move searched on every turn.
const MAX_FRAME_BYTES: u64 = 4 * MEGABYTE;
const FRAME_HEAD: usize = 3 * size_of::<u32>();
/// The trainer skips from game to game, so a larger buffer would mostly be read in vain.
const PAGE: usize = 4096;

pub struct DataSet {
    recipe: String,
    pub games: Vec<SelfPlayGame>,
    version: u32,
    /// The length of the file, less any torn frame at its end.
    whole_bytes: u64,
}

impl DataSet {
    pub fn read(path: &Path) -> Result<(Recipe, Self)> {
        let input = open_within(path, MAX_BYTES)?;
        let read = || Self::decode(input).and_then(|known| Ok((known.recipe()?, known)));
        read().with_context(|| path.display().to_string())
    }

    fn recipe(&self) -> Result<Recipe> {
        if self.version >= 3 {
            return Ok(serde_json::from_str(&self.recipe)?);
        }
        // The words were such as "rule mixed, 8% deep, nodes 1000", and then the net and the options.
        let parts = self.recipe.split(", ").take_while(|part| !part.starts_with("net "));
        let setting = |part: &str| match part.split_once(' ')? {
            (value, name) if value.starts_with(|c: char| c.is_ascii_digit()) => {
                Some((name.into(), value.replace('%', "")))
            }
            _ => part
                .rsplit_once(' ')
                .map(|(name, value)| (name.into(), value.replace("mixed", "not set"))),
        };
        let inputs = [("self-play".to_owned(), format!("version {}", self.version))].into();
        Ok(Recipe { settings: parts.filter_map(setting).collect(), options: None, inputs })
    }

    pub fn decode(input: impl Read) -> Result<Self> {
        let (mut reader, mut games) = (Reader::new(input)?, Vec::new());
        while let Some(game) = reader.next_game()? {
            games.push(game);
        }
        let Reader { recipe, version, offset, .. } = reader;
        Ok(Self { recipe, games, version, whole_bytes: offset })
    }
}

/// Reads a data set a game at a time.
pub struct Reader<R> {
    input: BufReader<R>,
    recipe: String,
    version: u32,
    offset: u64,
}

impl<R: Read> Reader<R> {
    fn new(input: R) -> Result<Self> {
        let mut input = BufReader::with_capacity(PAGE, input);
        let magic = next_bytes(&mut input, MAGIC.len())?;
        ensure!(magic.is_some_and(|magic| magic == MAGIC), "this is not a Mizi data set");
        let [version] = next_words(&mut input)?.context("the data set is cut short")?;
        ensure!(
            (1..=VERSION).contains(&version),
            "the data set is of version {version}, and this Mizi reads up to {VERSION}"
        );
        let first = next_frame(&mut input)?.context("the data set is cut short")?;
        let offset = header(version, &first).len() as u64;
        Ok(Self { input, recipe: postcard::from_bytes(&first)?, version, offset })
    }

    /// Where the next game starts.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// `None` at the end, or at a frame that is torn or still being written. Nothing follows that.
    pub fn next_game(&mut self) -> Result<Option<SelfPlayGame>> {
        let content =
            next_frame(&mut self.input).with_context(|| format!("at byte {}", self.offset))?;
        let Some(content) = content else { return Ok(None) };
        let game: SelfPlayGame = match self.version {
            1 => game_v1::decode(&content)?,
            _ => postcard::from_bytes(&content)?,
        };
        game.check()?;
        self.offset += (FRAME_HEAD + content.len()) as u64;
        Ok(Some(game))
    }
}

impl Reader<File> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(open_within(path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    /// Goes on to the game at `offset`, unless that is behind.
    pub fn skip_to(&mut self, offset: u64) -> Result<()> {
        let ahead = offset.saturating_sub(self.offset);
        self.offset += ahead;
        Ok(self.input.seek_relative(ahead.try_into()?)?)
    }
}

/// Each file of `paths`, and each data set in each folder of them.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for path in paths {
        let files = if path.is_dir() { files_in(path)? } else { vec![path.clone()] };
        ensure!(!files.is_empty(), "{} has no .{EXTENSION} file", path.display());
        all.extend(files);
    }
    Ok(all)
}

pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files: Vec<_> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    files.sort();
    Ok(files)
}

/// `None` if the input ends first, as for the other readers here.
fn next_bytes(input: &mut impl Read, count: usize) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(count);
    Ok((input.take(count as u64).read_to_end(&mut bytes)? == count).then_some(bytes))
}

fn next_words<const N: usize>(input: &mut impl Read) -> Result<Option<[u32; N]>> {
    let words =
        |bytes: Vec<u8>| std::array::from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]));
    Ok(next_bytes(input, N * size_of::<u32>())?.map(words))
}

fn next_frame(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let Some([length, inverse, sum]) = next_words(input)? else { return Ok(None) };
    // Without this, a damaged length would pass for a torn end, and the games after it be dropped.
    if length != !inverse || u64::from(length) > MAX_FRAME_BYTES {
        ensure!(sum == 0 && has_only_zeros(input)?, "the data set is damaged: a length is wrong");
        return Ok(None);
    }
    let Some(content) = next_bytes(input, length as usize)? else { return Ok(None) };
    if sum != checksum(&content) as u32 {
        let runs_into_zeros = content.ends_with(&[0; 8])
            || (content.ends_with(&[0]) && !input.fill_buf()?.is_empty());
        let is_torn = runs_into_zeros && has_only_zeros(input)?;
        ensure!(is_torn, "the data set is damaged: a checksum is wrong");
        return Ok(None);
    }
    Ok(Some(content))
}

/// After a power cut, a file can be longer than what reached the disk, and the rest reads as zeros.
fn has_only_zeros(input: &mut impl BufRead) -> Result<bool> {
    Ok(input.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none())
}

pub fn frame(content: &[u8]) -> Vec<u8> {
    let length = content.len() as u32;
    let head = [length, !length, checksum(content) as u32].map(u32::to_le_bytes);
    [head.as_flattened(), content].concat()
}

/// All that comes before the games.
pub fn header(version: u32, recipe: &[u8]) -> Vec<u8> {
    [&MAGIC[..], &version.to_le_bytes(), &frame(recipe)].concat()
}

fn encode(recipe: &Recipe, games: &[SelfPlayGame]) -> Result<Vec<u8>> {
    let mut bytes = header(VERSION, &postcard::to_stdvec(&serde_json::to_string(recipe)?)?);
    for game in games {
        bytes.extend(frame(&postcard::to_stdvec(game)?));
    }
    Ok(bytes)
}

pub struct Writer {
    file: File,
    path: PathBuf,
    bytes: u64,
}

impl Writer {
    /// Starts the file, unless there is one.
    pub fn create(path: &Path, recipe: &Recipe) -> Result<Option<Self>> {
        let header = encode(recipe, &[])?;
        let file = create_new(path, &header)?;
        Ok(file.map(|file| Self { file, path: path.to_owned(), bytes: header.len() as u64 }))
    }

    /// Starts the file, or goes on after its `known` games. One of an earlier version is rewritten.
    pub fn open(output: &Output, recipe: &Recipe, known: Option<&DataSet>) -> Result<Self> {
        let (path, text) = (output.path(), serde_json::to_string(recipe)?);
        let bytes = match known {
            Some(known) if known.version == VERSION && known.recipe == text => known.whole_bytes,
            _ => {
                let whole = encode(recipe, known.map_or(&[], |known| &known.games))?;
                output.write(&whole, MAX_BYTES).map(|()| whole.len() as u64)?
            }
        };
        let file = File::options().write(true).open(path).and_then(|mut file| {
            file.set_len(bytes).and_then(|()| file.seek(SeekFrom::Start(bytes))).map(|_| file)
        });
        Ok(Self {
            file: file.with_context(|| format!("cannot write {}", path.display()))?,
            path: path.to_owned(),
            bytes,
        })
    }

    pub fn is_half_full(&self) -> bool {
        self.bytes >= MAX_BYTES / 2
    }

    pub fn append(&mut self, game: &SelfPlayGame) -> Result<()> {
        let (frame, path) = (frame(&postcard::to_stdvec(game)?), self.path.display());
        self.bytes += frame.len() as u64;
        ensure!(self.bytes <= MAX_BYTES, "{path} is full: start another file");
        self.file.write_all(&frame).with_context(|| format!("cannot write {path}"))
    }
}
