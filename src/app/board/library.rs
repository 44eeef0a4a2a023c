//! The lists of finished games and of earlier studies.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::messages::{Listed, NodeId};
use super::storage::{GAMES, STUDIES, Saves, Storage};
use crate::app::message::{Message, say};
use crate::game::{Color, format_moves};
use crate::records::saved::utc;
use crate::records::study::Study;
use crate::records::{self, GameResult, Hints, MainLine, Notes, Origin, Record, read_own};
use crate::sys::files::{checksum, into_text};

/// Older games stay in their folder, and open as any file does.
const MOST_LISTED: usize = 1000;
const MOVES_IN_A_TITLE: usize = 6;

/// A study that another has taken the place of.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shelved {
    pub name: String,
    title: String,
    moves: usize,
    at_ms: u64,
    pub node: NodeId,
}

/// The latest is last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shelf {
    studies: Vec<Shelved>,
    /// The one that the present study was, which that will replace in the list.
    pub origin: Option<String>,
}

impl Shelf {
    /// For when the list itself has been lost.
    pub fn of_files(storage: &dyn Storage) -> Self {
        let shelved = |name: String| Shelved { title: name.clone(), name, ..Shelved::default() };
        Self { studies: storage.list(STUDIES).into_iter().map(shelved).collect(), origin: None }
    }

    /// Its file is named by what people wrote in it, so no study can take another's.
    pub fn put(&mut self, study: &Study, saves: &mut Saves, at_ms: u64) -> Result<()> {
        let origin = self.origin.take();
        if study.is_empty() {
            return Ok(());
        }
        let (record, node) = study.to_record()?;
        let name = format!("{STUDIES}/{:016x}.sgf", checksum(study.own_text().as_bytes()));
        let line = record.main_line().unwrap_or_default();
        self.studies.retain(|it| it.name != name && Some(&it.name) != origin.as_ref());
        saves.add(&name, record.to_sgf());
        self.studies.push(Shelved { name, title: title(&line), moves: line.plies(), at_ms, node });
        Ok(())
    }

    pub fn find(&self, name: &str) -> Option<&Shelved> {
        self.studies.iter().find(|it| it.name == name)
    }

    pub fn listed(&self) -> Vec<Listed> {
        let listed = |Shelved { name, title, moves, at_ms, .. }: Shelved| {
            let date = if at_ms == 0 { String::new() } else { utc(at_ms)[..10].to_owned() };
            Listed { name, title, event: String::new(), date, moves, result: None }
        };
        self.studies.iter().rev().take(MOST_LISTED).cloned().map(listed).collect()
    }
}

/// The players, if either has a name.
pub fn players(line: &MainLine) -> Option<String> {
    let [black, white] =
        line.info.names.each_ref().map(|name| if name.is_empty() { "?" } else { name });
    ([black, white] != ["?"; 2]).then(|| format!("{black} – {white}"))
}

fn title(line: &MainLine) -> String {
    let moves = format_moves(&line.points().take(MOVES_IN_A_TITLE).collect::<Vec<_>>(), " ");
    players(line).unwrap_or(format!("{} {moves}", line.terms.variant))
}

/// Game `number` of `bytes`, or the fault that spoils it, and how many there are.
pub fn read(
    bytes: &[u8],
    origin: Origin<'_>,
    hints: Hints,
    number: usize,
    notes: &mut Notes,
) -> Result<(Result<Record>, usize)> {
    let (mut chosen, mut games) = (None, 0);
    records::parse(bytes, origin, hints, notes, &mut |record| {
        games += 1;
        chosen = chosen.take().or((games == number).then_some(record));
        Ok(())
    })?;
    Ok((chosen.context(say!("no-such-game", game = number, games = games))?, games))
}

/// The latest is first.
pub fn games(saves: &Saves, storage: &dyn Storage) -> Vec<Listed> {
    let listed = |name: String| {
        let line = read_own(&saves.read(storage, &name).ok()??).ok()?.main_line().ok()?;
        let result: Message = match line.info.result {
            Some(GameResult::Black) => say!("result-won", color = Color::Black),
            Some(GameResult::White) => say!("result-won", color = Color::White),
            Some(GameResult::Draw) => say!("result-drawn"),
            None => say!("result-none"),
        };
        let (title, moves) = (title(&line), line.plies());
        Some(Listed {
            name,
            title,
            event: line.info.event,
            date: line.info.date,
            moves,
            result: Some(result),
        })
    };
    saves.list(storage, GAMES).into_iter().rev().take(MOST_LISTED).filter_map(listed).collect()
}

/// Every finished game, every earlier study and the `present` one, as a collection in SGF.
pub fn export(
    shelf: &Shelf,
    present: &Study,
    saves: &Saves,
    storage: &dyn Storage,
) -> Result<String> {
    let earlier = shelf.studies.iter().map(|it| it.name.clone());
    let earlier = earlier.filter(|name| Some(name) != shelf.origin.as_ref());
    let mut text = String::new();
    for name in saves.list(storage, GAMES).into_iter().chain(earlier) {
        text.extend(saves.read(storage, &name)?.map(into_text));
    }
    if !present.is_empty() {
        text += &present.to_annotated_record()?.to_sgf();
    }
    ensure!(!text.is_empty(), say!("no-games"));
    Ok(text)
}
