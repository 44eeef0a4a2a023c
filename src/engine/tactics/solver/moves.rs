//! The moves of each side. The attacker's may be any selection; the defender's must be complete.

use super::table::{ProofNumbers, State};
use super::{AttackKind, Child, Goal, Meter, MoveOrder, Solver};
use crate::engine::tactics::zone::Zone;
use crate::engine::tactics::{Pressure, Replies, Verdict, verdict};
use crate::game::{Bitboard, Point, Threat};

/// The most attacking moves that a node tries, besides its fours.
const ATTACKS: usize = 24;
/// The penalty on a move that is out of line with the attacker's last one.
const STRAY_PENALTY: u32 = 2;
/// The penalty on every other move, where one is believed to win.
const RIVAL_PENALTY: u32 = 200;

/// What the defender faces.
pub enum Defence {
    /// The attack is over.
    Escapes,
    /// Nothing that fours alone would carry out.
    Unthreatened,
    /// Every move outside `points` loses by the time that `end` stones are on the board.
    /// The `likely` ones are tried first.
    Among { points: Bitboard, likely: Bitboard, end: u16 },
}

/// The proof number and the penalty of an untried attacking move.
fn first_guess(threat: Threat) -> (u32, u32) {
    match threat {
        _ if threat >= Threat::FourThree || threat == Threat::DoubleThree => (1, 0),
        _ if threat >= Threat::FourOpenTwo => (2, 1),
        Threat::Four => (6, 4),
        _ if threat >= Threat::OpenThreeOpenTwo => (3, 0),
        _ if threat >= Threat::OpenThree => (7, 2),
        _ if threat >= Threat::ThreeOpenTwo => (7, 0),
        _ => (14, 1),
    }
}

/// Replaces the first guesses with a penalty of `gap² / 1200`, where `gap` is how far a move's
/// logit is below the best, in hundredths.
fn guess_by_policy(moves: &mut [Child]) {
    let best = moves.iter().map(|child| child.rating).max().unwrap_or(0);
    for child in moves {
        let gap = best.abs_diff(child.rating).min(3000);
        child.pn_penalty = gap * gap / 1200 + u32::from(child.is_four);
        child.state = State::Open(ProofNumbers { proof: 2, disproof: 1 });
    }
}

impl<O: MoveOrder, M: Meter> Solver<'_, O, M> {
    pub(super) fn push_attacks(&mut self, goal: Goal) {
        let (board, us) = (&*self.board, goal.attacker);
        let least = match goal.kind {
            AttackKind::Fours => Threat::Four,
            // Below a three, a move can threaten only by preparing a four that is there already.
            AttackKind::Threats if !board.counts(us).any_from(Threat::Four) => Threat::Three,
            _ => Threat::OpenTwo,
        };
        let Replies { pressure, mut points } =
            Replies::new(board, || board.threat_points(us, least));
        if goal.kind == AttackKind::Fours {
            points = points & board.threat_points(us, Threat::Four);
        }

        let is_open = |point: &Point| match pressure {
            Pressure::None => {
                board.empty_points().contains(*point) && !board.is_forbidden(*point, us)
            }
            _ => points.contains(*point),
        };
        let favourite = matches!(goal.kind, AttackKind::Quiet(_))
            .then(|| self.order.likely_win(board))
            .flatten()
            .filter(is_open);
        favourite.inspect(|&point| points.insert(point));

        let (start, previous) = (self.children.len(), board.recent_move(1));
        self.order.rate(board, &points, |point, rating| {
            let threat = board.threat(point, us);
            let follows_on = previous.is_none_or(|previous| previous.shares_five_with(point));
            let (proof, pn_penalty) =
                if pressure == Pressure::Four { (1, 0) } else { first_guess(threat) };
            let pn_penalty = pn_penalty
                + if follows_on || pressure == Pressure::Four { 0 } else { STRAY_PENALTY };
            let (proof, pn_penalty, rating) = match favourite {
                Some(favourite) if favourite == point => (1, 0, i32::MAX),
                Some(_) => (proof, pn_penalty + RIVAL_PENALTY, rating),
                None => (proof, pn_penalty, rating),
            };
            let (state, is_four) =
                (State::Open(ProofNumbers { proof, disproof: 1 }), threat >= Threat::Four);
            self.children.push(Child {
                point,
                state,
                pn_penalty,
                rating,
                is_four,
                is_untried: true,
            });
        });
        let moves = &mut self.children[start..];
        if self.order.is_policy() && favourite.is_none() {
            guess_by_policy(moves);
        }
        moves.sort_unstable_by_key(|child| (!child.is_four, -child.rating, child.point));
        let fours = moves.iter().take_while(|child| child.is_four).count();
        self.children.truncate(start + fours + ATTACKS);
        self.recall(start, goal);
    }

    pub(super) fn push_defences(&mut self, goal: Goal, points: &Bitboard, likely: &Bitboard) {
        let (board, start) = (&*self.board, self.children.len());
        self.order.rate(board, points, |point, rating| {
            let is_four = board.threat(point, board.side()) >= Threat::Four;
            // A counter-four mostly just delays, and is quickly dealt with once the rest are.
            let disproof = if is_four { 6 } else { 3 };
            let state = State::Open(ProofNumbers { proof: 2, disproof });
            self.children.push(Child {
                point,
                state,
                pn_penalty: 0,
                rating,
                is_four,
                is_untried: true,
            });
        });
        self.children[start..].sort_unstable_by_key(|child| {
            (!likely.contains(child.point), child.is_four, -child.rating, child.point)
        });
        self.recall(start, goal);
    }

    /// Replaces the guesses about the children from `start` with what the table knows.
    fn recall(&mut self, start: usize, goal: Goal) {
        let children = &mut self.children[start..];
        children
            .iter()
            .for_each(|child| self.table.prefetch(self.board.hash_after(child.point), goal));
        for child in children {
            if let Some(state) = self.table.get(self.board.hash_after(child.point), goal) {
                (child.state, child.is_untried) = (state, false);
            }
        }
    }

    /// With the defender to move.
    pub(super) fn defence(&mut self, goal: Goal) -> Defence {
        if let Some(Verdict::Win(..) | Verdict::Draw) = verdict(self.board) {
            return Defence::Escapes;
        }
        let Replies { pressure, points } = Replies::new(self.board, Bitboard::default);
        let ply = self.board.ply() as u16;
        if pressure != Pressure::None {
            let end = ply + pressure.plies_to_loss();
            return if end <= goal.last_ply {
                Defence::Among { points, likely: points, end }
            } else {
                Defence::Escapes
            };
        }

        self.board.pass();
        let threat = self.win_by_fours(goal.last_ply.saturating_sub(1));
        let zone = threat.map(|(vcf, end)| (Zone::of(self.board, vcf.line()), end + 1));
        self.board.pass();
        let Some((zone, end)) = zone else { return Defence::Unthreatened };
        let legal = self.board.legal_moves();
        Defence::Among {
            points: if zone.is_complete { legal & zone.points } else { legal },
            likely: zone.points,
            end,
        }
    }
}
