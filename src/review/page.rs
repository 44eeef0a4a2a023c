//! A review as a page: the tournament report's board, with a graph of the win rate.

use anyhow::Result;
use maud::{Markup, html};

use super::Remark;
use crate::pages::chart::{Axis, Chart, Dot, Ink};
use crate::pages::viewer::{self, Replay, Stone};
use crate::records::MainLine;

pub fn render(record: &MainLine, remarks: &[Remark]) -> Result<String> {
    let title = match &record.info.names {
        [black, white] if !black.is_empty() => format!("● {black}, ○ {white}"),
        _ => "Game review".to_owned(),
    };
    let percent = |remark: &Remark| format!("{:.0}%", remark.blacks_win_rate() * 100.0);
    let body = html! {
        p.hint { "Black's win rate after each move. Click a move, or step with the arrow keys." }
        (graph(remarks))
        div.split {
            (viewer::board())
            div.list { table {
                tr { th { "#" } th { "Move" } th { "Black" } th { "Remark" } }
                @for (ply, remark) in (1..).zip(remarks) {
                    tr data-game="0" data-ply=(ply) {
                        td { (ply) } td { (remark.color) " " (remark.played) } td { (percent(remark)) }
                        td.bad[remark.mark().is_some()] { (remark.advice()) }
                    }
                }
            } }
        }
    };
    let describe = |r: &Remark| {
        (Stone::new(r.played, r.color), format!("Black {}. {}", percent(r), r.advice()))
    };
    let start = record.position(0)?;
    let setup =
        record.size.points().filter_map(|at| Some(Stone::new(at, start.stone_at(at)?))).collect();
    let moves = remarks.iter().map(describe).collect();
    let replay = Replay {
        title: String::new(),
        ending: record.info.comment.clone(),
        setup,
        moves,
        log: Vec::new(),
    };
    Ok(viewer::page(&title, body, record.size, &[replay])?.into_string())
}

fn graph(remarks: &[Remark]) -> Markup {
    let levels = [0.0, 0.5, 1.0].map(|level| (level, format!("{}%", level * 100.0)));
    let plies = Axis::labelled(0.0..=remarks.len().max(1) as f64, []);
    let mut chart = Chart::new(plies, Axis::labelled(0.0..=1.0, levels).with_grid(), 150.0);
    let place = |(ply, remark): (usize, &Remark)| (ply as f64, remark.blacks_win_rate().into());
    chart.line((1..).zip(remarks).map(place), Ink::Blue);
    for (ply, remark) in (1..).zip(remarks) {
        let (ink, radius) = if remark.mark().is_some() { (Ink::Red, 6) } else { (Ink::Blue, 3) };
        let tooltip = Some(format!("{ply}. {} {}", remark.played, remark.advice()));
        let replay = Some((0, ply));
        chart.dot(Dot { ink, radius, tooltip, replay, ..Dot::at(place((ply, remark))) });
    }
    chart.to_markup("Black's win rate")
}
