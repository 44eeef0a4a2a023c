//! Playing below full strength, for people.
//!
//! A level thinks less, and the lower ones do so on a board where some stones have escaped their
//! notice. So they go wrong as a beginner does, by overlooking a line, and each move still has a purpose.

use rand::{Rng, RngExt};

use super::{Engine, Query};
use crate::engine::eval::MoveList;
use crate::engine::search::{Budget, Limits, Source, Variation};
use crate::engine::tactics::Replies;
use crate::game::{Bitboard, Board, Color, Point, Position, Setup, Threat};

/// For each level from 1 to the one below the top: the chance that a stone goes unseen, and the
/// nodes of its search. With none, it plays what looks natural to the net.
const LEVELS: [(f32, u64); 9] = [
    (0.28, 0),
    (0.09, 0),
    (0.018, 0),
    (0.0, 0),
    (0.007, 30),
    (0.0, 70),
    (0.0, 450),
    (0.0, 2_300),
    (0.0, 12_000),
];
/// What a level that does not search has for an opening's decisions.
const LEAST_NODES: u64 = 30;
/// A stone of a four is this much harder to overlook.
const PLAINNESS_OF_FOURS: f32 = 4.0;
/// How far from the stones a glance reaches.
const REACH: usize = 2;

impl Engine {
    fn handicap(&self) -> Option<(f32, u64)> {
        LEVELS.get(usize::from(self.options.level) - 1).copied()
    }

    /// `limits`, and the level's own.
    pub(super) fn at_level(&self, limits: &Limits) -> Limits {
        let most = self.handicap().map(|(_, nodes)| nodes.max(LEAST_NODES));
        Limits { nodes: limits.nodes.into_iter().chain(most).min(), ..limits.clone() }
    }

    /// The move of a level that overlooks stones, or does not search.
    pub(super) fn glance(
        &mut self,
        position: &Position,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Option<Variation> {
        let (lapse, nodes) = self.handicap().filter(|&(lapse, nodes)| lapse > 0.0 || nodes == 0)?;
        let allowed = self.allowed_moves(position, &Query::default()).ok()?;
        let mut rng = self.variety(limits, position.board());
        let seen = without(position, |is_plain| {
            rng.random::<f32>() < if is_plain { lapse / PLAINNESS_OF_FOURS } else { lapse }
        })?;
        let mut board = seen.board().clone();
        let (side, near) = (board.side(), position.board().occupied().union_jack(REACH));
        let replies = Replies::masked(&board, Some(REACH)).points;
        let choices = [
            board.threat_points(side, Threat::Five),
            board.threat_points(side, Threat::OpenFour) & replies,
            replies,
            board.threat_points(!side, Threat::Five),
            near,
        ];
        let points = choices
            .into_iter()
            .map(|it| it & allowed & board.legal_moves())
            .find(|it| !it.is_empty());
        let points = points.filter(|_| !near.is_empty())?;
        let (point, reward) = if nodes == 0 {
            self.natural_move(&board, &points, &mut rng)?
        } else {
            let best = self.choose(&mut board, &points, budget, &mut |_, _| {});
            (best.best_move(), 2.0 * best.win_rate - 1.0)
        };
        // What it has proved of the board that it saw need not hold for the real one.
        allowed.contains(point).then(|| Variation::estimated(vec![point], reward, Source::Glance))
    }

    /// One of `points` by its probability, and the position's reward.
    fn natural_move(
        &self,
        board: &Board,
        points: &Bitboard,
        rng: &mut impl Rng,
    ) -> Option<(Point, f32)> {
        let (mut evaluator, mut moves) = (self.options.evaluator(), MoveList::default());
        evaluator.policy(board, points, &mut moves);
        // The best after Gumbel noise is a draw from the policy.
        let heat = 100.0 * evaluator.temperature();
        let drawn = moves.iter().map(|it| {
            (f32::from(it.logit()) - heat * (-rng.random::<f32>().ln()).ln(), it.point())
        });
        let (_, point) = drawn.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((point, evaluator.value(board).reward()))
    }
}

/// `position` less the stones that are unseen, which are told whether they belong to a four.
/// Each side's latest stone is always seen.
fn without(position: &Position, mut is_unseen: impl FnMut(bool) -> bool) -> Option<Position> {
    let board = position.board();
    let latest: Bitboard = position.moves().iter().rev().take(2).copied().collect();
    let [black, white] = Color::BOTH.map(|color| {
        let fives = board.threat_points(color, Threat::Five);
        let is_seen = |&stone: &Point| {
            latest.contains(stone)
                || !is_unseen(fives.iter().any(|five| five.shares_five_with(stone)))
        };
        board.stones(color).iter().filter(is_seen).collect()
    });
    let is_blocked =
        |&at: &Point| position.stone_at(at).is_none() && !board.empty_points().contains(at);
    let blocked = board.size().points().filter(is_blocked).collect();
    Position::from_setup(
        board.rule(),
        board.size(),
        &Setup { black, white, blocked, side: board.side() },
    )
    .ok()
}
