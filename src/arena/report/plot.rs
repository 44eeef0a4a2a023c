//! Ratings and their intervals, as a chart.

use maud::Markup;

use crate::arena::ranking::Row;
use crate::arena::stats::ratings::Elo;
use crate::pages::chart::{Axis, Chart, Dot, Ink};

const ROW_HEIGHT: f64 = 28.0;
const MAX_LABEL_CHARS: usize = 24;

pub fn ratings(rows: &[Row]) -> Markup {
    let rows: Vec<(&str, Elo)> =
        rows.iter().filter_map(|row| Some((&*row.name, row.elo?))).collect();
    if rows.is_empty() {
        return Markup::default();
    }
    let level = |rank: usize| (rows.len() - rank) as f64 - 0.5;
    let name = |(rank, (name, _)): (usize, &(&str, Elo))| {
        (level(rank), name.chars().take(MAX_LABEL_CHARS).collect())
    };
    let names = Axis::labelled(0.0..=rows.len() as f64, rows.iter().enumerate().map(name));
    let elos = Axis::spanning(rows.iter().flat_map(|(_, elo)| [elo.low, elo.high]));
    let mut chart = Chart::new(elos, names, ROW_HEIGHT * rows.len() as f64);
    for (rank, (_, elo)) in rows.iter().enumerate() {
        chart.line([(elo.low, level(rank)), (elo.high, level(rank))], Ink::Blue);
        chart.dot(Dot { tooltip: Some(elo.to_string()), ..Dot::at((elo.estimate, level(rank))) });
    }
    chart.to_markup("Elo with 95% intervals")
}
