//! The table of positions.

use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{OptionalExtension, Row, params};

use super::Sqlite;
use super::codec::{key_bytes, key_of};
use crate::engine::store::{Backend, Claim, Entry, Estimate, Listing, Proved, Tally};
use crate::engine::tactics::Proof;
use crate::game::{Bitboard, Key, Point, Size, format_moves, parse_moves};

const DAMAGED: &str = "an entry of the store is damaged";

impl Backend for Sqlite {
    fn get(&self, key: &Key) -> Result<Option<Entry>> {
        let mut select = self.connection.prepare_cached("SELECT * FROM positions WHERE id = ?")?;
        let read = |row: &Row<'_>| {
            let is_same = row.get_ref(1)?.as_blob()? == key_bytes(key, key.symmetry());
            Ok(is_same.then(|| entry_of(row, key)))
        };
        select.query_row([key.id().cast_signed()], read).optional()?.flatten().transpose()
    }

    fn put(&self, key: &Key, entry: &Entry) -> Result<()> {
        let Entry { proved, estimate, claim, comment, labels } =
            &entry.clone().turned(key.symmetry(), key.size);
        let (proved, estimate) = (proved.as_ref(), estimate.as_ref());
        let signed = |it: Proof| i32::from(it.plies()) * if it.is_win() { 1 } else { -1 };
        let labels: String =
            labels.iter().map(|(at, it)| format!("{at} {}\n", it.replace('\n', " "))).collect();
        let insert = "REPLACE INTO positions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.connection.prepare_cached(insert)?.execute(params![
            key.id().cast_signed(),
            key_bytes(key, key.symmetry()),
            proved.map(|it| signed(it.proof)),
            proved.map(|it| format_moves(&it.line, "")),
            estimate.map(|it| it.win_rate),
            estimate.map(|it| it.draw_rate),
            estimate.map(|it| i64::try_from(it.nodes).unwrap_or(i64::MAX)),
            estimate.map(|it| it.net),
            estimate.map(|it| format_moves(&it.line, "")),
            claim.map(|it| it.label),
            claim.map(|it| it.value),
            claim.map(|it| it.depth),
            claim.map(|it| it.bound),
            Some(comment).filter(|it| !it.is_empty()),
            Some(labels).filter(|it| !it.is_empty()),
        ])?;
        Ok(())
    }

    fn remove(&self, key: &Key) -> Result<()> {
        let mut delete = self.connection.prepare_cached("DELETE FROM positions WHERE id = ?")?;
        Ok(delete.execute([key.id().cast_signed()]).map(drop)?)
    }

    fn each_entry(&self, visit: &mut dyn FnMut(Key, Entry) -> Result<()>) -> Result<()> {
        let mut select = self.connection.prepare("SELECT * FROM positions")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let key = key_of(row.get_ref(1)?.as_blob()?).context(DAMAGED)?;
            let entry = entry_of(row, &key)?;
            visit(key, entry)?;
        }
        Ok(())
    }

    fn ids(&self) -> Result<Vec<u64>> {
        let mut select = self.connection.prepare("SELECT id FROM positions")?;
        let ids = select.query_map([], |row| row.get(0).map(i64::cast_unsigned))?;
        Ok(ids.collect::<Result<_, _>>()?)
    }

    fn transact(
        &self,
        patience: Option<Duration>,
        work: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        self.in_transaction(patience, work)
    }

    fn changes(&self) -> u64 {
        self.connection.total_changes()
    }

    fn tallies(&self, key: &Key) -> Result<Vec<(Option<Point>, Tally)>> {
        self.select_tallies(key)
    }

    fn games(&self, key: &Key, most: usize) -> Result<Vec<Listing>> {
        self.select_games(key, most)
    }

    fn game(&self, number: u32) -> Result<Option<String>> {
        let select = "SELECT sgf FROM games WHERE number = ?";
        Ok(self.connection.query_row(select, [number], |row| row.get(0)).optional()?)
    }
}

/// The search plays these lines unchecked, so a row that is not sound is refused.
fn entry_of(row: &Row<'_>, key: &Key) -> Result<Entry> {
    let read = || {
        let text =
            |column| row.get::<_, Option<String>>(column).ok().map(Option::unwrap_or_default);
        let line = |column| {
            let line = parse_moves(&text(column)?).ok()?;
            let is_distinct = line.iter().copied().collect::<Bitboard>().len() == line.len();
            (is_distinct && line.iter().all(|&at| key.size.contains(at))).then_some(line)
        };
        let rate = |column| row.get(column).ok().filter(|it: &f32| (0.0..=1.0).contains(it));
        let mut entry = Entry { comment: text(13)?, ..Entry::default() };
        if let Some(signed) = row.get::<_, Option<i16>>(2).ok()? {
            let plies = signed.unsigned_abs();
            (1..=2 * Size::MAX_AREA).contains(&plies.into()).then_some(())?;
            let proof = if signed > 0 { Proof::Win(plies) } else { Proof::Loss(plies) };
            entry.proved = Some(Proved { proof, line: line(3)? });
        }
        if let Some(nodes) = row.get::<_, Option<i64>>(6).ok()? {
            let (nodes, net) = (nodes.try_into().ok()?, row.get(7).ok()?);
            entry.estimate = Some(Estimate {
                win_rate: rate(4)?,
                draw_rate: rate(5)?,
                nodes,
                net,
                line: line(8)?,
            });
        }
        if let Some(label) = row.get(9).ok()? {
            let (value, depth, bound) = (row.get(10).ok()?, row.get(11).ok()?, row.get(12).ok()?);
            entry.claim = Some(Claim { label, value, depth, bound });
        }
        for label in text(14)?.lines() {
            let (point, text) = label.split_once(' ')?;
            let point = point.parse().ok().filter(|&it| key.size.contains(it))?;
            entry.labels.insert(point, text.to_owned());
        }
        let mut entry = entry.turned(key.symmetry().inverse(), key.size);
        let is_free = entry.lines_mut().flatten().all(|at| key.is_free(*at));
        is_free.then_some(entry)
    };
    read().context(DAMAGED)
}
