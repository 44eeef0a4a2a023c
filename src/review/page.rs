//! A review as a page: the tournament report's board, with a graph of the win rate.

use anyhow::Result;
use maud::{Markup, html};

use super::Remark;
use crate::arena::report::viewer::{self, Replay};
use crate::records::Record;

const WIDTH: f32 = 760.0;
const HEIGHT: f32 = 150.0;
const LEFT: f32 = 46.0;
const TOP: f32 = 10.0;

pub fn render(record: &Record, remarks: &[Remark]) -> Result<String> {
    let title = match &record.names {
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
    let describe =
        |r: &Remark| (r.played.x(), r.played.y(), format!("Black {}. {}", percent(r), r.advice()));
    let moves = remarks.iter().map(describe).collect();
    let replay =
        Replay { title: String::new(), ending: record.ending.clone(), moves, log: Vec::new() };
    Ok(viewer::page(&title, body, record.size, &[replay])?.into_string())
}

fn graph(remarks: &[Remark]) -> Markup {
    let x = |ply: usize| {
        (LEFT + (WIDTH - LEFT - 10.0) * ply as f32 / remarks.len().max(1) as f32).round()
    };
    let y = |win_rate: f32| (TOP + HEIGHT * (1.0 - win_rate)).round();
    let curve: Vec<String> = (1..)
        .zip(remarks)
        .map(|(ply, r)| format!("{},{}", x(ply), y(r.blacks_win_rate())))
        .collect();
    html! {
        svg.plot viewBox={ "0 0 " (WIDTH) " " (HEIGHT + 2.0 * TOP) } role="img" aria-label="Black's win rate" {
            @for level in [0.0, 0.5, 1.0] {
                line.grid x1=(LEFT) x2=(WIDTH) y1=(y(level)) y2=(y(level)) {}
                text x=(LEFT - 6.0) y=(y(level) + 4.0) text-anchor="end" { (level * 100.0) "%" }
            }
            polyline.interval points=(curve.join(" ")) {}
            @for (ply, remark) in (1..).zip(remarks) {
                @let is_marked = remark.mark().is_some();
                circle.estimate.marked[is_marked] data-game="0" data-ply=(ply)
                    cx=(x(ply)) cy=(y(remark.blacks_win_rate())) r=(if is_marked { 6 } else { 3 }) {
                    title { (ply) ". " (remark.played) " " (remark.advice()) }
                }
            }
        }
    }
}
