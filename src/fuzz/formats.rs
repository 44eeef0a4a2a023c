//! Whatever a file holds, it is refused, or else it works and reads back as it is written.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{light_options, may_name_a_file};
use crate::app::explorer::Explored;
use crate::app::puzzles::Posed;
use crate::brain::config::apply_file;
use crate::engine::book::{BookSource, BookText};
use crate::engine::eval::EvalSource;
use crate::engine::eval::net::weights::Weights;
use crate::engine::eval::net::{Lineage, Net, Shape};
use crate::engine::search::{Limits, StopSignal};
use crate::engine::store::{Sqlite, Store, yixin};
use crate::engine::{Engine, Options};
use crate::game::{Game, Key, Position, Rule, Size, parse_moves};
use crate::learn::dataset::{DataSet, frame, header};
use crate::learn::train::example::{Boards, Example};
use crate::learn::train::sample::Sample;
use crate::sys::files::{decode_text, into_text};

fn few_nodes() -> Limits {
    Limits::default().nodes(300)
}

fn play_a_move(options: Options) {
    let moves = parse_moves("h8 i9 j8 i8 i7").expect("these are points");
    let game = Position::from_moves(Rule::Renju, Size::default(), &moves);
    let mut game = game.expect("these are moves");
    let report = Engine::new(options).search(&game, &few_nodes()).expect("the game is not over");
    game.play(report.best_move()).expect("the move is legal");
}

/// `mizi.conf`.
pub fn config(bytes: &[u8]) {
    let (text, mut options) = (decode_text(bytes), light_options());
    if !may_name_a_file(&text) {
        apply_file(&mut options, &text);
        play_a_move(options);
    }
}

/// A checksum stops random changes at the door, so the bytes serve as a sound net's weights too.
pub fn net(bytes: &[u8]) {
    // Or else the holes that the nets leave in the heap soon pass the fuzzer's limit.
    crate::sys::memory::keep_heap_small();
    _ = Net::decode(bytes);
    let mut values = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).cycle();
    let mut weights = Weights::<i16>::zeroed(Shape::STANDARD);
    for (tensor, _) in weights.tensors() {
        tensor.iter_mut().zip(&mut values).for_each(|(weight, value)| *weight = value);
    }
    let net = Net::decode(&weights.encode(Lineage::default()));
    let eval_source = EvalSource::Net(Arc::new(net.expect("a net reads back")));
    for search in ["search=mcts", "search=alphabeta"] {
        let mut options = Options { eval_source: eval_source.clone(), ..light_options() };
        options.assign(search).expect("these are options");
        play_a_move(options);
    }
}

pub fn book(bytes: &[u8]) {
    let Ok(book) = BookText::new(into_text(bytes.to_vec()).into()) else { return };
    let rewritten = |book: &BookText| book.part(|_, _| true).to_text("{}");
    let text = rewritten(&book);
    assert_eq!(rewritten(&BookText::new(text.clone().into()).expect(&text)), text);

    let (variant, size) = (book.terms.variant, book.terms.size);
    let (books, opening) = (BookSource::Only(Arc::new(book)), variant.opening);
    let mut engine = Engine::new(Options { books, opening, ..light_options() });
    let mut game = Game::new(variant, size);
    _ = engine.swap2(game.position(), &few_nodes(), &StopSignal::default());
    for _ in 0..3 {
        let report = engine.search(game.position(), &few_nodes()).expect("the game is not over");
        game.enter(game.stone(report.best_move())).expect("the move is legal");
    }
}

/// As a whole file, and as one game of each version under a checksum that is right.
pub fn dataset(bytes: &[u8]) {
    let [first, second] = [1, 2].map(|version| [header(version, &[0]), frame(bytes)].concat());
    for file in [bytes, &first, &second] {
        let Ok(DataSet { games, .. }) = DataSet::decode(file) else { continue };
        let (mut boards, mut example) = (Boards::default(), Example::new());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for game in &games {
            let samples = Sample::deal(game, 0..game.turns.len() as u32, &mut rng);
            for sample in samples.expect("the games have been checked") {
                boards.fill(&mut example, &sample);
            }
        }
    }
}

pub fn yixin_db(bytes: &[u8]) {
    let store = Store::new(Sqlite::temporary().expect("a store can be made"));
    let read =
        |bytes| store.merge_all(|visit| yixin::read(bytes, encoding_rs::UTF_8, visit).map(drop));
    let written =
        read(bytes).and_then(|_| store.read(|it| yixin::Writer::of(it, None))?.into_bytes());
    if let Ok(written) = &written {
        read(written).expect("it reads back");
        Explored::read(&store, &Key::empty(Rule::Renju, Size::default()), 1)
            .expect("its entries are sound");
    }
}

pub fn puzzles(bytes: &[u8]) {
    for puzzle in Posed::read_all(&decode_text(bytes)).into_iter().flatten() {
        Engine::new(light_options())
            .solve(&puzzle.position, &few_nodes())
            .expect("the game is not over");
    }
}
