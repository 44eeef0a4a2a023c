//! Records into a store.

use std::path::Path;

use anyhow::{Context, Result};

use crate::engine::store::{Backend, Entry, Facts, NewGame, Sqlite, Store};
use crate::game::{Color, Key, Point, Rule};
use crate::records::study::{ROOT, Study};
use crate::records::{self, GameResult, Hints, MainLine, Notes, Record, Source, points};

const GAMES_AT_ONCE: usize = 2000;

/// Two connections to one store: the games have tables that only the file's own type knows.
pub struct Importer {
    pub file: Sqlite,
    pub store: Store,
    waiting: Vec<NewGame>,
    pub games: u64,
    pub added: u64,
    pub positions: u64,
}

impl Importer {
    pub fn open(path: &Path) -> Result<Self> {
        let (file, store) = (Sqlite::open(path)?, Store::new(Sqlite::open(path)?));
        Ok(Self { file, store, waiting: Vec::new(), games: 0, added: 0, positions: 0 })
    }

    /// A tree of variations with no players is a library, and anything else a game.
    pub fn is_library(record: &Record) -> bool {
        record.tree.variations() > 0 && ["PB", "PW"].iter().all(|it| record.tree.find(it).is_none())
    }

    pub fn game_of(record: &Record) -> Result<NewGame> {
        let line = record.main_line()?;
        let (start, moves) = course(&line)?;
        let ([black, white], info) = (line.info.names.clone(), line.info);
        let result = info.result.map(|result| match result {
            GameResult::Black => Some(Color::Black),
            GameResult::White => Some(Color::White),
            GameResult::Draw => None,
        });
        let facts =
            Facts { black, white, event: info.event, round: info.round, date: info.date, result };
        Ok(NewGame { start, moves, facts, sgf: record.to_sgf() })
    }

    pub fn add_library(&mut self, record: &Record) -> Result<()> {
        add_library(&self.store, record).map(|count| self.positions += count)
    }

    pub fn add_game(&mut self, game: NewGame) -> Result<()> {
        self.waiting.push(game);
        if self.waiting.len() >= GAMES_AT_ONCE { self.write() } else { Ok(()) }
    }

    pub fn add_store(&mut self, other: &Sqlite) -> Result<()> {
        self.positions += self.store.merge_all(|visit| other.each_entry(visit))?;
        other.each_game(|game| self.add_game(game))
    }

    fn write(&mut self) -> Result<()> {
        self.games += self.waiting.len() as u64;
        self.added += self.file.add_games(&std::mem::take(&mut self.waiting))?;
        Ok(())
    }

    /// Until then the games are in the store, but not counted.
    pub fn finish(&mut self) -> Result<()> {
        self.write().and_then(|()| self.file.index_games())
    }
}

/// The moves, up to any stone that is set up among them. One out of turn comes after a pass.
fn course(line: &MainLine) -> Result<(Key, Vec<Option<Point>>)> {
    let setup = line.entries.iter().take_while(|it| it.mover().is_none()).count();
    let start = match setup {
        0 => Key::empty(line.terms.variant.rule, line.terms.size),
        _ => Key::of(line.position(0)?.board()).context("the record has no position")?,
    };
    let played = line.entries[setup..].iter().filter(|it| !matches!(it, records::Entry::ToMove(_)));
    let (mut moves, mut side) = (Vec::new(), start.side());
    for (mover, point) in played.map_while(|it| Some((it.mover()?, it.action()?.point()))) {
        moves.extend((mover != side).then_some(None).into_iter().chain([point]));
        side = !mover;
    }
    Ok((start, moves))
}

/// Every position of the tree, with what people wrote there.
fn add_library(store: &Store, record: &Record) -> Result<u64> {
    let (study, size) = (Study::new(record), record.terms.size);
    let mut stack = vec![(ROOT, Key::empty(record.terms.variant.rule, size))];
    store.merge_all(|visit| {
        while let Some((id, before)) = stack.pop() {
            let node = &study.nodes[id];
            let is_set_up = node.properties().any(|it| ["AB", "AW", "AE", "PL"].contains(&it.name));
            let key = match node.played(size) {
                _ if is_set_up => study.position_at(id).ok().and_then(|it| Key::of(it.board())),
                Some((_, Some(point))) if !before.is_free(point) => None,
                Some((color, point)) => Some(before.with_side(color).after(point)),
                None => Some(before),
            };
            let Some(key) = key else { continue };
            let labels = node.properties().filter(|it| it.name == "LB").filter_map(|it| {
                let value = it.value();
                let (point, text) = value.split_once(':')?;
                Some((points::parse(point, size).filter(|&at| size.contains(at))?, text.to_owned()))
            });
            let comment =
                Some(node.comment()).filter(|it| points::is_remark(it)).unwrap_or_default();
            stack.extend(node.children.iter().map(|&child| (child, key.clone())));
            visit(key, Entry { comment, labels: labels.collect(), ..Entry::default() })?;
        }
        Ok(())
    })
}

/// Takes every tree of a file for a library of `rule`, and returns the number of their positions.
pub fn import_library(store: &Store, path: &Path, rule: Rule) -> Result<u64> {
    let (source, hints, mut count) =
        (Source::File(path.to_owned()), Hints::stating(Some(rule.into()), None), 0);
    source.read_each(hints, &mut Notes::default(), |record| {
        let record = record?;
        record.check_text(|_| true).context("`mizi store import` can take this library")?;
        add_library(store, &record).map(|added| count += added)
    })?;
    Ok(count)
}
