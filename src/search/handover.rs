//! The way into a search: what needs none, and which half gets the rest.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::alphabeta::AlphaBeta;
use super::mcts::Mcts;
use super::root_proofs::RootProofs;
use super::team::Worker;
use super::{Budget, Mode, Searcher, Settings, Source, Variation};
use crate::eval::MoveList;
use crate::game::{Bitboard, Board, Point, Threat};
use crate::tactics::{Pressure, Proof, Replies, Vcf, drawing_moves};

/// The root can afford this many times a leaf's search for a win by fours.
const ROOT_VCF_FACTOR: u32 = 24;
/// A forced move, or a drawn ending, is searched only as far as it takes to report a line.
const FORCED_MOVE_NODES: u64 = 500;
/// The share of a move's nodes for proving a draw, and the most, which keeps that within 5 MB.
const DRAW_DIVISOR: u64 = 4;
const MOST_DRAW_NODES: u64 = 100_000;

/// Called with the best line so far.
pub type Observer<'a> = &'a mut dyn FnMut(&Variation, &Budget);

pub struct Root<'a> {
    pub searcher: &'a mut Searcher,
    pub board: &'a mut Board,
    pub settings: &'a Settings,
    pub budget: &'a mut Budget,
    pub observe: Observer<'a>,
}

impl Root<'_> {
    /// The best of `allowed`, which must be empty points, and at least one.
    pub fn decide(&mut self, allowed: &Bitboard) -> Variation {
        if let Some(win) = self.quick_win(allowed) {
            return self
                .proofs()
                .and_then(|mut proofs| proofs.quicker_than(&win, allowed))
                .unwrap_or(win);
        }
        let Replies { pressure, points } = Replies::complete(self.board);
        let all = points & *allowed;
        if all.is_empty() {
            return self.resist(allowed, pressure);
        }
        self.searcher.tree.advance_to(self.board);
        let is_ahead = self.outlook() > 0.0;
        if let Some(win) = self.proofs().and_then(|mut proofs| proofs.win_among(&all, is_ahead)) {
            return win;
        }
        let variation = self.search_replies(&all, pressure);
        match (variation.proof, self.proofs()) {
            (Some(Proof::Loss(_)), Some(mut proofs)) if all.len() > 1 => {
                proofs.longest_defence(&all).unwrap_or(variation)
            }
            _ => variation,
        }
    }

    fn proofs(&mut self) -> Option<RootProofs<'_>> {
        let (board, table, budget) = (&mut *self.board, &self.searcher.proofs, &mut *self.budget);
        self.settings.solver.then_some(RootProofs { board, table, budget })
    }

    fn search_replies(&mut self, all: &Bitboard, pressure: Pressure) -> Variation {
        let all = *all;
        if self.settings.clock_by_position {
            if all.len() == 1 {
                let variation = self.glance(&all, pressure);
                let source = if variation.proof.is_some() { Source::Proof } else { Source::Force };
                return Variation { source, ..variation };
            }
            if let Some(draws) = self.drawing_moves(&all) {
                return Variation { win_rate: 0.5, ..self.glance(&draws, pressure) };
            }
        }

        let masked = Replies::masked(self.board, self.settings.mask()).points & all;
        if masked.is_empty() || masked == all {
            return self.search(&all, pressure);
        }
        let variation = self.search(&masked, pressure);
        if !matches!(variation.proof, Some(Proof::Loss(_))) {
            return variation;
        }
        // The mask may have hidden the defence. If time runs out before that is known, the
        // longest resistance inside it is still better than an untried move outside.
        let widened = self.search(&all, pressure);
        if widened.proof.is_none() && self.budget.is_spent() {
            return Variation::estimated(variation.line, -1.0, widened.source);
        }
        widened
    }

    fn drawing_moves(&mut self, points: &Bitboard) -> Option<Bitboard> {
        let nodes = (self.budget.expected_nodes() / DRAW_DIVISOR).min(MOST_DRAW_NODES);
        let outer = self.budget.begin_slice(nodes);
        let draws = drawing_moves(self.board, points, self.budget);
        self.budget.end_slice(outer);
        draws
    }

    fn glance(&mut self, points: &Bitboard, pressure: Pressure) -> Variation {
        let outer = self.budget.begin_slice(FORCED_MOVE_NODES);
        let variation = self.search(points, pressure);
        self.budget.end_slice(outer);
        variation
    }

    /// A five, or a win by fours.
    fn quick_win(&mut self, allowed: &Bitboard) -> Option<Variation> {
        let fives = self.board.threat_points(self.board.side(), Threat::Five) & *allowed;
        if let Some(five) = fives.first() {
            return Some(Variation::proved(vec![five], Proof::Win(1)));
        }
        let (plies, line) = self.win_by_fours()?;
        allowed.contains(line[0]).then(|| Variation::proved(line, Proof::Win(plies)))
    }

    fn win_by_fours(&mut self) -> Option<(u16, Vec<Point>)> {
        let mut vcf = Vcf::new(self.settings.vcf_nodes * ROOT_VCF_FACTOR);
        let plies = vcf.solve(self.board);
        self.budget.spend(vcf.nodes);
        Some((plies?, vcf.line().collect()))
    }

    /// The likeliest move in a position where nothing helps. It is a foul only if all moves are.
    fn resist(&mut self, allowed: &Bitboard, pressure: Pressure) -> Variation {
        let legal = self.board.legal_moves() & *allowed;
        let (points, plies) =
            if legal.is_empty() { (allowed, 1) } else { (&legal, pressure.plies_to_loss()) };
        let mut moves = MoveList::default();
        self.searcher.leader.evaluator.policy(self.board, points, &mut moves);
        let best = moves.pop_best().expect("some move is allowed");
        Variation::proved(vec![best.point()], Proof::Loss(plies))
    }

    /// How the game stands before any search, from -1 to 1: by the tree, if it reaches this far.
    fn outlook(&mut self) -> f32 {
        let Searcher { tree, leader, .. } = &mut *self.searcher;
        match tree.root.visits() {
            0 => leader.evaluator.value(self.board).reward(),
            _ => tree.root.value(),
        }
    }

    /// Whether the next few moves are a matter of calculation rather than judgement: we are
    /// playing out a win, or one side is close to it and the opponent has a three or would win by
    /// fours if we passed.
    fn is_tactical(&mut self, pressure: Pressure) -> bool {
        if self.searcher.was_winning {
            return true;
        }
        if self.outlook().abs() < self.settings.decisive_lead {
            return false;
        }
        if pressure != Pressure::None {
            return true;
        }
        self.board.pass();
        let is_threatened = self.win_by_fours().is_some();
        self.board.pass();
        is_threatened
    }

    fn search(&mut self, points: &Bitboard, pressure: Pressure) -> Variation {
        let use_alphabeta = match self.settings.mode {
            Mode::Hybrid => !self.searcher.tree.knows_win(points) && self.is_tactical(pressure),
            Mode::Mcts => false,
            Mode::AlphaBeta => true,
        };
        let Self { searcher, board, settings, budget, observe } = self;
        let Searcher {
            leader: Worker { evaluator, history }, helpers, tree, table, proofs, ..
        } = searcher;
        let proofs = settings.solver.then_some(&*proofs);
        if use_alphabeta {
            let root_ply = board.ply();
            let mut alphabeta =
                AlphaBeta { board, evaluator, table, proofs, history, settings, budget, root_ply };
            return alphabeta.choose(points, helpers, observe);
        }
        let rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed ^ board.hash());
        let prover = (settings.mode == Mode::Hybrid).then_some((&*table, &mut **history));
        let (is_shared, is_full) = (!helpers.is_empty(), false);
        Mcts { board, evaluator, tree, prover, proofs, settings, budget, rng, is_shared, is_full }
            .choose(points, helpers, observe)
    }
}
