//! The library's records, review and loaders, as a program outside the crate sees them.

#![cfg(feature = "app")]

use std::io::ErrorKind;

use mizi::{
    Action, Color, Engine, Fault, Game, Limits, Options, Reading, Record, RecordError, Size,
    Source, StopSignal, Variant,
};

fn engine() -> Engine {
    let mut options = Options::default();
    options.load_net(include_bytes!("../samples/net-v3.net")).unwrap();
    Engine::new(options)
}

fn record(text: &str) -> Record {
    Record::parse_text(text, &Reading::default()).unwrap().games.remove(0)
}

#[test]
fn a_game_keeps_its_decisions_and_passes_in_a_record() {
    let mut game = Game::new("soosyrv-8".parse().unwrap(), Size::default());
    let words = "h8 h9 i9 takes-white a1 declares-2 takes-black offers-g7 offers-o1 picks-o1 white-passes c3";
    Action::parse_all(words, Color::Black)
        .unwrap()
        .into_iter()
        .for_each(|it| game.apply(it).unwrap());
    let record = Record::of_game(&game).unwrap();
    assert!(record.game(usize::MAX).unwrap().actions().eq(game.actions()));
    assert_eq!(record.game(2).unwrap().position().moves().len(), 2);
}

#[test]
fn a_record_that_breaks_its_opening_rule_is_a_game_without_one() {
    let game = record("(;RU[outer-open];B[hh];W[ii])").game(usize::MAX).unwrap();
    assert_eq!((game.variant(), game.position().moves().len()), (Variant::default(), 2));
}

#[test]
fn a_missing_file_and_a_bad_record_are_told_apart() {
    let missing = Record::read("no-such-file.sgf".as_ref(), &Reading::default());
    assert!(matches!(missing, Err(RecordError::Io(ErrorKind::NotFound, _))));
    assert!(matches!(
        Record::parse(b"\x1F\x8B\x08 cut", &Reading::default()),
        Err(RecordError::Invalid(_))
    ));
}

#[test]
fn a_review_marks_an_ignored_four_and_annotates_the_record() {
    let (record, limits) = (record("h8 g8 i8 c1 j8 e1 k8 a15 l8"), Limits::default().nodes(2000));
    let review = engine().review(&record, Some(8), &limits, &StopSignal::default()).unwrap();
    let faults = Vec::from_iter(
        review.moves.iter().filter_map(|it| Some((it.number, it.verdict.as_ref()?.fault))),
    );
    assert_eq!(faults, [(8, Some(Fault::IgnoredFour)), (9, None)]);
    assert!(review.annotated.property("MIZI").is_some());
}

#[test]
fn a_turn_follows_the_games_opening_rule_and_a_book_from_bytes() {
    let (mut game, mut engine) =
        (Game::new("outer-open".parse().unwrap(), Size::default()), engine());
    let mut decide = |game: &Game, book: &dyn Fn(&mut Options)| {
        book(engine.options_mut());
        let turn =
            engine.decide(game, &Limits::default().nodes(2000), &StopSignal::default(), |_| {});
        assert!(game.allows(turn.actions[0]));
        turn.report.unwrap().best().source
    };
    decide(&game, &|_| {});
    game.apply(game.stone("g2".parse().unwrap())).unwrap();
    assert_ne!(decide(&game, &|options| options.set("book", "off").unwrap()), Source::Book);
    let book = include_bytes!("../../assets/outer-open.book");
    assert_eq!(decide(&game, &|options| options.load_book(book).unwrap()), Source::Book);
    assert!(Options::default().load_net(book).is_err());
}
