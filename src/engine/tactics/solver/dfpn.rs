//! Depth-first proof-number search. Each node works on its most promising child until another
//! looks better or its own numbers pass the limits that its parent set.

use super::moves::Defence;
use super::table::{ProofNumbers, State};
use super::{AttackKind, Child, Goal, Meter, MoveOrder, Solver};
use crate::game::{Bitboard, Board, Point};

/// Of a long list of defences, only this many open ones count at a time. The rest are nearly
/// always irrelevant, and fall quickly to the proofs that the first ones need.
const DEFENCES_AT_ONCE: usize = 3;
/// What a quiet move multiplies the work by, for having so many defences.
const QUIET_FACTOR: u32 = 4;

/// The open child with the least `key`, and the second least key.
fn best_two(keys: impl Iterator<Item = (usize, u32)>) -> Option<(usize, u32, u32)> {
    keys.fold(None, |best, (index, key)| match best {
        None => Some((index, key, ProofNumbers::MAX)),
        Some((_, least, _)) if key < least => Some((index, key, least)),
        Some((best, least, second)) => Some((best, least, second.min(key))),
    })
}

fn open(children: &[Child]) -> impl Iterator<Item = (usize, &Child, ProofNumbers)> + Clone {
    children.iter().enumerate().filter_map(|(index, child)| match child.state {
        State::Open(numbers) => Some((index, child, numbers)),
        _ => None,
    })
}

/// A child keeps its turn until it is a good deal worse than the next, since switching is not free.
fn overtaken_at(second: u32) -> u32 {
    second + second / 4 + 1
}

impl<O: MoveOrder, M: Meter> Solver<'_, O, M> {
    /// Searches the position on the board until it is solved or its numbers reach `limit`.
    pub(super) fn search(&mut self, goal: Goal, limit: ProofNumbers) -> State {
        let known = self.table.get(self.board.hash(), goal);
        if let Some(solved @ (State::Won { .. } | State::Failed)) = known {
            return solved;
        }
        let (start, nodes) = (self.children.len(), self.nodes);
        let state = if self.board.side() == goal.attacker {
            self.attack(goal, limit, known.is_none())
        } else {
            self.defend(goal, limit, known.is_none())
        };
        self.children.truncate(start);
        self.table.store(self.board.hash(), goal, state, self.nodes - nodes);
        state
    }

    fn search_after(&mut self, point: Point, goal: Goal, limit: ProofNumbers) -> State {
        self.after(point, |solver| solver.search(goal, limit))
    }

    fn attack(&mut self, goal: Goal, limit: ProofNumbers, is_new: bool) -> State {
        if is_new && let Some((vcf, end)) = self.win_by_fours(goal.last_ply) {
            return State::Won { end, best: vcf.line().next() };
        }
        if self.board.ply() as u16 + 3 > goal.last_ply {
            return State::Failed;
        }
        let start = self.children.len();
        self.push_attacks(goal);
        loop {
            let children = &self.children[start..];
            let wins = children.iter().filter_map(|child| match child.state {
                State::Won { end, .. } => Some((end, child.point)),
                _ => None,
            });
            if let Some((end, point)) = wins.min() {
                return State::Won { end, best: Some(point) };
            }
            let keys = open(children)
                .map(|(index, child, numbers)| (index, numbers.proof + child.pn_penalty));
            let Some((index, proof, second)) = best_two(keys) else { return State::Failed };
            // Threats transpose freely, so a sum would count the same work many times over.
            let (count, hardest) = open(children)
                .fold((0, 0), |(n, most), (.., numbers)| (n + 1, numbers.disproof.max(most)));
            let numbers = ProofNumbers { proof, disproof: hardest + count - 1 }.capped();
            if numbers.have_reached(limit) || self.is_spent() {
                return State::Open(numbers);
            }
            let Child { point, pn_penalty, .. } = children[index];
            let proof = limit.proof.min(overtaken_at(second)).saturating_sub(pn_penalty);
            let child_limit =
                ProofNumbers { proof, disproof: limit.disproof.saturating_sub(count - 1) };
            self.children[start + index].state = self.search_after(point, goal, child_limit);
        }
    }

    fn defend(&mut self, goal: Goal, limit: ProofNumbers, is_new: bool) -> State {
        match (self.defence(goal), goal.after_quiet_move()) {
            (Defence::Among { points, likely, end }, _) => {
                if is_new && points.len() > 1 && self.win_by_fours(Goal::NO_DEADLINE).is_some() {
                    return State::Failed;
                }
                self.refute_all(goal, limit, (&points, &likely), end)
            }
            (Defence::Unthreatened, Some(rest)) => self.defend_quiet_move(rest, limit),
            (Defence::Unthreatened | Defence::Escapes, _) => State::Failed,
        }
    }

    /// A quiet move is worth following only if it would win against a pass. That proof then
    /// guides the real one, which has to meet every legal move.
    fn defend_quiet_move(&mut self, rest: Goal, limit: ProofNumbers) -> State {
        let pass_limit = ProofNumbers { proof: limit.proof.div_ceil(QUIET_FACTOR), ..limit };
        self.board.pass();
        let passed = self.search(Goal { kind: AttackKind::Threats, ..rest }, pass_limit);
        let likely = matches!(passed, State::Won { .. })
            .then(|| self.line(rest.attacker).into_iter().collect());
        self.board.pass();
        match (passed, likely) {
            (State::Open(numbers), _) => State::Open(
                ProofNumbers { proof: numbers.proof * QUIET_FACTOR, ..numbers }.capped(),
            ),
            (_, Some(likely)) => self.refute_all(
                rest,
                limit,
                (&self.board.legal_moves(), &likely),
                self.board.ply() as u16 + 1,
            ),
            _ => State::Failed,
        }
    }

    /// Every move of the defender's that is not in `points` loses by `end`.
    fn refute_all(
        &mut self,
        goal: Goal,
        limit: ProofNumbers,
        (points, likely): (&Bitboard, &Bitboard),
        end: u16,
    ) -> State {
        let start = self.children.len();
        self.push_defences(goal, points, likely);
        loop {
            let children = &self.children[start..];
            if children.iter().any(|child| child.state == State::Failed) {
                return State::Failed;
            }
            let refuted = children.iter().filter_map(|child| match child.state {
                State::Won { end, .. } => Some((end, child.point, child.is_four)),
                _ => None,
            });
            let current = open(children).take(DEFENCES_AT_ONCE);
            let keys = current.clone().map(|(index, _, numbers)| (index, numbers.disproof));
            let Some((index, disproof, second)) = best_two(keys) else {
                let longest = refuted.max();
                return State::Won {
                    end: longest.map_or(end, |l| l.0.max(end)),
                    best: longest.map(|l| l.1),
                };
            };
            let numbers =
                ProofNumbers { proof: current.map(|(.., numbers)| numbers.proof).sum(), disproof }
                    .capped();
            if numbers.have_reached(limit) || self.is_spent() {
                return State::Open(numbers);
            }

            let Child { point, state, is_four, is_untried, .. } = children[index];
            let sibling = refuted.filter(|refuted| !refuted.2).min().map(|refuted| refuted.1);
            let own = if let State::Open(own) = state { own.proof } else { 0 };
            let proof = (limit.proof + own).saturating_sub(numbers.proof);
            let child_limit =
                ProofNumbers { proof, disproof: limit.disproof.min(overtaken_at(second)) };
            let copied = if is_untried {
                self.refute_as_before(point, is_four, sibling, goal)
            } else {
                None
            };
            let state = copied.unwrap_or_else(|| self.search_after(point, goal, child_limit));
            let child = &mut self.children[start + index];
            (child.state, child.is_untried) = (state, false);
        }
    }

    /// Tries to beat the defence `point` with a proof that is already there: the one against
    /// a pass, or against a `sibling`, or for a four the proof of this very node.
    fn refute_as_before(
        &mut self,
        point: Point,
        is_four: bool,
        sibling: Option<Point>,
        goal: Goal,
    ) -> Option<State> {
        let after = self.board.hash_after(point);
        let passed = Board::hash_with_pass(self.board.hash());
        let model = match sibling {
            Some(_) if is_four => after,
            _ if self.table.win(passed, goal.attacker).is_some() => passed,
            sibling => self.board.hash_after(sibling?),
        };
        self.after(point, |solver| solver.replay(goal, after ^ model))
    }
}
