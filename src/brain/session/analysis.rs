//! Yixin-Board's buttons for analysts. The GUI takes no clicks until each has answered with a move.

use super::{Refusal, Session};
use crate::brain::input::Context;
use crate::brain::protocol::{Reply, Xy, win_rate_of};
use crate::engine::search::{Defence, Limits};
use crate::engine::{Balance, Engine, Query};
use crate::game::{Bitboard, Point};

/// With no limit, the search for a move would otherwise never get its turn.
const MOST_DEFENCE_NODES: u64 = 5_000_000;
const MOST_DEFENCES_SHOWN: usize = 16;

impl Session {
    pub(super) fn block(&mut self, points: &[Xy], is_blocked: bool) -> Result<(), Refusal> {
        let size = self.game()?.size;
        for point in points.iter().filter_map(|xy| xy.on(size)) {
            if is_blocked { self.blocked.insert(point) } else { self.blocked.remove(point) }
        }
        Ok(())
    }

    /// Marks every move that loses, and then weighs those that are left.
    pub(super) fn search_defences(&mut self, context: &Context) -> Result<(), Refusal> {
        let game = self.game()?.for_side_to_move();
        let position = game.position(self.rule)?;
        let limits = self.time.limits(context.received.elapsed()).halved();
        let nodes = limits.nodes.unwrap_or(u64::MAX).min(MOST_DEFENCE_NODES);
        // The solver's tables and the search's together could break the memory limit.
        self.engine.clear();
        let (mut lost, output, dialect) = (Bitboard::EMPTY, self.output, self.dialect);
        let mark = |defences: &[Defence]| {
            for defence in defences.iter().filter(|it| it.is_lost()) {
                if !lost.contains(defence.point) && !context.is_abandoned() {
                    lost.insert(defence.point);
                    output(&Reply::Loses(defence.point), dialect);
                }
            }
        };
        let limits = Limits { nodes: Some(nodes), ..limits };
        let survey = |engine: &mut Engine| {
            engine.defences(&position, &limits, &Query::default(), &context.hurry, mark).ok()
        };
        let defences = self.engine.guarded(survey).flatten().unwrap_or_default();
        let open = defences.iter().filter(|it| !it.is_lost()).count();
        self.send(Reply::Message(&format!("{} moves lose, and {open} are open", lost.len())));

        let excluded = if open > 0 { self.blocked | lost } else { self.blocked };
        let blocked = std::mem::replace(&mut self.blocked, excluded);
        let moved = self.move_in(game, open.clamp(1, MOST_DEFENCES_SHOWN), context);
        self.blocked = blocked;
        moved
    }

    /// `bias` is the evaluation to aim at.
    pub(super) fn balance(
        &mut self,
        stones: Balance,
        bias: i32,
        context: &Context,
    ) -> Result<(), Refusal> {
        let mut game = self.game()?.for_side_to_move();
        let (position, limits) =
            (game.position(self.rule)?, self.time.limits(context.received.elapsed()));
        let (aim, query) =
            ((stones, win_rate_of(bias)), Query::default().exclude(self.blocked.iter()));
        let balance =
            |engine: &mut Engine| engine.balance(&position, &limits, aim, &query, &context.hurry);
        let Some(Ok(report)) = self.engine.guarded(balance) else {
            return self.move_in(game, 1, context);
        };
        if context.is_abandoned() {
            return Ok(());
        }
        let placed: &[Point] = &report.best().line[..stones.stones()];
        self.summarise(Some(&report), game.size);
        self.send(Reply::Moves(placed));
        for &point in placed {
            game = game.for_side_to_move();
            game.place_own(point);
        }
        self.end_turn(game, context.received);
        Ok(())
    }
}
