//! Carrying out a person's requests.

use anyhow::{Context, Result, ensure};

use super::{CASUAL_TURN_TIME, Level, Player, Request, ScoreSheet, Span, Table, Turns};
use crate::app::worker::Task;
use crate::engine::Turn;
use crate::game::{Action, Clock};

impl Table {
    /// A request that is refused changes nothing, and does not disturb a search.
    pub fn act(&mut self, request: Request) -> Result<()> {
        let mut turns = self.sheet.turns.clone();
        match request {
            Request::Stone(point) => self.make(turns.game.stone(point), turns)?,
            Request::Choose(action) => self.make(action, turns)?,
            Request::Place(color, points) => {
                self.enter(
                    &mut turns,
                    points.into_iter().map(|point| Action::Stone(color, point)),
                )?;
                self.change_to(turns, true);
            }
            Request::SetPosition(actions) => {
                turns.set(&actions)?;
                if self.mover().is_none() {
                    self.keep_game()?;
                }
                self.change_to(turns, true);
            }
            Request::Undo(span) => {
                turns.undo(span)?;
                self.change_to(turns, true);
                self.is_mending = true;
            }
            Request::Redo(span) => {
                turns.redo(span)?;
                self.change_to(turns, span != Span::Turn);
            }
            Request::Go => {
                ensure!(self.mover() == Some(Player::Mizi), "it is not Mizi's turn");
                self.is_paused = false;
            }
            Request::MoveNow => {
                ensure!(self.thought.is_some(), "Mizi is not thinking");
                self.worker.hurry();
            }
            Request::Hint => self.start_hint()?,
            Request::Resign(color) => {
                turns.push(Action::Resign(color.unwrap_or(turns.person())))?;
                self.change_to(turns, false);
            }
            Request::NewGame(color) => {
                let turns = turns.again(color.unwrap_or(turns.seat));
                let (clock, recipe) =
                    (self.sheet.match_time.map(Clock::new), self.sheet.recipe.clone());
                let persons_clock = self.sheet.persons_clock.and(clock);
                return self.start(ScoreSheet {
                    turns,
                    clock,
                    persons_clock,
                    recipe,
                    ..self.sheet
                });
            }
            Request::SetLevel(level) => {
                self.options = self.sheet.options(level)?;
                self.worker.clear();
                (self.sheet.level, self.thought) = (level, None);
            }
            Request::SetPersonsClock(left) => {
                *self.sheet.persons_clock.as_mut().context("this game has no clock")? =
                    Clock::new(left);
            }
            Request::SetClock(left) => {
                *self.sheet.clock.as_mut().context("this game has no clock")? = Clock::new(left);
                self.is_mending = false;
                // The search was planned on the old time. It starts again, from the same tree.
                if self.is_moving() {
                    self.stop_thinking();
                }
            }
        }
        self.settle();
        Ok(())
    }

    fn make(&mut self, action: Action, mut turns: Turns) -> Result<()> {
        let was_mizis_turn = turns.mover() == Some(Player::Mizi);
        self.enter(&mut turns, [action])?;
        // Whoever has entered part of Mizi's Swap2 turn is going to enter the rest.
        self.change_to(turns, was_mizis_turn);
        // An operator who types a move again must get the answer that may be on the real board.
        let actions = self.sheet.turns.undone_answer();
        if !was_mizis_turn && self.sheet.lag.is_some() && !actions.is_empty() {
            self.make_turn(Turn { actions, report: None });
        }
        Ok(())
    }

    /// A stone of Mizi's costs the operator's hands, whoever chose it.
    fn enter(
        &mut self,
        turns: &mut Turns,
        actions: impl IntoIterator<Item = Action>,
    ) -> Result<()> {
        let mut stones = 0;
        for action in actions {
            turns.enter(action)?;
            stones += usize::from(
                turns.players().next() == Some(Player::Mizi) && action.point().is_some(),
            );
        }
        self.charge_hands(stones);
        Ok(())
    }

    fn start_hint(&mut self) -> Result<()> {
        let ScoreSheet { turns, turn_time, .. } = &self.sheet;
        ensure!(self.mover().is_some(), "the game is over");
        ensure!(self.thought.is_none(), "Mizi is thinking already");
        ensure!(turns.unfinished() == 0, "a hint covers the whole of a Swap2 turn");
        let options = self.sheet.options(Level::TOP)?;
        let time = turn_time.unwrap_or_default().max(CASUAL_TURN_TIME);
        self.think(Task::Hint, Level::TOP.limits().turn_time(time), options)
    }
}
