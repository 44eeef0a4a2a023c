//! Expansion: giving a node its next few children, from the union-jack mask or the defence set.

use rand::RngExt;

use super::arena::Block;
use super::node::Node;
use super::tree::Frontier;
use super::{Mcts, Selection};
use crate::engine::eval::{Logit, MoveList, RatedMove};
use crate::engine::tactics::{Pressure, Replies};
use crate::game::{Bitboard, Threat};

/// A sharp position has few good moves. This is the share of the temperature that each unit of
/// uncertainty above the ordinary takes away, and the most.
const COOLING: f32 = 0.18;
const MOST_COOLING: f32 = 0.7;
/// The shares of an open three's bonus for a move that prepares several threes, and for a four.
const PREPARATION_SHARE: f32 = 0.45;
const FOUR_SHARE: f32 = 0.5;

/// The moves that have no node yet, and what turns their logits into priors.
struct Priors {
    moves: MoveList,
    best: RatedMove,
    temperature: f32,
    total: f32,
}

impl Priors {
    /// Moves the best few into `block`.
    fn fill(&mut self, block: &Block) {
        let Self { best, temperature, total, .. } = *self;
        let prior = |rated: RatedMove| rated.odds_against(best, temperature) / total;
        for slot in &block.nodes {
            let rated = self.moves.pop_best();
            slot.reset(rated.map(RatedMove::point), rated.map_or(0.0, prior));
        }
        block.next_prior.set(self.moves.iter().copied().max().map_or(0.0, prior));
    }
}

impl Mcts<'_> {
    /// Adds a block from within the mask. Once that is used up it goes beyond, since only a
    /// complete list of refuted moves proves a loss. If that list has its nodes already, it returns
    /// the threat that made the list. Another move order's children are taken over instead.
    ///
    /// The mask measures as no gain with the net.
    #[inline(never)]
    pub(super) fn grow(&mut self, node: &Node) -> Option<Pressure> {
        if self.adopt(node) {
            return None;
        }
        let mut replies = Replies::masked(self.ctx.board, self.settings().mask());
        let frontier @ Frontier { present, .. } = self.tree.frontier(node);
        if (replies.points - present).is_empty() {
            replies = Replies::complete(self.ctx.board);
        }
        if (replies.points - present).is_empty() {
            return Some(replies.pressure);
        }
        self.add_block(&frontier, |mcts, block| {
            mcts.priors(node, &replies.points, &present).fill(block)
        });
        None
    }

    /// Gives the root a child for each of `points`, with a little seeded noise on the priors.
    pub(super) fn expand_root(&mut self, points: &Bitboard) {
        let root = &self.tree.root;
        self.adopt(root);
        root.add_visits(self.tree.missed_visits(root));
        let present = self.tree.frontier(root).present;
        if !(*points - present).is_empty() {
            let mut priors = self.priors(root, points, &present);
            while !priors.moves.is_empty() {
                if !self.add_block(&self.tree.frontier(root), |_, block| priors.fill(block)) {
                    self.tree.forget_earlier_roots();
                    self.tree.collapse_children(root);
                }
            }
        }
        for child in self.tree.children(root).filter(|child| child.visits() == 0) {
            let noise = self.rng.random_range(-1.0..=1.0) * self.settings().root_noise;
            child.set_prior(child.prior() * (1.0 + noise));
        }
        self.force_visits(points);
        if let Some(store) = self.ctx.shared.store {
            self.recall_moves(store, points);
        }
    }

    /// Visits the root's first moves as the settings demand, so that the value can overrule a low prior.
    fn force_visits(&mut self, points: &Bitboard) {
        for (child, &forced) in self.options(points).zip(&self.settings().forced_visits) {
            while child.visits() < forced && child.proof().is_none() {
                self.tree.root.add_visits(self.descend(child, forced - child.visits()));
                if self.ctx.budget.is_spent() || self.is_full {
                    break;
                }
            }
        }
    }

    pub(super) fn temperature(&self) -> f32 {
        self.settings().policy_temperature * self.ctx.evaluator.temperature()
    }

    /// Adds a block that `fill` writes. False if the arena is full.
    fn add_block(&mut self, frontier: &Frontier<'_>, fill: impl FnOnce(&mut Self, &Block)) -> bool {
        let (arena, hash) =
            (&self.tree.arena, frontier.present.is_empty().then(|| self.ctx.board.hash()));
        let is_added = arena.append(frontier.end, hash, |block| fill(self, block));
        self.is_full |= !is_added;
        is_added
    }

    /// Those of `points` that are not yet `present`, with their priors among all of `points`.
    #[inline(always)]
    fn priors(&mut self, node: &Node, points: &Bitboard, present: &Bitboard) -> Priors {
        let mut moves = MoveList::default();
        match self.settings().selection {
            Selection::Puct => self.ctx.evaluator.policy(self.ctx.board, points, &mut moves),
            Selection::Ucb1 => moves.fill(
                points.iter().map(|point| RatedMove::new(point, self.rng.random_range(0..64))),
            ),
        }
        self.favour_surprises(&mut moves);
        self.favour_history(&mut moves);
        self.favour_threats(&mut moves);
        let best = moves.iter().copied().max().expect("there is a point to add");
        let cooling = (COOLING * (node.uncertainty() - 1.0)).min(MOST_COOLING);
        let temperature = self.temperature() * (1.0 - cooling);
        let total = sum_in_lanes(&moves, |rated| rated.odds_against(best, temperature));
        if !present.is_empty() {
            moves.retain(|point| !present.contains(point));
        }
        Priors { moves, best, temperature, total }
    }

    /// A threat, or a move that prepares several, narrows the replies, so its visits teach more than
    /// its prior says.
    ///
    /// `logit += threat_bonus` for an open three, and a share of that for the rest. Part of a bundle
    /// worth 40 Elo. A move on a point where the opponent would make an open three or more loses
    /// `block_penalty`, which is part of a bundle worth 25 Elo.
    fn favour_threats(&self, moves: &mut MoveList) {
        let [preparation, three, four] = [PREPARATION_SHARE, 1.0, FOUR_SHARE]
            .map(|share| (100.0 * share * self.settings().threat_bonus) as Logit);
        let (penalty, us) =
            ((100.0 * self.settings().block_penalty) as Logit, self.ctx.board.side());
        for rated in moves.iter_mut() {
            if self.ctx.board.threat(rated.point(), !us) >= Threat::OpenThree {
                rated.boost(-penalty);
            }
            let threat = self.ctx.board.threat(rated.point(), us);
            rated.boost(match threat {
                _ if threat >= Threat::Four => four,
                _ if threat >= Threat::OpenThree => three,
                _ if threat >= Threat::DoubleOpenTwo => preparation,
                _ => 0,
            });
        }
    }
}

/// A float sum in a fixed order that the compiler can vectorise.
fn sum_in_lanes(moves: &[RatedMove], term: impl Fn(RatedMove) -> f32) -> f32 {
    let (chunks, rest) = moves.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, &rated)| *lane += term(rated));
    }
    lanes.into_iter().chain(rest.iter().map(|&rated| term(rated))).sum()
}
