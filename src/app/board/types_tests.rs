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
use crate::game::{Color, Point, Position, Rule, Size, Variant, opening_name};
use crate::pages::assets::{CATALOGUE, find};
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
        ListedGame,
        Link
    );
    let text =
        format!("// Generated from src/app/board/messages by `cargo test types`.\n\n{types}")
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
    let is_made = |code: &str| {
        ["rule-", "searching-", "proof-", "action-"].iter().any(|it| code.starts_with(it))
    };
    let unused: Vec<_> =
        catalogue.keys().filter(|code| !used.contains(code.as_str()) && !is_made(code)).collect();
    assert!(
        missing.is_empty() && unused.is_empty(),
        "{missing:?} are missing, and {unused:?} unused"
    );
}

/// The English that `translatePage` looks up, but for the names of keys.
fn words_of_the_page() -> Vec<String> {
    let untranslated = Regex::new(r#"<(title|dt|[^>]*translate="no")>[^<]*"#).unwrap();
    let page = untranslated.replace_all(find("").unwrap().1, "<x>");
    let words = Regex::new(r#">([^<>]+)<|(?:title|aria-label|placeholder)="([^"]+)""#).unwrap();
    let is_key = Regex::new("^(Ctrl-.|. Home|. End|Space|Escape|Delete)$").unwrap();
    let words =
        words.captures_iter(&page).map(|it| it.get(1).or(it.get(2)).unwrap().as_str().trim());
    words
        .filter(|it| it.contains(char::is_alphabetic) && !is_key.is_match(it))
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_language_has_every_word_with_its_arguments() {
    let read = |text| serde_json::from_str::<BTreeMap<String, String>>(text).unwrap();
    let mut english = read(CATALOGUE);
    let rules =
        Vec::from_iter(english.keys().filter_map(|it| it.strip_prefix("rule-")).map(str::to_owned));
    let (size, centre) = (Size::default(), Size::default().centre());
    let starts = size
        .around(centre, 1)
        .flat_map(|second| size.around(centre, 2).map(move |third| [centre, second, third]));
    let openings = starts
        .filter_map(|moves| opening_name(&Position::from_moves(Rule::Renju, size, &moves).ok()?));
    let openings = openings.map(|name| name.split_once(' ').unwrap().1.to_owned());
    english.extend(
        words_of_the_page().into_iter().chain(rules).chain(openings).map(|it| (it, String::new())),
    );

    let shape = |words: &BTreeMap<String, String>| -> BTreeSet<(String, BTreeSet<String>)> {
        let arguments =
            |text: &str| text.split(['{', '}']).skip(1).step_by(2).map(str::to_owned).collect();
        words.iter().map(|(key, text)| (key.clone(), arguments(text))).collect()
    };
    let list =
        find("board/language.js").unwrap().1.lines().find(|it| it.contains("LANGUAGES =")).unwrap();
    let languages = Vec::from_iter(
        Regex::new(r#"(\w+): ""#).unwrap().captures_iter(list).map(|it| it[1].to_owned()),
    );
    assert!(languages.len() >= 4 && languages[0] == "en");
    for language in &languages[1..] {
        let (wanted, found) =
            (shape(&english), shape(&read(find(&format!("board/{language}.json")).unwrap().1)));
        let (missing, extra) = (&wanted - &found, &found - &wanted);
        assert!(
            missing.is_empty() && extra.is_empty(),
            "{language} lacks {missing:?}, and should not have {extra:?}"
        );
    }
}
