//! The store against plain models, and the search against what the store tells it.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::*;
use crate::engine::search::{Limits, StopSignal};
use crate::engine::tactics::{Proof, Replies};
use crate::engine::{Engine, Options, Query};
use crate::game::naive::{position, rng};
use crate::game::{Canonical, Color, Key, Point, Position, Rule, Size, Symmetry, parse_moves};

fn store() -> Store {
    Store::new(Sqlite::temporary().unwrap())
}

fn key_after(rule: Rule, size: Size, moves: &[Point]) -> Key {
    moves.iter().fold(Key::empty(rule, size), |key, &at| key.after(at))
}

fn key(moves: &str) -> Key {
    key_after(Rule::Freestyle, Size::default(), &parse_moves(moves).unwrap())
}

fn get(store: &Store, key: &Key) -> Option<Entry> {
    store.read(|backend| backend.get(key)).unwrap()
}

fn add(store: &Store, key: &Key, entry: impl Into<Entry>) {
    store.remember([(key.clone(), entry.into())]);
    store.save(Patience::Patient).unwrap();
}

fn estimate(win_rate: f32, nodes: u64) -> Estimate {
    Estimate { win_rate, draw_rate: 0.0, nodes, net: 1, line: Vec::new() }
}

fn proved(proof: Proof) -> Proved {
    Proved { proof, line: Vec::new() }
}

fn engine_with(store: &Store, search: &str) -> Engine {
    let mut options = Options { store: Some(store.clone()), memory_mb: 8, ..Options::default() };
    options.set("net", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/net-v3.net")).unwrap();
    options.set("search", search).unwrap();
    Engine::new(options)
}

#[test]
fn an_entry_comes_back_turned_to_any_image_and_through_a_db() {
    for seed in 0..200 {
        let (store, rng) = (store(), &mut rng(seed));
        let size: Size = ["15", "20", "9x13"].choose(rng).unwrap().parse().unwrap();
        let mut points: Vec<Point> = size.points().collect();
        points.shuffle(rng);
        let (stones, free) = points.split_at(rng.random_range(6..30));
        let entry = Entry {
            proved: Some(Proved { proof: Proof::Win(7), line: free[..3].to_vec() }),
            estimate: Some(Estimate { line: free[3..5].to_vec(), ..estimate(0.25, 9) }),
            claim: Some(Claim { label: b'l' as i8, value: 29_991, depth: -3, bound: 2 }),
            comment: "花月 \"a\"\nb".to_owned(),
            labels: [(free[5], "甲".to_owned()), (free[6], "b c".to_owned())].into(),
        };
        let with_pass = |key: Key| if seed % 3 == 0 { key.after(None) } else { key };
        add(&store, &with_pass(key_after(Rule::Renju, size, stones)), entry.clone());

        let symmetry = *Vec::from_iter(Symmetry::all(size)).choose(rng).unwrap();
        let mut turned: Vec<Point> = stones.iter().map(|&at| symmetry.apply(at, size)).collect();
        turned.swap(0, 2);
        let (image, entry) =
            (with_pass(key_after(Rule::Renju, size, &turned)), entry.turned(symmetry, size));
        assert_eq!(get(&store, &image), Some(entry.clone()));
        assert_eq!(get(&store, &with_pass(key_after(Rule::Standard, size, &turned))), None);
        assert_eq!(get(&store, &image.after(None)), None);

        let (bytes, other) = (
            store.read(|it| yixin::Writer::of(it, None)).unwrap().into_bytes().unwrap(),
            self::store(),
        );
        other
            .merge_all(|visit| yixin::read(&bytes[..], encoding_rs::UTF_8, visit).map(drop))
            .unwrap();
        assert_eq!(get(&other, &image), Some(Entry { proved: None, estimate: None, ..entry }));
        let cut = &bytes[..rng.random_range(0..bytes.len() - 4)];
        assert!(yixin::read(cut, encoding_rs::UTF_8, &mut |_, _| Ok(())).is_err());
    }
}

#[test]
fn only_a_deeper_estimate_or_a_quicker_proof_replaces_one() {
    let (store, key) = (store(), key("h8 i9"));
    for (win_rate, nodes) in [(0.1, 100), (0.2, 300), (0.3, 300), (0.4, 200)] {
        add(&store, &key, estimate(win_rate, nodes));
    }
    [9, 7, 11].into_iter().for_each(|plies| add(&store, &key, proved(Proof::Win(plies))));
    add(&store, &key, estimate(0.5, 1));
    let entry = get(&store, &key).unwrap();
    assert_eq!((entry.proof(), entry.estimate), (Some(Proof::Win(7)), Some(estimate(0.2, 300))));
}

#[test]
fn a_position_is_lost_only_once_every_defence_is_refuted_and_then_its_parent_is_won() {
    let (store, three) = (store(), key("h8 a1 i8 c2 j8"));
    let (parent, elsewhere) = (key("h8 a1 i8 c2"), key("j8 a1 i8 c2"));
    [&three, &parent, &elsewhere].into_iter().for_each(|key| add(&store, key, Entry::default()));
    let defences = Replies::complete(three.position().board()).points;
    for (index, point) in defences.iter().enumerate() {
        assert_eq!(get(&store, &three).unwrap().proved, None);
        add(&store, &three.after(point), proved(Proof::Win(9 - 2 * index as u16)));
    }
    assert_eq!(get(&store, &three).unwrap().proof(), Some(Proof::Loss(10)));
    for (key, point) in [(parent, "j8"), (elsewhere, "h8")] {
        let won = get(&store, &key).unwrap().proved.unwrap();
        assert_eq!((won.proof, won.line[0].to_string()), (Proof::Win(11), point.to_owned()));
    }
    assert_eq!(get(&store, &key("h8 a1 j8 c2")), None);
}

#[test]
fn a_foul_and_a_claim_prove_nothing() {
    let (store, before) =
        (store(), position(Rule::Renju, "f8 g8 h6 h7", "a1 c1 e1 g1", Color::Black));
    let (key, [foul, other]) =
        (Key::of(before.board()).unwrap(), ["h8", "e8"].map(|it| it.parse::<Point>().unwrap()));
    add(&store, &key, Entry::default());
    add(&store, &key.after(foul), proved(Proof::Loss(4)));
    add(
        &store,
        &key.after(other),
        Entry { claim: Some(Proof::Loss(2).into()), ..Entry::default() },
    );
    assert_eq!(get(&store, &key).unwrap().proved, None);
    let report =
        engine_with(&store, "hybrid").search(&before, &Limits::default().nodes(20)).unwrap();
    assert!(report.best_move() != foul && report.best().proof != Some(Proof::Win(3)));
}

/// The entries are made up, so that nothing but the store could lead to these results.
#[test]
fn the_search_takes_what_is_stored_at_the_root_and_below_it() {
    let root = Position::from_moves(
        Rule::Freestyle,
        Size::default(),
        &parse_moves("h8 i9 j7 g10").unwrap(),
    )
    .unwrap();
    let (key, far): (_, Point) = (Key::of(root.board()).unwrap(), "a2".parse().unwrap());
    let study = |store: &Store| {
        let limits = Limits::default().nodes(6000);
        let report = engine_with(store, "hybrid").study(
            &root,
            &limits,
            &Query::default(),
            &StopSignal::default(),
            |_| {},
        );
        report.unwrap().best().clone()
    };
    let usual = study(&store());
    assert!(usual.proof.is_none() && usual.win_rate < 0.95);

    for search in ["hybrid", "mcts", "alphabeta"] {
        let play = |store: &Store| {
            engine_with(store, search).search(&root, &Limits::default().nodes(2000)).unwrap()
        };
        let (won, lost, liked) = (store(), store(), play(&store()).best_move());
        add(&won, &key.after(far), proved(Proof::Loss(30)));
        add(&lost, &key.after(liked), proved(Proof::Win(31)));
        assert_eq!((play(&won).best_move(), play(&won).best().proof), (far, Some(Proof::Win(31))));
        assert_ne!(play(&lost).best_move(), liked);
    }

    let deep = store();
    add(&deep, &key.after(far), estimate(0.01, 50_000_000));
    assert!(study(&deep).best_move() == far && study(&deep).win_rate > 0.97);
    let shallow = store();
    add(&shallow, &key.after(far), estimate(0.01, 10));
    assert_ne!(study(&shallow).best_move(), far);

    let below = store();
    add(&below, &key.after(usual.line[0]).after(usual.line[1]), proved(Proof::Loss(30)));
    assert_ne!(study(&below).best_move(), usual.best_move());
}

#[test]
fn a_search_of_some_moves_says_nothing_of_the_position() {
    let (store, root) = (store(), key("h8 a1 i8 c2 j8"));
    let query = Query::default().only(parse_moves("o15").unwrap());
    let report = engine_with(&store, "hybrid").study(
        &root.position(),
        &Limits::default().nodes(2000),
        &query,
        &StopSignal::default(),
        |_| {},
    );
    assert_eq!(report.unwrap().best().proof, Some(Proof::Loss(4)));
    assert_eq!(get(&store, &root), Some(Entry::default()));
    assert_eq!(get(&store, &key("h8 a1 i8 c2 j8 o15")).unwrap().proof(), Some(Proof::Win(3)));
}

#[test]
fn each_moves_games_are_those_of_a_plain_count() {
    let (file, size, rng) = (Sqlite::temporary().unwrap(), Size::square(5).unwrap(), &mut rng(1));
    let (mut games, mut model) = (Vec::new(), BTreeMap::<_, Tally>::new());
    for round in 0..600 {
        let mut moves: Vec<Point> =
            size.points().filter(|at| at.x().min(at.y()) > 0 && at.x().max(at.y()) < 4).collect();
        moves.shuffle(rng);
        moves.truncate(rng.random_range(0..5));
        let result = *[None, Some(None), Some(Some(Color::Black)), Some(Some(Color::White))]
            .choose(rng)
            .unwrap();
        for ply in 0..moves.len() {
            let tally = model
                .entry([ply, ply + 1].map(|it| Canonical::new(&moves[..it], size)))
                .or_default();
            *[
                (None, &mut tally.unknown),
                (Some(None), &mut tally.draws),
                (Some(Some(Color::Black)), &mut tally.black),
                (result, &mut tally.white),
            ]
            .into_iter()
            .find(|it| it.0 == result)
            .unwrap()
            .1 += 1;
        }
        let facts = Facts { round: round.to_string(), result, ..Facts::default() };
        for symmetry in Symmetry::all(size).skip(round % 7).take(2) {
            let moves = moves.iter().map(|&at| Some(symmetry.apply(at, size))).collect();
            games.push(NewGame {
                start: Key::empty(Rule::Freestyle, size),
                moves,
                facts: facts.clone(),
                sgf: String::new(),
            });
        }
    }
    assert_eq!(file.add_games(&games).unwrap(), 600);
    assert!(file.tallies(&games[0].start).unwrap().is_empty());
    file.index_games().unwrap();
    let store = Store::new(file);
    for ([before, after], tally) in model {
        let page = store.page(&key_after(Rule::Freestyle, size, before.moves())).unwrap();
        let leads_there = |it: &&Branch| Canonical::after(before.moves(), it.point, size) == after;
        assert_eq!(
            page.branches.iter().filter(leads_there).map(|it| it.games).collect::<Vec<_>>(),
            [tally]
        );
    }
}

#[test]
fn pruning_leaves_what_another_line_leads_to() {
    let store = store();
    let lines = ["h8", "h8 i9", "h8 i9 j7", "h8 i9 j7 g5", "h8 i9 j7 a1", "h8 g5", "h8 g5 j7"];
    lines.iter().for_each(|moves| add(&store, &key(moves), Entry::default()));
    assert_eq!(
        store.write(Patience::Patient, |it| prune(it, &key("h8 i9"), false, &|_| true)).unwrap(),
        2
    );
    assert_eq!(
        lines.map(|it| get(&store, &key(it)).is_some()),
        [true, true, false, true, false, true, true]
    );
}
