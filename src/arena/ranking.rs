//! The table: who is ahead of whom.

use serde::Serialize;

use super::Standings;
use super::standings::Tally;
use crate::arena::stats::ratings::{self, Elo, Meeting};

pub const TIE_BREAK: &str = "Equal scores are parted by the games among the tied engines, then by \
    Sonneborn-Berger, then by wins. Engines that are still level share a rank.";

/// A line of the table. An engine with no games has no rank, score or rating.
#[derive(Serialize)]
pub struct Row {
    #[serde(skip)]
    pub engine: usize,
    pub rank: Option<usize>,
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    pub points: f64,
    pub score: Option<f64>,
    pub elo: Option<Elo>,
}

impl Standings<'_> {
    /// The engines that have not withdrawn, best first.
    pub fn table(&self) -> Vec<Row> {
        let names = self.names();
        let row = |(&engine, elo): (&usize, Elo)| {
            let tally = self.total(engine);
            let (name, score) = (names[engine].clone(), tally.score());
            Row {
                engine,
                rank: None,
                name,
                tally,
                points: tally.points(),
                score,
                elo: score.map(|_| elo),
            }
        };
        let rows: Vec<Row> = self.field.iter().zip(self.ratings()).map(row).collect();
        let keys: Vec<[f64; 4]> = rows.iter().map(|row| self.merits(row, &rows)).collect();
        let rank = |(row, key): (Row, &[f64; 4])| {
            let rank = row.score.map(|_| 1 + keys.iter().filter(|&other| other > key).count());
            Row { rank, ..row }
        };
        let mut rows: Vec<Row> = rows.into_iter().zip(&keys).map(rank).collect();
        rows.sort_by_key(|row| row.rank.unwrap_or(usize::MAX));
        rows
    }

    /// What ranks an engine, the weightiest first.
    fn merits(&self, row: &Row, rows: &[Row]) -> [f64; 4] {
        let against = |other: &Row| self.crosstable[row.engine][other.engine];
        let among_tied: Tally =
            rows.iter().filter(|other| other.score == row.score).map(against).sum();
        let sonneborn_berger =
            rows.iter().map(|other| against(other).points() * other.points).sum();
        [
            row.score.unwrap_or(-1.0),
            among_tied.score().unwrap_or(0.5),
            sonneborn_berger,
            row.tally.wins.into(),
        ]
    }

    /// For each engine of the field, from the games that are no repeats.
    fn ratings(&self) -> Vec<Elo> {
        let meeting = |pairing @ [a, b]: [usize; 2]| {
            let engines = pairing.map(|engine| self.field.partition_point(|&it| it < engine));
            let tally = self.distinct[a][b];
            Meeting { engines, games: tally.games.into(), points: tally.points() }
        };
        let meetings: Vec<Meeting> = self.event.pairings().into_iter().map(meeting).collect();
        ratings::fit(self.field.len(), &meetings)
    }
}
