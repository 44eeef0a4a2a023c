//! Alpha-beta against plain minimax.

use super::*;
use crate::engine::Options;
use crate::engine::eval::{EvalSource, Evaluator, InstructionSet, Outlook};
use crate::engine::search::context::Shared;
use crate::engine::search::transposition::TranspositionTable;
use crate::engine::search::{Limits, StopSignal};
use crate::engine::tactics::{Verdict, verdict};
use crate::game::naive::random_game;
use crate::game::{Rule, Size};

/// The same tree with no window, table or move order.
fn minimax(search: &mut AlphaBeta<'_>, depth: Depth) -> Score {
    match verdict(search.ctx.board) {
        Some(Verdict::Win(_, plies)) => return Score::proved(Proof::Win(plies), search.ctx.board),
        Some(Verdict::Draw) => return Score::DRAW,
        None => {}
    }
    let Replies { pressure, points } = Replies::masked(search.ctx.board, search.settings().mask());
    if depth <= 0 && pressure != Pressure::Four {
        return search.leaf(Score::INFINITE);
    }
    let omitted = search.score_of_omitted(pressure, points.is_empty());
    points.iter().fold(omitted, |best, point| {
        search.ctx.board.make(point);
        let score = -minimax(search, depth - selectivity::move_cost(pressure));
        search.ctx.board.unmake();
        best.max(score)
    })
}

#[test]
fn without_pruning_it_equals_minimax() {
    let (mut proofs, mut estimates) = (0, 0);
    for seed in 0..120 {
        let rule = Rule::ALL[seed as usize % 5];
        let size = Size::new(7, 6 + seed as usize % 2).unwrap();
        let mut board = random_game(rule, size, 12 + seed as usize % 13, seed).board().clone();
        let settings =
            Settings { pruning: false, union_jack: seed % 3 > 0, ..Options::default().search };
        let source = if seed % 11 == 0 { EvalSource::ShippedNet } else { EvalSource::Patterns };
        let mut worker =
            Worker::new(Evaluator::new(&source, Outlook::Optimistic, InstructionSet::Avx512));
        let mut budget = Budget::new(&Limits::default(), &board, &settings, &StopSignal::default());
        let table = TranspositionTable::new(1 << 16);
        let shared = Shared { settings: &settings, table: &table, proofs: None, store: None };
        let mut search = AlphaBeta::new(worker.context(&mut board, &mut budget, shared));
        for depth in [PLY, 2 * PLY, 3 * PLY] {
            let expected = minimax(&mut search, depth);
            assert_eq!(
                search.search(Window::full(), depth),
                expected,
                "seed {seed}, depth {depth}"
            );
            proofs += usize::from(expected.is_decisive());
            estimates += usize::from(!expected.is_decisive());
        }
    }
    assert!(proofs > 20 && estimates > 100, "{proofs} {estimates}");
}
