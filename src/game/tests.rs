//! Seeded property tests of the fast board against the naive rules.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::naive::{Grid, crowded_position, position, rng};
use super::*;

#[test]
fn fives_and_fouls_match_the_naive_rules() {
    let (mut fives, mut fouls, mut false_fouls) = (0, 0, 0);
    for seed in 0..4000 {
        let position = crowded_position(seed);
        let (board, mut grid) = (position.board(), Grid::of(position.board()));
        for point in grid.empty_points() {
            for color in Color::BOTH {
                let (five, foul) = (grid.makes_five(point, color), grid.is_foul(point, color));
                assert_eq!(
                    board.threat(point, color) == Threat::Five,
                    five,
                    "{point} {position:?}"
                );
                assert_eq!(board.is_forbidden(point, color), foul, "{point} {position:?}");
                let suspect = board.rule().has_fouls(color) && board.looks_like_double_three(point);
                fives += usize::from(five);
                fouls += usize::from(foul);
                false_fouls += usize::from(suspect && !foul && !five);
            }
        }
    }
    assert!(fives > 500 && fouls > 500 && false_fouls > 20, "{fives} {fouls} {false_fouls}");
}

#[test]
fn fours_match_the_naive_rules() {
    let mut open_fours = 0;
    for seed in 0..500 {
        let position = crowded_position(seed);
        let (board, mut grid) = (position.board(), Grid::of(position.board()));
        for color in Color::BOTH {
            if !grid.five_points(color).is_empty() {
                continue;
            }
            for point in grid.legal_moves(color) {
                let (four, open) = grid.with(point, color, |grid| {
                    let has_five = |grid: &mut Grid| !grid.five_points(color).is_empty();
                    let four = has_five(grid);
                    let blocks = grid.empty_points();
                    (four, four && blocks.into_iter().all(|b| grid.with(b, !color, has_five)))
                });
                let threat = board.threat(point, color);
                assert_eq!(threat >= Threat::Four, four, "{point} {position:?}");
                assert_eq!(threat == Threat::OpenFour, open, "{point} {position:?}");
                open_fours += usize::from(open);
            }
        }
    }
    assert!(open_fours > 200, "{open_fours}");
}

/// Checks every incremental field against one read afresh from the stones.
fn assert_consistent(board: &Board, blocked: Bitboard) {
    let playable = board.size().points().filter(|&point| !blocked.contains(point));
    let mut lines = line::Lines::new(playable);
    let mut hash = zobrist::empty_board(board.rule(), board.size(), blocked.iter());
    for color in Color::BOTH {
        for point in board.stones(color).iter() {
            lines.toggle(point, color);
            hash ^= zobrist::stone(point, color);
        }
    }
    let side_key = if board.side() == Color::White { zobrist::WHITE_TO_MOVE } else { 0 };
    assert_eq!(board.hash(), hash ^ side_key);
    assert_eq!(board.ply(), board.occupied().len());

    for color in Color::BOTH {
        let (mut counts, mut threes) = (ThreatCounts::default(), Bitboard::EMPTY);
        for point in board.empty_points().iter() {
            let patterns =
                Direction::ALL.map(|d| board.tables.pattern(lines.through(point, d), 0, color));
            assert_eq!(board.star(point, color).patterns(), patterns, "{point}");
            let threat = Threat::of(board.star(point, color), board.rule().has_fouls(color));
            assert_eq!(board.threat(point, color), threat, "{point}");
            counts.add(threat);
            if threat >= Threat::Three {
                threes.insert(point);
            }
        }
        assert_eq!(board.counts(color), &counts);
        assert_eq!(board.threat_points(color, Threat::Three), threes);
    }
}

#[test]
fn incremental_state_matches_recomputation() {
    for seed in 0..150 {
        let mut board = crowded_position(seed).board().clone();
        let all: Bitboard = board.size().points().collect();
        let blocked = all - board.occupied() - *board.empty_points();
        let (start, mut rng) = (board.ply(), rng(seed));
        for _ in 0..120 {
            let choice = board.empty_points().iter().choose(&mut rng);
            match choice {
                Some(point) if board.ply() == start || rng.random_bool(0.7) => {
                    let predicted = board.hash_after(point);
                    board.make(point);
                    assert_eq!(board.hash(), predicted);
                }
                _ => board.unmake(),
            }
            assert_consistent(&board, blocked);
        }
    }
}

#[test]
fn union_jack_is_the_eight_rays() {
    for seed in 0..40 {
        let position = crowded_position(seed);
        let (stones, empty) = (position.board().occupied(), *position.board().empty_points());
        let reach = 1 + seed as usize % Bitboard::MAX_REACH;
        let on_ray = |a: Point, b: Point| {
            let (dx, dy) = (a.x().abs_diff(b.x()), a.y().abs_diff(b.y()));
            dx.max(dy) <= reach && (dx == 0 || dy == 0 || dx == dy)
        };
        let expected = empty.iter().filter(|&p| stones.iter().any(|s| on_ray(p, s))).collect();
        assert_eq!(stones.union_jack(reach) & empty, expected);
    }
}

#[test]
fn one_move_ends_differently_under_each_rule() {
    let outcome = |rule| {
        let mut game = position(rule, "c8 d8 e8 g8 h8", "b8 f3 g3 h3 o15", Color::Black);
        game.play("f8".parse().unwrap()).unwrap();
        game.outcome()
    };
    let five = Some(Outcome::Five(Color::Black));
    assert_eq!(Rule::ALL.map(outcome), [five, None, Some(Outcome::Foul), five, None]);
}

#[test]
fn false_and_nested_double_threes_are_legal() {
    let h8 = "h8".parse().unwrap();
    let forbidden =
        |black, white| position(Rule::Renju, black, white, Color::Black).is_forbidden(h8);
    assert!(forbidden("f8 g8 h6 h7", ""));
    assert!(!forbidden("c8 f8 g8 k8 h6 h7", ""));
    assert!(!forbidden("f8 i8 h7 h9 g4 g5 g6 g7", "g3"));
}

#[test]
fn illegal_moves_change_nothing() {
    let moves = parse_moves("a1 a2 b1 b2 c1 c2 d1 d2 e1").unwrap();
    let mut game = Position::from_moves(Rule::Freestyle, Size::square(5).unwrap(), &moves).unwrap();
    let [f1, a1, e5] = ["f1", "a1", "e5"].map(|text| text.parse().unwrap());
    assert_eq!(game.play(f1), Err(IllegalMove::OffBoard(f1)));
    assert_eq!(game.play(a1), Err(IllegalMove::Occupied(a1)));
    assert_eq!(game.play(e5), Err(IllegalMove::GameOver(e5)));
    assert_eq!(game.moves(), moves);
    game.undo();
    assert_eq!((game.outcome(), game.play(e5)), (None, Ok(())));
}

#[test]
fn notation_reads_what_it_writes_and_refuses_the_rest() {
    let all: Vec<Point> = Size::square(22).unwrap().points().collect();
    assert_eq!(parse_moves(&format_moves(&all, "")), Ok(all.clone()));
    assert_eq!(parse_moves(&format_moves(&all, ", ").to_uppercase()), Ok(all));
    for bad in ["h", "8", "h0", "w1", "a23", "h8é", "é8", "h99999999999999999999999"] {
        assert!(parse_moves(bad).is_err(), "{bad}");
    }
}
