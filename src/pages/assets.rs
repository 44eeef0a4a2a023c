//! The page's files, under their paths in this folder, so that their imports hold in both places.

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!($path))),*] };
}

/// The words of every message, by its code.
pub const CATALOGUE: &str = include_str!("board/en.json");

const FILES: [(&str, &str); 29] = files![
    "board.js",
    "dom.js",
    "graph.js",
    "board/board.css",
    "board/connection.js",
    "board/exchange.js",
    "board/explorer.js",
    "board/game.js",
    "board/puzzle.js",
    "board/icon.svg",
    "board/index.html",
    "board/main.js",
    "board/link.js",
    "board/lists.js",
    "board/dialogs.js",
    "board/notices.js",
    "board/slips.js",
    "board/words.js",
    "board/comment.js",
    "board/en.json",
    "board/ja.json",
    "board/ru.json",
    "board/zh.json",
    "board/language.js",
    "board/search.js",
    "board/settings.js",
    "board/stage.js",
    "board/study.js",
    "board/tree.js",
];

/// The media type and the text of the file at `path`, where no path is the page itself.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let path = if path.is_empty() { "board/index.html" } else { path };
    let (name, text) = FILES.into_iter().find(|&(name, _)| name == path)?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((kind, text))
}
