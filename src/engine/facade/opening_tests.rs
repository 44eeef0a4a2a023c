//! The engine's decisions under the opening rules.

use std::collections::BTreeSet;

use super::Engine;
use crate::engine::Options;
use crate::engine::search::{Limits, StopSignal};
use crate::game::{Action, Color, Game, OpeningRule, Point, Size, is_same_shape};

fn game(rule: &str, size: Size, text: &str) -> Game {
    let mut game = Game::new(rule.parse().unwrap(), size);
    Action::parse_all(text, Color::Black)
        .unwrap()
        .into_iter()
        .for_each(|it| game.apply(it).unwrap());
    game
}

fn engine(options: &[&str]) -> Engine {
    let mut chosen = Options::default();
    ["memory=4"].iter().chain(options).for_each(|it| chosen.assign(it).unwrap());
    Engine::new(chosen)
}

/// Without the net of safety that a game has.
fn turn(engine: &mut Engine, game: &Game, nodes: u64) -> Vec<Action> {
    engine.turn(game, &Limits::default().nodes(nodes), &StopSignal::default(), |_| {}).unwrap().0
}

#[test]
fn every_turn_is_whole_and_legal_under_any_rule_board_and_limit() {
    let rules =
        OpeningRule::NAMED.iter().filter(|it| it.usual_rule().is_some()).map(|it| it.to_string());
    for (seed, rule) in rules.chain(["taraguchi-20".to_owned()]).cycle().take(72).enumerate() {
        let size = ["15", "5", "20x8", "15", "6"][seed % 5].parse().unwrap();
        let play = ["minimax", "random", "minimax", "greedy"][seed % 4];
        let mut engine = engine(&[&format!("seed={seed}"), &format!("opening_play={play}")]);
        let mut game = game(&rule, size, "");
        while !game.is_settled() {
            let mover = game.mover();
            for action in turn(&mut engine, &game, [1, 300, 3000][seed / 9 % 3]) {
                assert_eq!(game.mover(), mover);
                game.enter(action).unwrap();
            }
            assert_ne!(game.mover(), mover, "{rule} on {size}");
        }
    }
}

#[test]
fn no_two_offers_make_the_same_shape_wherever_the_axis_is() {
    for four in ["h8 h9 h10 takes-white h7", "h8 h9 i8 takes-white i9", "h8 h9 i9 takes-white i8"] {
        let game = game("soosyrv-8", Size::default(), &format!("{four} declares-8 takes-black"));
        let offers: Vec<Point> =
            turn(&mut engine(&[]), &game, 5000).iter().filter_map(|it| it.at()).collect();
        let board = game.position().board();
        let twins =
            |&first: &Point| offers.iter().filter(|&&it| is_same_shape(board, first, it)).count();
        assert_eq!(offers.iter().map(twins).collect::<Vec<_>>(), [1; 8], "{four}: {offers:?}");
    }
    let square = game("rif", Size::default(), "h8 h9 i8 takes-white i9");
    let is_twin = |point: &str| {
        is_same_shape(square.position().board(), "g8".parse().unwrap(), point.parse().unwrap())
    };
    assert_eq!(["j8", "j9", "g9"].map(is_twin), [true, false, false]);
}

#[test]
fn it_takes_the_better_side_declares_against_it_and_picks_the_weakest() {
    let first = |rule, text| {
        turn(&mut engine(&[]), &game(rule, Size::default(), text), 40_000)[0].to_string()
    };
    // White's fourth stone is wasted in a corner.
    assert_eq!(first("soosyrv-8", "h8 h9 i9 takes-white a1 declares-2"), "takes-black");
    assert_eq!(first("soosyrv-8", "h8 h9 i9 takes-white a1"), "declares-8");
    assert_eq!(first("rif", "h8 h9 i9"), "takes-black");
    assert_eq!(first("rif", "h8 h9 i9 takes-white g9 offers-g7 offers-a1"), "picks-a1");
    assert_eq!(first("taraguchi-2", "h8 takes-white h9 takes-black i9 takes-white e5"), "proposes");
    assert_eq!(first("swap", "a1 h8 o15"), "takes-white");
}

#[test]
fn its_fourth_move_and_number_leave_an_even_game_and_its_openings_vary() {
    let mut game = game("soosyrv-8", Size::default(), "h8 h9 j10 takes-white");
    let mut engine = engine(&[]);
    while !game.is_settled() {
        let actions =
            engine.decide_opening(&game, &Limits::default().nodes(150_000), &StopSignal::default());
        actions.into_iter().for_each(|action| game.enter(action).unwrap());
    }
    let rate =
        engine.search(game.position(), &Limits::default().nodes(50_000)).unwrap().best().win_rate;
    assert!((0.35..0.65).contains(&rate), "{rate} after {:?}", game.position().moves());

    let start = self::game("soosyrv-8", Size::default(), "");
    let opening =
        |seed| format!("{:?}", turn(&mut self::engine(&[&format!("seed={seed}")]), &start, 5000));
    assert!((0..6).map(opening).collect::<BTreeSet<_>>().len() >= 4);
}

#[test]
fn a_pass_is_answered_with_a_draw_only_by_the_side_that_is_behind() {
    let answer = |text| turn(&mut engine(&[]), &game("renju", Size::default(), text), 2000)[0];
    assert_eq!(answer("h8 a1 i8 o1 h9 a15 black-passes"), Action::Pass(Color::White));
    assert!(answer("h8 a1 i8 white-passes").point().is_some());
}
