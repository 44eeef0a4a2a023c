//! The page's types are generated from the Rust ones, and its words are all in the catalogue.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use ts_rs::{Config, TS};

use super::messages::*;
use crate::app::explorer::{Explored, ExploredMove, ListedGame};
use crate::app::message::{Argument, Message};
use crate::app::table::Level;
use crate::game::{Color, Point, Size, Variant};
use crate::pages::assets::CATALOGUE;
use crate::records::findings::Line;

#[test]
fn the_pages_types_are_the_present_ones() {
    let config = Config::new().with_large_int("number");
    macro_rules! declared {
        ($($kind:ty),*) => { [$(format!("export {}\n", <$kind>::decl(&config))),*].concat() };
    }
    let types = declared!(
        Color,
        Point,
        Size,
        Variant,
        Level,
        Line,
        Message,
        Argument,
        Room,
        Request,
        GameRequest,
        NewGame,
        StudyRequest,
        Turning,
        Update,
        Stone,
        Label,
        Scene,
        ClockView,
        Whose,
        Choice,
        GameView,
        NodeView,
        Column,
        Collection,
        StudyView,
        FindingView,
        BookView,
        SearchKind,
        SearchView,
        Listed,
        PuzzleRequest,
        PuzzleStage,
        PuzzleView,
        Explored,
        ExploredMove,
        ListedGame
    );
    let text = format!("// Generated from messages.rs by `cargo test types`.\n\n{types}")
        .replace(" \n", "\n");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/pages/board/messages.d.ts");
    if fs::read_to_string(&path).unwrap_or_default() != text {
        fs::write(&path, text).unwrap();
        panic!("{} was out of date, and has been written again", path.display());
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn the_catalogue_has_every_code_and_no_other() {
    let catalogue: BTreeMap<String, String> = serde_json::from_str(CATALOGUE).unwrap();
    let paths = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let code =
        paths.iter().filter(|path| path.extension().is_some_and(|it| it == "rs" || it == "js"));
    let text: String = code.map(|path| fs::read_to_string(path).unwrap()).collect();
    let calls = Regex::new(r#"\bsay!?\(\s*"([a-z0-9-]+)""#).unwrap();
    let used: BTreeSet<&str> =
        calls.captures_iter(&text).map(|it| it.get(1).unwrap().as_str()).collect();
    let missing: Vec<_> = used.iter().filter(|code| !catalogue.contains_key(**code)).collect();
    // The page makes these from a name.
    let is_made =
        |code: &str| ["rule-", "searching-", "proof-"].iter().any(|it| code.starts_with(it));
    let unused: Vec<_> =
        catalogue.keys().filter(|code| !used.contains(code.as_str()) && !is_made(code)).collect();
    assert!(
        missing.is_empty() && unused.is_empty(),
        "{missing:?} are missing, and {unused:?} unused"
    );
}
