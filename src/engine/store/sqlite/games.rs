//! The table of games, and the index from each position to the games that had it.

use anyhow::{Context, Result};
use rusqlite::{Row, params};

use super::Sqlite;
use super::codec::{key_bytes, key_of, point_bytes, points_of};
use super::connection::PATIENCE;
use crate::engine::store::{Facts, Listing, NewGame, Tally};
use crate::game::{Color, Key, Point, Symmetry};
use crate::sys::files::checksum;

const RESULTS: [Option<Option<Color>>; 4] =
    [None, Some(Some(Color::Black)), Some(Some(Color::White)), Some(None)];
const FACTS: &str = "black, white, event, round, date, result";
/// Of the games with the same moves, this many are compared for facts that one record lacks.
const MOST_COMPARED: u32 = 32;
/// The plays are sorted before they go in, which is ten times as fast. This many take 200 MB.
const MOST_SORTED: usize = 12 << 20;
/// This many keep another writer waiting for about a fifth of a second.
const PLAYS_AT_ONCE: usize = 200_000;

/// A row of `plays`: its position, move, result and game.
type Play = (i64, u16, u8, u32);

impl Sqlite {
    /// Adds those of `games` that it lacks, and returns how many. They count from the next
    /// [`Sqlite::index_games`].
    pub fn add_games(&self, games: &[NewGame]) -> Result<u64> {
        self.in_transaction(Some(PATIENCE), || {
            games.iter().map(|game| self.add_game(game).map(u64::from)).sum()
        })
    }

    fn add_game(&self, NewGame { start, moves, facts, sgf }: &NewGame) -> Result<bool> {
        let ids: Vec<u8> = keys(start, moves).flat_map(|it| it.id().to_le_bytes()).collect();
        let course = checksum(&ids).cast_signed();
        let Facts { black, white, event, round, date, .. } = facts;
        let result = RESULTS.iter().position(|&it| it == facts.result).unwrap_or(0) as u8;
        let some = format!("SELECT {FACTS} FROM games WHERE course = ? LIMIT {MOST_COMPARED}");
        let mut some = self.connection.prepare_cached(&some)?;
        let others: Vec<Facts> = some.query_map([course], facts_of)?.collect::<Result<_, _>>()?;
        let same = format!("SELECT 1 FROM games WHERE (course, {FACTS}) = (?, ?, ?, ?, ?, ?, ?)");
        let own = params![course, black, white, event, round, date, result];
        if others.iter().any(|it| it.agree(facts))
            || self.connection.prepare_cached(&same)?.exists(own)?
        {
            return Ok(false);
        }
        let moves: Vec<u8> = moves.iter().copied().flat_map(point_bytes).collect();
        let start = key_bytes(start, Symmetry::IDENTITY);
        let insert = "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.connection
            .prepare_cached(insert)?
            .execute(&*[own, params![start, moves, sgf]].concat())?;
        Ok(true)
    }

    /// Makes every game count, also those of an import that was killed.
    pub fn index_games(&self) -> Result<()> {
        loop {
            let mut plays = self.in_transaction(None, || self.unindexed_plays())?;
            let Some(&(.., last)) = plays.last() else { return Ok(()) };
            plays.sort_unstable();
            for part in plays.chunks(PLAYS_AT_ONCE) {
                self.in_transaction(Some(PATIENCE), || {
                    let insert = "INSERT OR IGNORE INTO plays VALUES (?, ?, ?, ?)";
                    let mut insert = self.connection.prepare_cached(insert)?;
                    Ok(part.iter().try_for_each(|&play| insert.execute(play).map(drop))?)
                })?;
            }
            let update = "UPDATE indexed SET games = max(games, ?)";
            self.in_transaction(Some(PATIENCE), || Ok(self.connection.execute(update, [last])?))?;
        }
    }

    fn unindexed_plays(&self) -> Result<Vec<Play>> {
        let select = "SELECT number, result, start, moves FROM games
            WHERE number > (SELECT games FROM indexed) ORDER BY number";
        let (mut select, mut plays) = (self.connection.prepare(select)?, Vec::new());
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()?.filter(|_| plays.len() < MOST_SORTED) {
            let (number, result) = (row.get(0)?, row.get(1)?);
            let (start, moves) = course_of(row, 2)?;
            let next = moves.iter().copied().chain([None]);
            let mut last_ply = None;
            for (key, next) in keys(&start, &moves).zip(next) {
                // After two passes a position comes again, and its game must not count twice.
                if last_ply.replace(key.ply()) != Some(key.ply()) || next.is_some() {
                    let form = u16::from_be_bytes(point_bytes(next.map(|at| key.form_of(at))));
                    plays.push((key.id().cast_signed(), form, result, number));
                }
            }
        }
        Ok(plays)
    }

    pub fn each_game(&self, mut visit: impl FnMut(NewGame) -> Result<()>) -> Result<()> {
        let select = format!("SELECT {FACTS}, start, moves, sgf FROM games ORDER BY number");
        let mut select = self.connection.prepare(&select)?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let (start, moves) = course_of(row, 6)?;
            visit(NewGame { start, moves, facts: facts_of(row)?, sgf: row.get(8)? })?;
        }
        Ok(())
    }

    pub(super) fn select_tallies(&self, key: &Key) -> Result<Vec<(Option<Point>, Tally)>> {
        let select =
            "SELECT move, sum(result = 1), sum(result = 2), sum(result = 3), sum(result = 0)
            FROM plays WHERE position = ? AND game <= (SELECT games FROM indexed) GROUP BY move";
        let mut select = self.connection.prepare_cached(select)?;
        let tallies = select.query_map([key.id().cast_signed()], |row| {
            let [black, white, draws, unknown] =
                [1, 2, 3, 4].map(|it| row.get::<_, u32>(it).map(u64::from));
            let point = points_of(&row.get::<_, u16>(0)?.to_be_bytes()).next().flatten();
            Ok((point, Tally { black: black?, white: white?, draws: draws?, unknown: unknown? }))
        })?;
        Ok(tallies.collect::<Result<_, _>>()?)
    }

    pub(super) fn select_games(&self, key: &Key, most: usize) -> Result<Vec<Listing>> {
        let select = format!(
            "SELECT {FACTS}, number, length(moves) / 2 FROM games WHERE number IN (
                SELECT game FROM plays WHERE position = ? AND game <= (SELECT games FROM indexed)
                ORDER BY game DESC LIMIT ?
            ) ORDER BY number DESC"
        );
        let (mut select, most) =
            (self.connection.prepare_cached(&select)?, i64::try_from(most).unwrap_or(-1));
        let games = select.query_map([key.id().cast_signed(), most], |row| {
            Ok(Listing {
                number: row.get(6)?,
                plies: row.get::<_, u16>(7)?.into(),
                facts: facts_of(row)?,
            })
        })?;
        Ok(games.collect::<Result<_, _>>()?)
    }
}

/// Every position of a game, from its start to its end.
fn keys(start: &Key, moves: &[Option<Point>]) -> impl Iterator<Item = Key> {
    let mut moves = moves.iter();
    std::iter::successors(Some(start.clone()), move |key| Some(key.after(*moves.next()?)))
}

fn course_of(row: &Row<'_>, column: usize) -> Result<(Key, Vec<Option<Point>>)> {
    let moves: Vec<_> = points_of(row.get_ref(column + 1)?.as_blob()?).collect();
    let fits = |key: &Key| moves.iter().flatten().all(|&at| key.size.contains(at));
    let start = key_of(row.get_ref(column)?.as_blob()?).filter(fits);
    Ok((start.context("a game of the store is damaged")?, moves))
}

fn facts_of(row: &Row<'_>) -> rusqlite::Result<Facts> {
    let [black, white, event, round, date] = [0, 1, 2, 3, 4].map(|column| row.get(column));
    let result = RESULTS.get(usize::from(row.get::<_, u8>(5)?)).copied().flatten();
    Ok(Facts { black: black?, white: white?, event: event?, round: round?, date: date?, result })
}
