//! The page's files, under their paths in this folder, so that their imports hold in both places.

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!($path))),*] };
}

const FILES: [(&str, &str); 16] = files![
    "board.js",
    "dom.js",
    "graph.js",
    "board/board.css",
    "board/connection.js",
    "board/exchange.js",
    "board/game.js",
    "board/icon.svg",
    "board/index.html",
    "board/main.js",
    "board/messages.js",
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
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((kind, text))
}
