//! The formulas, on a tree that is made by hand.

use super::node::Node;
use super::{Mcts, Tree};
use crate::engine::Options;
use crate::engine::eval::{
    EvalSource, Evaluator, InstructionSet, Outlook, Uncertainty, unpack_draw_rate,
};
use crate::engine::search::context::{Shared, Worker};
use crate::engine::search::transposition::TranspositionTable;
use crate::engine::search::{Budget, Limits, StopSignal};
use crate::game::{Bitboard, Board, Rule, Size};

/// Runs `check` on a root whose two moves have these rewards and draw rates, and equal priors and visits.
fn with_root<T>(moves: [(f32, f32); 2], check: impl FnOnce(&mut Mcts<'_>, &Bitboard) -> T) -> T {
    let mut board = Board::new(Rule::Freestyle, Size::default(), Bitboard::EMPTY);
    let points: Bitboard = board.empty_points().iter().take(2).collect();
    let settings = Options::default().search;
    let mut budget = Budget::new(&Limits::default(), &board, &settings, &StopSignal::default());
    let mut worker = Worker::new(Evaluator::new(
        &EvalSource::Patterns,
        Outlook::Optimistic,
        InstructionSet::Portable,
    ));
    let (table, tree) = (TranspositionTable::new(1 << 16), Tree::new(1 << 20));
    let shared = Shared { settings: &settings, table: &table, proofs: None, store: None };
    let mut mcts = Mcts::new(worker.context(&mut board, &mut budget, shared), &tree, 0);
    mcts.expand_root(&points);
    for (child, (reward, draw_rate)) in mcts.options(&points).zip(moves) {
        child.set_value(-reward);
        child.set_draw_rate(draw_rate);
        child.set_estimate(-reward);
        child.set_prior(0.5);
        child.add_visits(100);
        tree.root.add_visits(100);
    }
    mcts.back_up(&tree.root);
    check(&mut mcts, &points)
}

/// The draw rates of the move that is searched next, and of the one that is played.
fn preferred(moves: [(f32, f32); 2]) -> [f32; 2] {
    with_root(moves, |mcts, points| {
        [mcts.select(&mcts.tree.root, 0.0, Some(points)).unwrap(), mcts.leader(points)]
            .map(Node::draw_rate)
    })
}

#[test]
fn a_side_that_is_ahead_gives_up_a_little_to_keep_the_game_open() {
    assert_eq!(preferred([(0.1, 0.9), (0.05, 0.0)]), [0.0; 2]);
    assert_eq!(preferred([(0.05, 0.0), (0.1, 0.9)]), [0.0; 2]);
}

#[test]
fn a_side_that_is_behind_searches_and_takes_a_sure_draw() {
    assert_eq!(preferred([(0.0, 1.0), (-0.1, 0.0)]), [1.0; 2]);
    assert_eq!(preferred([(-0.1, 0.0), (0.0, 1.0)]), [1.0; 2]);
}

#[test]
fn a_side_that_is_behind_gives_up_a_little_for_the_likelier_draw() {
    assert_eq!(preferred([(-0.3, 0.0), (-0.31, 0.6)]), [unpack_draw_rate(153); 2]);
    assert_eq!(preferred([(-0.3, 0.0), (-0.4, 0.6)]), [0.0; 2]);
}

#[test]
fn a_thinned_node_moves_from_its_old_value_only_as_new_visits_outnumber_the_old() {
    let value_after = |old_visits: u32| {
        with_root([(0.8, 0.0); 2], |mcts, _| {
            mcts.tree.root.add_visits(old_visits);
            mcts.back_up(&mcts.tree.root);
            mcts.tree.root.value()
        })
    };
    assert!(value_after(1) > 0.75 && value_after(20_000) < 0.02);
}

#[test]
fn the_opponent_has_slack_after_a_worse_move_and_next_to_none_after_the_best() {
    with_root([(0.3, 0.0), (-0.5, 0.0)], |mcts, points| {
        let root = &mcts.tree.root;
        root.set_value(0.3);
        let slacks = Vec::from_iter(mcts.options(points).map(|child| {
            mcts.ctx.board.make(child.point().unwrap());
            let slack = mcts.slack(child, root);
            mcts.ctx.board.unmake();
            slack
        }));
        assert!(slacks[0].abs() < 0.001 && slacks[1] == 0.4, "{slacks:?}");
    });
}

#[test]
fn an_open_position_is_hoped_to_improve_and_a_dead_draw_is_not() {
    let value = |draw_rate| with_root([(0.0, draw_rate); 2], |mcts, _| mcts.tree.root.value());
    assert!(value(0.0) > 0.01 && value(1.0) == 0.0);
}

#[test]
fn shrinking_keeps_the_order_and_the_range_of_rewards_at_any_uncertainty() {
    with_root([(0.0, 0.0); 2], |mcts, _| {
        for uncertainty in (0..=u8::MAX).map(|byte| Uncertainty(byte).get()) {
            let rewards = (-100..=100).map(|it| mcts.shrunk(it as f32 / 100.0, uncertainty));
            let rewards = Vec::from_iter(rewards);
            assert!(rewards.is_sorted() && [rewards[0], rewards[200]] == [-1.0, 1.0]);
        }
        assert!(mcts.shrunk(0.3, 0.4) < mcts.shrunk(0.3, 2.0));
    });
}
