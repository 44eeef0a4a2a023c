//! Books as files, and the choice of moves from them.

use std::collections::BTreeSet;

use super::*;
use crate::game::naive::position;
use crate::game::{
    Canonical, Color, Point, Rule, Size, Symmetry, Variant, format_moves, parse_moves,
};

const SAMPLE: &str = include_str!("../../../tests/samples/book-v1.book");

fn parse(text: &str) -> anyhow::Result<Book> {
    Ok(BookText::new(text.to_owned().into())?.part(|_, _| true))
}

/// Read with every check, which the engine leaves out for these.
fn shipped(purpose: Purpose, variant: Variant) -> Option<Book> {
    BookSource::Shipped
        .find(purpose, variant, Size::default())
        .map(|book| parse(&book.text).unwrap())
}

fn best(book: &Book, moves: &[Point], nodes: u64) -> Vec<Point> {
    book.best_moves(moves, nodes).iter().map(|each| each.point).collect()
}

#[test]
fn each_version_reads_and_the_latest_writes_the_same() {
    let (book, latest) =
        (parse(SAMPLE).unwrap(), include_str!("../../../tests/samples/book-v2.book"));
    assert_eq!(book.entry(&parse_moves("n7 j8").unwrap()).unwrap().visits, 100);
    assert_eq!(parse(latest).unwrap(), book);
    assert_eq!(
        book.to_text(latest.lines().find_map(|it| it.strip_prefix("recipe ")).unwrap()),
        latest
    );
}

#[test]
fn a_book_reads_the_same_as_an_editor_saves_it() {
    let utf16 = format!("\u{FEFF}{SAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{FEFF}{}\u{1A}", SAMPLE.replace('\n', "\r\n")),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace("g2h6 ", " G2H6\t"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let book = BookText::new(crate::sys::files::into_text(bytes).into()).unwrap();
        assert_eq!(book.part(|_, _| true), parse(SAMPLE).unwrap());
        assert_eq!(book.after(&parse_moves("g2").unwrap()).entries.len(), 3);
    }
}

#[test]
fn the_best_moves_are_the_surest_in_every_orientation() {
    let (book, size) = (parse(SAMPLE).unwrap(), Size::default());
    assert_eq!(format_moves(&best(&book, &[], 0), " "), "g2 i2 b7 n7 b9 n9 g14 i14 h2 b8 n8 h14");
    for symmetry in Symmetry::all(size) {
        let [first, reply] = ["g2", "h6"].map(|text| symmetry.apply(text.parse().unwrap(), size));
        assert_eq!(best(&book, &[first], u64::MAX), [reply]);
    }
}

#[test]
fn a_search_that_outweighs_the_book_replaces_it() {
    let mut book = parse(SAMPLE).unwrap();
    let line = parse_moves("g2 h6 h5").unwrap();
    let mut entry = book.entry(&line[..2]).unwrap().clone();
    book.entries.insert(Canonical::new(&line, Size::default()), entry.clone());
    entry.moves.push(line[2]);
    book.entries.insert(Canonical::new(&line[..2], Size::default()), entry);
    assert_eq!(best(&book, &line[..2], 100 * 32_000), [line[2]]);
    assert_eq!(best(&book, &line[..2], 101 * 32_000), []);
}

#[test]
fn a_damaged_book_names_its_fault() {
    for (sound, damaged, fault) in [
        ("mizi-book 1", "MIZI-NET", "it is not a Mizi book"),
        ("book 1", "book 3", "version 3 needs a newer Mizi"),
        ("nodes 32000", "nodes 0", "width and nodes must be at least 1"),
        ("size 15x15\n", "", "its size is missing"),
        ("end\n", "", "it is cut short"),
        ("end\n", "end\nend\n", "there is more after its end, at line 16"),
        ("a1 4", "h2 4", "line 15 repeats a position"),
        ("a1 4", "h8 4", "line 11: h8 is not on the outer two lines"),
        ("a1 4", "o1 4", "line 11: its stones should read a1"),
        ("a1 4", "a1 0", "line 11: visits are a whole number from 1"),
        ("0.9000", "NaN", "line 11: a score is from 0 to 1"),
        ("h6h7", "h6g2", "line 12: g2 is there twice"),
        ("h6h7", "h6p7", "line 12: p7 is off the board"),
        ("plies 6", "plies 1", "line 12: it goes past the horizon"),
        (" h6h7", "", "line 12: a position has six fields"),
    ] {
        assert_eq!(format!("{:#}", parse(&SAMPLE.replace(sound, damaged)).unwrap_err()), fault);
    }
}

#[test]
fn only_a_board_from_an_ordinary_game_has_moves_to_look_up() {
    let moves =
        |black, white, side| moves_to(position(Rule::Freestyle, black, white, side).board());
    assert_eq!(moves("g2", "h6", Color::Black), parse_moves("g2 h6").ok());
    assert_eq!(moves("g2", "h6", Color::White), None);
    assert_eq!(moves("g2 h6", "", Color::Black), None);
}

#[test]
fn the_shipped_books_answer_every_first_move_and_have_many_offers() {
    let size = Size::default();
    let find = |purpose, rule: &str| shipped(purpose, rule.parse().unwrap());
    for rule in ["outer-open", "outer-open-exact"] {
        let book = find(Purpose::Moves, rule).unwrap();
        assert!(!best(&book, &[], u64::MAX).is_empty());
        for first in Variant::OUTER_OPEN.first_moves(size) {
            assert!(!best(&book, &[first], u64::MAX).is_empty(), "{first}");
        }
    }
    for rule in ["freestyle", "standard"] {
        let entries = find(Purpose::Offers, rule).unwrap().entries;
        assert!(
            entries.iter().filter(|(at, it)| Book::is_fit_to_offer(at, it)).count() >= 20,
            "{rule}"
        );
        assert!(find(Purpose::Moves, rule).is_none());
    }
}

#[test]
fn the_shipped_outer_open_book_branches_into_many_lines() {
    let size = Size::default();
    let book = shipped(Purpose::Moves, Variant::OUTER_OPEN).unwrap();
    let firsts = parse_moves("e2 f2 g2 h2").unwrap();
    let mut lines: BTreeSet<_> = firsts.iter().map(|&it| Canonical::new(&[it], size)).collect();
    for _ in 0..6 {
        let answered = lines.iter().map(Canonical::moves).flat_map(|line| {
            best(&book, line, 0).into_iter().map(move |point| Canonical::after(line, point, size))
        });
        lines = answered.collect();
    }
    assert!(lines.len() >= 50, "{}", lines.len());
}

#[test]
fn the_part_of_a_shipped_book_that_is_read_for_a_move_gives_the_same_moves() {
    let (variant, size) = (Variant::OUTER_OPEN, Size::default());
    let whole = shipped(Purpose::Moves, variant).unwrap();
    for stones in whole.entries.keys().step_by(37) {
        let part =
            BookSource::Shipped.find(Purpose::Moves, variant, size).unwrap().after(stones.moves());
        assert!(part.entries.len() < 100 && part.entry(stones.moves()).is_some());
        assert_eq!(part.moves_after(stones.moves()), whole.moves_after(stones.moves()));
    }
}
