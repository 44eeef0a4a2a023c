//! Defence sets and VCF proofs, checked with the naive rules alone.

use super::*;
use crate::game::naive::{Grid, crowded_position, position, random_game};
use crate::game::{Color, Point, Rule, Size};

/// Whether `attacker`, to move, wins by fours within `plies`, against every legal defence.
fn wins_by_fours(grid: &mut Grid, attacker: Color, plies: u16) -> bool {
    if !grid.five_points(attacker).is_empty() {
        return true;
    }
    let four_wins = |grid: &mut Grid| {
        let fives = grid.five_points(attacker);
        let stops_all =
            |grid: &mut Grid| fives.iter().all(|&five| !grid.is_five_point(five, attacker));
        !fives.is_empty()
            && grid.five_points(!attacker).is_empty()
            && grid.empty_points().into_iter().all(|reply| {
                !grid.with(reply, !attacker, stops_all)
                    || grid.is_foul(reply, !attacker)
                    || grid.with(reply, !attacker, |grid| wins_by_fours(grid, attacker, plies - 2))
            })
    };
    plies >= 3
        && grid
            .empty_points()
            .into_iter()
            .any(|four| grid.with(four, attacker, four_wins) && !grid.is_foul(four, attacker))
}

#[test]
fn blocks_of_a_five_are_exact() {
    let mut several = 0;
    for seed in 0..3000 {
        let position = crowded_position(seed);
        let (board, us) = (position.board(), position.side_to_move());
        let mut grid = Grid::of(board);
        let fives = grid.five_points(!us);
        if fives.is_empty() {
            continue;
        }
        let mut expected = grid.legal_moves(us);
        expected.retain(|&p| grid.with(p, us, |g| fives.iter().all(|&f| !g.is_five_point(f, !us))));
        assert_eq!(five_blocks(board).iter().collect::<Vec<_>>(), expected, "{position:?}");
        several += usize::from(expected.len() > 1);
    }
    assert!(several > 5, "caro's extra defences came up only {several} times");
}

#[test]
fn a_move_is_in_the_defence_set_of_a_three_unless_it_loses_in_four() {
    let mut checked = 0;
    for seed in 0..400 {
        let rule = Rule::ALL[seed as usize % 5];
        let position = random_game(rule, Size::square(9).unwrap(), 14 + seed as usize % 15, seed);
        let (replies, us) = (Replies::complete(position.board()), position.side_to_move());
        if replies.pressure != Pressure::Three {
            continue;
        }
        let mut grid = Grid::of(position.board());
        for reply in grid.legal_moves(us) {
            let (is_four, loses) =
                grid.with(reply, us, |g| (!g.five_points(us).is_empty(), wins_by_fours(g, !us, 3)));
            if !replies.points.contains(reply) {
                assert!(loses, "{reply} defends {position:?}");
            } else if !is_four && rule != Rule::Renju {
                assert!(!loses, "{reply} does not defend {position:?}");
            }
        }
        checked += 1;
    }
    assert!(checked > 40, "{checked}");
}

#[test]
fn every_vcf_is_a_real_win() {
    let mut long_wins = 0;
    for seed in 0..1200 {
        let rule = Rule::ALL[seed as usize % 5];
        let position = random_game(rule, Size::square(10).unwrap(), 20 + seed as usize % 20, seed);
        let mut vcf = Vcf::new(1000);
        let Some(plies) = vcf.solve(&mut position.board().clone()) else { continue };
        let mut grid = Grid::of(position.board());
        assert!(wins_by_fours(&mut grid, position.side_to_move(), plies), "{position:?}");
        let mut replay = position.clone();
        vcf.line().for_each(|point| replay.play(point).unwrap());
        assert!(Replies::complete(replay.board()).points.is_empty(), "{position:?}");
        long_wins += usize::from(plies >= 7);
    }
    assert!(long_wins > 15, "{long_wins}");
}

#[test]
fn a_false_four_three_wins_only_in_freestyle() {
    let first_move = |rule| {
        let game = position(rule, "c8 f8 g8 k8 h5 h6 h7", "h4 a1 a3 a15 o1 o3 o15", Color::Black);
        let mut vcf = Vcf::new(1000);
        vcf.solve(&mut game.board().clone()).and_then(|_| vcf.line().next())
    };
    assert_eq!(first_move(Rule::Freestyle), "h8".parse::<Point>().ok());
    assert_eq!(first_move(Rule::Renju), None);
}
