//! Any opening rule by the `OPENING` command, and Soosyrv-8 as Yixin-Board asks it.

use super::{Refusal, Session};
use crate::brain::game::BrainGame;
use crate::brain::input::Context;
use crate::brain::protocol::{Reply, Xy};
use crate::game::{Action, Color, Game, OpeningRule, Point, RefusedMove, Rule, Symmetry, Variant};

const YIXINS_RULE: Variant = Variant { rule: Rule::Renju, opening: OpeningRule::Soosyrv(8) };

impl Session {
    pub(super) fn opening(
        &mut self,
        opening: OpeningRule,
        actions: &[Action],
        context: &Context,
    ) -> Result<(), Refusal> {
        let rule = opening.usual_rule().filter(|_| !self.is_rule_known).unwrap_or(self.rule);
        let mut game = Game::new(Variant { rule, opening }, self.game()?.size);
        actions.iter().try_for_each(|&action| game.apply(action)).map_err(|it| it.to_string())?;
        if game.steps().is_empty() || game.expected().is_none() {
            return Err("the opening is over: send BOARD".to_owned());
        }
        let (started, seat) = (context.received.max(self.last_move_sent), game.mover());
        // It holds for the moves that follow.
        (self.rule, self.engine.options_mut().opening) = (rule, opening.with_swap2(false));
        let turn =
            self.engine.decide(&game, &self.time.limits(started.elapsed()), &context.hurry, |_| {});
        if !context.is_abandoned() {
            turn.report
                .iter()
                .for_each(|report| self.summarise(Some(report), game.position().size()));
            self.send(Reply::Actions(&turn.actions));
            turn.actions.iter().for_each(|&action| _ = game.apply(action));
            self.end_turn(as_seen(&game, seat)?, started);
        }
        Ok(())
    }

    /// The GUI sends only stones and a `count`, and each step's number tells what has been chosen.
    pub(super) fn soosyrv_step(
        &mut self,
        step: u8,
        count: u8,
        moves: &[Xy],
        context: &Context,
    ) -> Result<(), Refusal> {
        let size = self.game()?.size;
        let points = BrainGame::from_moves(size, moves, Color::White)?.points();
        let stones = [0, 3, 3, 4, 4, 4][usize::from(step) - 1];
        if points.len() < stones || (step == 6) != (points.len() > stones) {
            return Err(format!(
                "this step of Soosyrv needs {stones} stones, and the last its offers too"
            ));
        }
        let mut game = Game::new(YIXINS_RULE, size);
        set_up(&mut game, step, count, points.split_at(stones)).map_err(|it| it.to_string())?;
        (step == 1).then(|| self.time.new_game());
        let (started, seat) = (context.received.max(self.last_move_sent), game.mover());
        let mut actions =
            self.engine.decide_opening(&game, &self.time.limits(started.elapsed()), &context.hurry);
        // After a choice it asks again for whatever is to be placed.
        actions.truncate(if matches!(step, 2 | 4 | 6) { 1 } else { usize::MAX });
        if !context.is_abandoned() {
            self.send(Reply::SoosyrvStep { actions: &actions, stones });
            actions.iter().for_each(|&action| _ = game.apply(action));
            self.end_turn(as_seen(&game, seat)?, started);
        }
        Ok(())
    }
}

fn set_up(
    game: &mut Game,
    step: u8,
    count: u8,
    (stones, offers): (&[Point], &[Point]),
) -> Result<(), RefusedMove> {
    stones.iter().take(3).try_for_each(|&point| game.apply(game.stone(point)))?;
    if step >= 3 {
        game.apply(Action::Take(Color::White))?;
    }
    if step >= 4 {
        game.apply(game.stone(stones[3]))?;
        // The GUI lets a person offer mirror images, and either is as good to pick.
        let board = game.position().board();
        let (symmetries, size) = (Symmetry::keeping(board), board.size());
        let is_first = |&(index, &at): &(usize, &Point)| {
            symmetries.iter().all(|it| !offers[..index].contains(&it.apply(at, size)))
        };
        let offers: Vec<Point> =
            offers.iter().enumerate().filter(is_first).map(|(_, &at)| at).collect();
        game.apply(Action::Declare(if step == 6 { offers.len().min(255) as u8 } else { count }))?;
        if step >= 5 {
            game.apply(Action::Take(Color::Black))?;
        }
        offers.into_iter().try_for_each(|at| game.apply(Action::Offer(at)))?;
    }
    Ok(())
}

fn as_seen(game: &Game, seat: Option<Color>) -> Result<BrainGame, Refusal> {
    let moves: Vec<Xy> = game.position().moves().iter().map(|&point| point.into()).collect();
    BrainGame::from_moves(game.position().size(), &moves, game.seat_of(seat.unwrap_or_default()))
}
