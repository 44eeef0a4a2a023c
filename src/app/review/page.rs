//! A review as a page: the tournament report's board, with a graph of the win rate.

use anyhow::Result;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::Remark;
use crate::game::{Color, Point};
use crate::pages::chart::{Axis, Chart, Dot, Ink};
use crate::pages::viewer;
use crate::records::MainLine;
use crate::records::findings::Ruling;

pub fn render(
    line: &MainLine,
    remarks: &[Remark],
    rulings: &[Ruling],
    ending: &str,
) -> Result<String> {
    let title = match &line.info.names {
        [black, white] if !black.is_empty() => format!("{black} (Black) against {white} (White)"),
        _ => "Game review".to_owned(),
    };
    let lessons = html! {
        p.bar #lessons { button #better { "Better line (B)" } button #refutation { "Refutation (R)" } }
    };
    let body = html! {
        p.hint {
            "This is " (line.terms) ". The graph is Black's win rate. "
            "Left and right arrows step through the game; up and down go from mistake to mistake."
        }
        (graph(remarks))
        div.split {
            (viewer::board(html! {}, lessons))
            div.side.list { table {
                thead { tr { th { "#" } th { "Move" } th { "Then" } th { "Remark" } } }
                tbody { @for (ply, remark) in (1..).zip(remarks) {
                    tr data-ply=(ply) {
                        td { (remark.number) } td { (remark.color()) " " (remark.point) } td { (remark.standing()) }
                        td.wraps.bad[remark.fault().is_some()] { (remark.advice()) }
                    }
                    @for ruling in rulings.iter().filter(|it| it.after == remark.number) {
                        tr { td {} td.wraps.bad[ruling.is_mistake()] colspan="3" { (ruling.words()) } }
                    }
                } }
            } }
        }
    };

    let stone = |at: Point, color: Color| json!({ "at": at, "color": color });
    let (start, end) = (line.position(0)?, line.position(usize::MAX)?);
    let each = |value: &dyn Fn(&Remark) -> Value| remarks.iter().map(value).collect::<Value>();
    let lesson =
        |remark: &Remark| {
            json!(remark.fault().map(
                |it| json!({ "better": it.best.taught(), "refutation": it.played.taught()[1..] })
            ))
        };
    let data = json!({
        "width": line.terms.size.width(),
        "height": line.terms.size.height(),
        "lessons": each(&lesson),
        "replay": {
            "title": "",
            "ending": ending,
            "setup": line.terms.size.points().filter_map(|at| Some(stone(at, start.stone_at(at)?))).collect::<Value>(),
            "moves": each(&|remark| stone(remark.point, remark.color())),
            "notes": each(&|remark| format!("{}. {}", remark.standing(), remark.advice()).into()),
            "five": end.winning_line(),
            "series": [],
        },
    });
    Ok(viewer::page(&title, body, &data.to_string(), include_str!("../../pages/review.js")))
}

fn graph(remarks: &[Remark]) -> Markup {
    let levels = [0.0, 0.5, 1.0].map(|level| (level, format!("{}%", level * 100.0)));
    let plies = Axis::labelled(0.0..=remarks.len().max(1) as f64, []);
    let mut chart = Chart::new(plies, Axis::labelled(0.0..=1.0, levels).with_grid(), 110.0);
    let place =
        |(ply, remark): (usize, &Remark)| Some((ply as f64, remark.blacks_win_rate()?.into()));
    chart.line((1..).zip(remarks).filter_map(place), Ink::Blue);
    for (ply, remark) in (1..).zip(remarks) {
        let Some(at) = place((ply, remark)) else { continue };
        let (ink, radius) = if remark.fault().is_some() { (Ink::Red, 6) } else { (Ink::Blue, 3) };
        let tooltip = Some(format!("{}. {} {}", remark.number, remark.point, remark.advice()));
        chart.dot(Dot { ink, radius, tooltip, ply: Some(ply), ..Dot::at(at) });
    }
    chart.to_markup("Black's win rate")
}
