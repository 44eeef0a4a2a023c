//! A self-contained page with a board that replays games.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::sys::files::read_text;

/// The modules that every such page starts with, each after those that it imports.
const MODULES: [&str; 4] = [
    include_str!("dom.js"),
    include_str!("board.js"),
    include_str!("graph.js"),
    include_str!("viewer.js"),
];

/// The board, its controls and its graph, for `viewer.js`.
pub fn board(legend: Markup, below: Markup) -> Markup {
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
            div #chart {
                svg #graph role="img" aria-label="Black's win rate after each move" {}
                p.hint { (legend) }
            }
            p #note aria-live="polite" {}
            p #ending {}
            (below)
        }
    }
}

/// Whether the file is such a page, which holds nothing that Mizi cannot make again.
pub fn is_page(path: &std::path::Path) -> bool {
    read_text(path).is_ok_and(|text| {
        text.starts_with(DOCTYPE.0) && text.contains(r#"<div id="viewer"><h3 id="title">"#)
    })
}

/// `json` is what `pageData()` gives to `script`, a module that may import the shared ones.
pub fn page(title: &str, body: Markup, json: &str, script: &str) -> String {
    // A page that is opened from a file cannot import, so the modules are joined into one.
    let lines = MODULES.into_iter().chain([script]).flat_map(str::lines);
    let code: Vec<&str> = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = html! {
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
                // With no `<` in it, nothing that a brain said can close the script element.
                script #data type="application/json" { (PreEscaped(json.replace('<', "\\u003c"))) }
                script type="module" { (PreEscaped(code.join("\n"))) }
            }
        }
    };
    page.into_string()
}
