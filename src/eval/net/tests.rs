//! The incremental net against a fresh one, AVX2 against the portable path, and the file.

use std::collections::HashSet;

use rand::seq::IteratorRandom;

use super::inputs::{Content, FLANK_CELLS, LINE_ROWS, row_of};
use super::*;
use crate::game::naive::{crowded_position, random_game, rng};
use crate::game::{Point, Position, Rule, Size, Symmetry};

fn opinion(evaluator: &mut NetEvaluator, board: &Board) -> (Score, Vec<RatedMove>) {
    let mut moves = MoveList::default();
    evaluator.policy(board, board.empty_points(), &mut moves);
    (evaluator.forecast(board).score, moves.to_vec())
}

#[test]
fn catching_up_on_avx2_equals_starting_afresh_without() {
    let mut follower = NetEvaluator::new(Net::shipped(), true);
    let mut scores = HashSet::new();
    for seed in 0..40 {
        let (mut rng, rule) = (rng(seed), Rule::ALL[seed as usize % 5]);
        let size = Size::new(5 + seed as usize % 18, 22 - seed as usize % 17).unwrap();
        let game =
            if seed % 4 == 0 { crowded_position(seed) } else { random_game(rule, size, 14, seed) };
        let mut board = game.board().clone();
        let floor = board.ply();
        for step in 0..25 {
            (0..(step % 4).min(board.ply() - floor)).for_each(|_| board.unmake());
            for _ in 0..step % 5 {
                let near = board.occupied().union_jack(2) & *board.empty_points();
                near.iter().choose(&mut rng).into_iter().for_each(|point| board.make(point));
            }
            let passes = 2 * usize::from(step % 7 == 0);
            for _ in 0..passes.max(1) {
                let expected = opinion(&mut NetEvaluator::new(Net::shipped(), false), &board);
                assert_eq!(opinion(&mut follower, &board), expected, "seed {seed}, step {step}");
                scores.insert(expected.0.to_bits());
                (0..passes / 2).for_each(|_| board.pass());
            }
        }
    }
    assert!(scores.len() > 300, "{}", scores.len());
}

#[test]
fn turning_or_mirroring_the_board_changes_nothing() {
    let mut evaluator = NetEvaluator::new(Net::shipped(), true);
    for seed in 0..15 {
        let (rule, size) = (Rule::ALL[seed % 5], Size::square(8 + seed).unwrap());
        let game = random_game(rule, size, 9 + seed, seed as u64);
        let (score, moves) = opinion(&mut evaluator, game.board());
        for symmetry in Symmetry::all(size) {
            let turn = |point: Point| symmetry.apply(point, size);
            let image: Vec<Point> = game.moves().iter().copied().map(turn).collect();
            let mut expected: Vec<_> =
                moves.iter().map(|m| RatedMove::new(turn(m.point()), m.logit())).collect();
            expected.sort_by_key(|rated| rated.point());
            let image = Position::from_moves(rule, size, &image).unwrap();
            assert_eq!(opinion(&mut evaluator, image.board()), (score, expected));
        }
    }
}

#[test]
fn every_line_has_a_row_of_its_own() {
    let flanks: HashSet<_> = FLANK_CELLS.iter().map(|cells| cells.map(|cell| cell as u8)).collect();
    let pairs = (0..flanks.len()).flat_map(|left| (0..=left).map(move |right| (left, right)));
    let centres = [Content::Empty, Content::Own, Content::Enemy];
    let rows: HashSet<_> =
        pairs.flat_map(|(left, right)| centres.map(|centre| row_of(centre, left, right))).collect();
    assert_eq!(rows, (0..LINE_ROWS as u16).collect());
}

#[test]
fn the_shipped_net_survives_its_format_and_each_fault_is_named() {
    let bytes = Net::shipped().encode();
    assert!(bytes == include_bytes!("../../../assets/mizi.net") && bytes.len() < 6_000_000);
    let error = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = bytes.clone();
        change(&mut bytes);
        Net::decode(&bytes).unwrap_err().to_string()
    };
    assert_eq!(error(&|bytes| bytes.clear()), "this is not a Mizi net");
    assert_eq!(error(&|bytes| bytes[8] = 9), "the net is of version 9, and this Mizi reads 1");
    assert_eq!(error(&|bytes| bytes.push(0)), "the net has 1 bytes too many");
    for length in [8, 47, 48, bytes.len() - 1] {
        assert_eq!(error(&|bytes| bytes.truncate(length)), "the net is cut short");
    }
    for index in [16, 24, 47, 48, 1_000_001, bytes.len() - 1] {
        assert_eq!(
            error(&|bytes| bytes[index] ^= 0x80),
            "the net is damaged: its checksum is wrong"
        );
    }
}
