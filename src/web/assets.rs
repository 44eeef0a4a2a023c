//! The page's files, under their paths in `src`, so that their imports hold in both places.

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("../", $path)))),*] };
}

const FILES: [(&str, &str); 16] = files![
    "pages/board.js",
    "pages/dom.js",
    "pages/graph.js",
    "web/page/board.css",
    "web/page/connection.js",
    "web/page/exchange.js",
    "web/page/game.js",
    "web/page/icon.svg",
    "web/page/index.html",
    "web/page/main.js",
    "web/page/messages.js",
    "web/page/search.js",
    "web/page/settings.js",
    "web/page/stage.js",
    "web/page/study.js",
    "web/page/tree.js",
];

/// The media type and the text of the file at `path`, where no path is the page itself.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let path = if path.is_empty() { "web/page/index.html" } else { path };
    let (name, text) = FILES.into_iter().find(|&(name, _)| name == path)?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((kind, text))
}
