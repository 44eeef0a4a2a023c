use rand::RngExt;

use super::*;
use crate::engine::search::Attack;
use crate::engine::tactics::Proof;
use crate::game::naive::{Grid, crowded_position, position, random_game, rng};
use crate::game::{Canonical, Color, Point, Size, Symmetry, Variant, parse_moves};

/// Black is lost, and its likeliest move, j10, looks strong until a deep refutation is found.
const DECEPTIVE: &str = "f15g15j14i14i12j11g11k12g10i10h9j13l11i13k13j12";

fn game(rule: Rule, moves: &str) -> Position {
    Position::from_moves(rule, Size::default(), &parse_moves(moves).unwrap()).unwrap()
}

fn engine() -> Engine {
    let mut options = Options::default();
    options.set("memory", "32").unwrap();
    Engine::new(options)
}

fn nodes(count: u64) -> Limits {
    Limits::default().nodes(count)
}

fn study(engine: &mut Engine, game: &Position, count: u64, query: &Query) -> Vec<Variation> {
    engine.study(game, &nodes(count), query, &StopSignal::default(), |_| {}).unwrap().variations
}

fn prove(game: &Position, query: &Query) -> Option<Variation> {
    engine().prove(game, &nodes(200_000), query, &StopSignal::default()).unwrap()
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

#[test]
fn no_line_is_better_for_asking_for_more_lines() {
    let (size, moves) = (Size::default(), parse_moves(DECEPTIVE).unwrap());
    for symmetry in Symmetry::all(size).step_by(7) {
        let moves: Vec<Point> = moves.iter().map(|&it| symmetry.apply(it, size)).collect();
        let game = Position::from_moves(Rule::Renju, size, &moves).unwrap();
        let lines = study(&mut engine(), &game, 1_000_000, &Query::default().lines(8));
        assert!(lines.len() == 8 && lines.iter().all(|it| it.win_rate < 0.4), "{lines:?}");
    }
}

#[test]
fn a_line_that_alpha_beta_sees_through_is_not_shown_as_playable() {
    // The tree rates i12 as even, and proving that it loses takes more than a line's share.
    let moves = "c13f13d13h4i10e11f12g11d11e10g10f11h11e8e9d9c8f7g6f8h8h10f6i9j9k8h7i8h6i6k7e6d5j7\
                 h5h9e5f5d4g7";
    let (game, kept) = (game(Rule::Standard, moves), parse_moves("d6 c3 b2 i12").unwrap());
    let others = game.legal_moves().into_iter().filter(|it| !kept.contains(it));
    let query = Query::default().lines(4).exclude(others.collect::<Vec<_>>());
    let lines = study(&mut engine(), &game, 500_000, &query);
    assert!(lines[3].best_move() == point("i12") && lines[3].win_rate < 0.02, "{lines:?}");
    assert!(lines[2].win_rate > 0.3, "{lines:?}");
}

#[test]
fn a_forced_move_gets_the_attempts_that_the_lost_ones_do_not_need() {
    // Only a11 stops the four, and it loses to a quiet move that the tree does not find.
    let moves = "d13d11f11g10h10i11g8g12g13f13h11i9h8h9j9i8i7j6f8e12c10f12h12e9f9d8e7f10c7i6k6e11\
                 g9d6e10f7g5d12c12g6h5c11d10b10e13b11";
    let lines =
        study(&mut engine(), &game(Rule::Standard, moves), 1_000_000, &Query::default().lines(8));
    assert!(lines.iter().all(|it| it.win_rate < 0.4), "{lines:?}");
}

#[test]
fn one_line_has_as_quick_a_win_as_five_have() {
    let mut wins = 0;
    for seed in 0..60 {
        let game = random_game(Rule::Freestyle, Size::new(9, 9).unwrap(), 24, seed);
        if game.outcome().is_some() {
            continue;
        }
        let first =
            |lines| study(&mut engine(), &game, 20_000, &Query::default().lines(lines))[0].proof;
        if let Some(win @ Proof::Win(3 | 5)) = first(5) {
            assert_eq!(first(1), Some(win), "seed {seed}");
            wins += 1;
        }
    }
    assert!(wins > 8, "{wins}");
}

#[test]
fn every_line_has_a_fair_share_and_none_is_a_mirror_image() {
    let mut outer =
        Engine::new(Options { opening: Variant::OUTER_OPEN.opening, ..Options::default() });
    for (engine, moves) in [(&mut outer, ""), (&mut engine(), "h8"), (&mut engine(), "c3 e5 d6")] {
        let game = game(Rule::Freestyle, moves);
        let lines = study(engine, &game, 100_000, &Query::default().lines(6));
        let mut forms: Vec<_> = lines
            .iter()
            .map(|it| Canonical::after(game.moves(), it.best_move(), game.size()))
            .collect();
        forms.sort();
        forms.dedup();
        let total: u64 = engine.candidates().iter().map(|it| u64::from(it.visits)).sum();
        assert!(
            forms.len() == 6 && lines.iter().all(|it| it.visits > total / 25),
            "{total} {lines:?}"
        );
        assert!(lines.is_sorted_by(|a, b| a.win_rate >= b.win_rate));
    }
}

#[test]
fn the_tree_is_kept_forward_and_back() {
    let (mut engine, mut game, query) =
        (engine(), game(Rule::Renju, "c3 e5 d6 b4"), Query::default().lines(2));
    let [first, second] = &study(&mut engine, &game, 60_000, &query)[..] else { panic!() };
    game.play(first.best_move()).unwrap();
    study(&mut engine, &game, 1, &query);
    assert!(
        engine.candidates().iter().map(|it| u64::from(it.visits)).sum::<u64>() > first.visits / 2
    );
    study(&mut engine, &game, 60_000, &query);
    game.undo();
    study(&mut engine, &game, 1, &query);
    let visits = |line: &Variation| {
        u64::from(
            engine.candidates().iter().find(|it| it.point == line.best_move()).unwrap().visits,
        )
    };
    assert!(visits(first) > first.visits + 1000 && visits(second) >= second.visits);
}

#[test]
fn any_walk_in_a_tiny_tree_gives_legal_lines_that_leave_out_what_is_excluded() {
    for seed in 0..24 {
        let (rng, mut options) = (&mut rng(seed), Options::default());
        options.set("memory", "1").unwrap();
        options.set("thread_num", ["1", "3"][seed as usize % 2]).unwrap();
        let mut engine = Engine::new(options);
        let mut game = match seed % 3 {
            0 => crowded_position(seed),
            _ => random_game(
                Rule::ALL[seed as usize % 5],
                Size::square(8).unwrap(),
                seed as usize * 2,
                seed,
            ),
        };
        for _ in 0..5 {
            // The first move is left, and so are its mirror images.
            let (moves, size) = (game.legal_moves(), game.size());
            let is_image = |it: &Point| {
                Symmetry::all(size).any(|symmetry| symmetry.apply(*it, size) == moves[0])
            };
            let others = moves.iter().copied().filter(|it| !is_image(it));
            let excluded: Vec<Point> = others.filter(|_| rng.random_bool(0.3)).collect();
            let query = Query::default().lines(rng.random_range(1..6)).exclude(excluded.clone());
            let lines = study(&mut engine, &game, rng.random_range(1..30_000), &query);
            for line in &lines {
                let mut after = game.clone();
                line.line.iter().for_each(|&it| {
                    after.play(it).unwrap_or_else(|error| panic!("{seed}: {error}"))
                });
                assert!(!excluded.contains(&line.best_move()));
            }
            game.play(lines[0].best_move()).unwrap();
            if game.outcome().is_some() || rng.random_bool(0.4) {
                (0..rng.random_range(1..3)).for_each(|_| _ = game.undo());
            }
        }
    }
}

#[test]
fn an_unlimited_study_ends_when_it_is_stopped_or_all_is_proved() {
    let (stop, unlimited) = (StopSignal::default(), Limits::default());
    let quiet = game(Rule::Renju, "c3 e5");
    engine().study(&quiet, &unlimited, &Query::default(), &stop, |_| stop.stop()).unwrap();
    assert_eq!(engine().prove(&quiet, &unlimited, &Query::default(), &stop), Ok(None));

    let won = game(Rule::Freestyle, "h8 a1 i8 a3 j8 a5");
    let report = engine().study(
        &won,
        &unlimited,
        &Query::default().lines(2),
        &StopSignal::default(),
        |_| {},
    );
    assert!(report.unwrap().variations.iter().all(|it| it.proof == Some(Proof::Win(3))));
}

/// Whether `color`, to move, can force five within `plies`, by trying every move that could matter.
fn wins_naively(grid: &mut Grid, color: Color, plies: u16) -> bool {
    if !grid.five_points(color).is_empty() {
        return true;
    }
    plies >= 3
        && grid.legal_moves(color).into_iter().any(|attack| {
            grid.with(attack, color, |grid| {
                let is_forcing = plies > 3 || !grid.five_points(color).is_empty();
                let defences = grid.empty_points();
                is_forcing
                    && grid.five_points(!color).is_empty()
                    && !defences.is_empty()
                    && defences
                        .into_iter()
                        .all(|defence| loses_naively(grid, defence, !color, plies - 1))
            })
        })
}

/// Whether `color` loses within `plies` by playing `point`.
fn loses_naively(grid: &mut Grid, point: Point, color: Color, plies: u16) -> bool {
    !grid.is_five_point(point, color)
        && (grid.is_foul(point, color)
            || grid.with(point, color, |grid| wins_naively(grid, !color, plies - 1)))
}

#[test]
fn every_defence_agrees_with_the_naive_rules() {
    let (mut lost, mut deep, mut open) = (0, 0, 0);
    for seed in 0..60 {
        let game =
            random_game(Rule::ALL[seed % 5], Size::square(7).unwrap(), 22 + seed % 10, seed as u64);
        let (grid, side) = (&mut Grid::of(game.board()), game.side_to_move());
        let found = engine()
            .defences(&game, &nodes(100_000), &Query::default(), &StopSignal::default(), |_| {})
            .unwrap();
        let (mut points, mut legal): (Vec<Point>, _) =
            (found.iter().map(|it| it.point).collect(), grid.legal_moves(side));
        points.sort();
        legal.sort();
        assert_eq!(points, legal);
        for defence in found {
            let proof = defence.proved.as_ref().and_then(|it| it.proof);
            match proof {
                Some(Proof::Loss(plies @ ..=6)) => {
                    assert!(loses_naively(grid, defence.point, side, plies), "{seed} {defence:?}");
                    (lost, deep) = (lost + 1, deep + usize::from(plies == 6));
                }
                Some(Proof::Loss(_)) => {}
                _ => {
                    assert!(!loses_naively(grid, defence.point, side, 4), "{seed} {defence:?}");
                    open += 1;
                }
            }
        }
    }
    assert!(lost > 100 && deep > 10 && open > 100, "{lost} {deep} {open}");
}

#[test]
fn a_proof_can_be_restricted_and_says_how_it_wins() {
    let three = game(Rule::Freestyle, "h8 a1 i8 a3 j8 a5");
    let first = prove(&three, &Query::default()).unwrap();
    let other = prove(&three, &Query::default().exclude([first.best_move()])).unwrap();
    assert_eq!((first.attack, other.proof), (Some(Attack::Fours), Some(Proof::Win(3))));
    assert_ne!(first.best_move(), other.best_move());

    let twos = position(Rule::Freestyle, "f8 g8 h6 h7", "a1", Color::Black);
    assert_eq!(prove(&twos, &Query::default().by_fours()), None);
    let threats = prove(&twos, &Query::default()).unwrap();
    assert_eq!((threats.attack, threats.proof), (Some(Attack::Threats), Some(Proof::Win(5))));
    for defence in ["e8", "h5", "o15"].map(point) {
        let (mut end, answer) =
            (twos.clone(), prove(&twos, &Query::default().against([defence])).unwrap());
        answer.line.iter().for_each(|&it| end.play(it).unwrap());
        assert_eq!(
            (answer.line[1], end.outcome().and_then(|it| it.winner())),
            (defence, Some(Color::Black))
        );
    }
    let refused = engine().prove(
        &twos,
        &nodes(9999),
        &Query::default().against([point("a1")]),
        &StopSignal::default(),
    );
    assert_eq!(refused.unwrap_err().to_string(), "the defence a1 is occupied");
}

#[test]
fn the_shortest_win_may_be_by_threats_where_a_longer_one_is_by_fours() {
    let is_shortened = |seed: &u64| {
        let game = crowded_position(*seed);
        let plies = |query| {
            prove(&game, &query).and_then(|it| it.proof).filter(|it| it.is_win()).map(Proof::plies)
        };
        let Some(by_fours @ 7..) = plies(Query::default().by_fours()) else { return false };
        let shortest = plies(Query::default().shortest()).unwrap();
        assert!(shortest <= by_fours);
        shortest < by_fours
    };
    assert!((0..3000).any(|seed| is_shortened(&seed)));
}

#[test]
fn a_balanced_position_is_judged_even() {
    for stones in [Balance::One, Balance::Two] {
        let mut game =
            game(Rule::Freestyle, if stones == Balance::One { "h8 i9" } else { "h8 i9 j7" });
        let report = engine().balance(
            &game,
            &nodes(300_000),
            (stones, 0.5),
            &Query::default(),
            &StopSignal::default(),
        );
        report.unwrap().best().line[..stones.stones()]
            .iter()
            .for_each(|&it| game.play(it).unwrap());
        let win_rate = engine().search(&game, &nodes(50_000)).unwrap().best().win_rate;
        assert!((win_rate - 0.5).abs() < 0.15, "{stones:?} {win_rate}");
    }
}
