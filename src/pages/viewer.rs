//! A self-contained page with a board that replays games.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use crate::game::{Color, Point, Size};

/// A game as the page's script wants it.
#[derive(Serialize)]
pub struct Replay {
    pub title: String,
    pub ending: String,
    /// The stones that are there before the first move.
    pub setup: Vec<Stone>,
    /// Each with what to say about it.
    pub moves: Vec<(Stone, String)>,
    pub log: Vec<String>,
}

/// A column, a row, and 0 for Black or 1 for White.
#[derive(Serialize)]
pub struct Stone(usize, usize, usize);

impl Stone {
    pub fn new(point: Point, color: Color) -> Self {
        Self(point.x(), point.y(), color.index())
    }
}

/// The board and its controls. Anywhere on the page, an element with `data-game` opens that
/// replay when it is clicked, at `data-ply` if it has one.
pub fn board() -> Markup {
    html! {
        div #viewer {
            h3 #title {}
            svg #board role="img" aria-label="The board" {}
            div #controls {
                button #first title="First move (Home)" { "|<" }
                button #back title="Back (Left arrow)" { "<" }
                input #ply type="range" min="0" aria-label="Move";
                button #forward title="Forward (Right arrow)" { ">" }
                button #last title="Last move (End)" { ">|" }
            }
            p #note {}
            p #ending {}
            pre #log {}
        }
    }
}

pub fn page(title: &str, body: Markup, size: Size, replays: &[Replay]) -> Result<Markup> {
    let data =
        serde_json::json!({ "width": size.width(), "height": size.height(), "games": replays });
    // With no `<` in it, nothing that a brain said can close the script element.
    let data = serde_json::to_string(&data)?.replace('<', "\\u003c");
    Ok(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("viewer.css"))) }
            }
            body {
                h1 { (title) }
                (body)
                script #data type="application/json" { (PreEscaped(data)) }
                script { (PreEscaped(include_str!("viewer.js"))) }
            }
        }
    })
}
