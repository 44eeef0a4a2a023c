//! A review as a page: the tournament report's board, with a graph of the win rate.

use anyhow::Result;
use maud::html;
use serde_json::{Value, json};

use super::Remark;
use crate::game::{Color, Point};
use crate::pages::viewer;
use crate::records::MainLine;

pub fn render(record: &MainLine, remarks: &[Remark]) -> Result<String> {
    let title = match &record.info.names {
        [black, white] if !black.is_empty() => format!("● {black}, ○ {white}"),
        _ => "Game review".to_owned(),
    };
    let percent = |remark: &Remark| format!("{:.0}%", remark.blacks_win_rate() * 100.0);
    let body = html! {
        p.hint { "Black's win rate after each move. Click a move, or step with the arrow keys." }
        div.split {
            (viewer::board(html! {}, html! {}))
            div.side.list { table {
                thead { tr { th { "#" } th { "Move" } th { "Black" } th { "Remark" } } }
                tbody #rows { @for (ply, remark) in (1..).zip(remarks) {
                    tr data-ply=(ply) {
                        td { (ply) } td { (remark.color) " " (remark.played) } td { (percent(remark)) }
                        td.bad[remark.mark().is_some()] { (remark.advice()) }
                    }
                } }
            } }
        }
    };
    let stone = |at: Point, color: Color| json!({ "at": at.to_string(), "color": color.to_string().to_lowercase() });
    let start = record.position(0)?;
    let each = |value: &dyn Fn(&Remark) -> Value| remarks.iter().map(value).collect::<Value>();
    let rates = [None].into_iter().chain(remarks.iter().map(|it| Some(it.blacks_win_rate())));
    let replay = json!({
        "title": "",
        "ending": record.info.comment,
        "setup": record.size.points().filter_map(|at| Some(stone(at, start.stone_at(at)?))).collect::<Value>(),
        "moves": each(&|remark| stone(remark.played, remark.color)),
        "notes": each(&|remark| format!("Black {}. {}", percent(remark), remark.advice()).into()),
        "five": [],
        "series": [{ "rates": rates.collect::<Value>(), "ink": "#2f6fde" }],
    });
    let data =
        json!({ "width": record.size.width(), "height": record.size.height(), "replay": replay });
    Ok(viewer::page(&title, body, &data.to_string(), include_str!("review.js")))
}
