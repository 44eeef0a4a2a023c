//! Carrying out a person's actions.

use anyhow::{Context, Result, ensure};

use super::{Action, Answer, CASUAL_TURN_TIME, GameTerms, Level, Player, Span, Table, Task, Turns};
use crate::records::Step;

impl Table {
    /// An action that is refused changes nothing, and does not disturb a search.
    pub fn act(&mut self, action: Action) -> Result<()> {
        let mut turns = self.sheet.turns.clone();
        match action {
            Action::Make(step) => {
                let was_mizis_turn = turns.mover() == Some(Player::Mizi);
                self.enter(&mut turns, [step])?;
                // Whoever has entered part of Mizi's Swap2 turn is going to enter the rest.
                self.change_to(turns, was_mizis_turn);
                if !was_mizis_turn {
                    self.repeat_answer();
                }
            }
            Action::Place(color, points) => {
                let is_in_turn = color == turns.position().side_to_move();
                let step = |(index, point)| match index == 0 && is_in_turn {
                    true => Step::Stone(point),
                    false => Step::OutOfTurn(point),
                };
                self.enter(&mut turns, points.into_iter().enumerate().map(step))?;
                self.change_to(turns, true);
            }
            Action::SetPosition(steps) => {
                turns.set(&steps)?;
                self.change_to(turns, true);
            }
            Action::Undo(span) => {
                turns.undo(span)?;
                self.change_to(turns, true);
                self.is_mending = true;
            }
            Action::Redo(span) => {
                turns.redo(span)?;
                self.change_to(turns, span != Span::Turn);
            }
            Action::Go => {
                ensure!(self.mover() == Some(Player::Mizi), "it is not Mizi's turn");
                self.is_paused = false;
            }
            Action::MoveNow => {
                ensure!(self.task.is_some(), "Mizi is not thinking");
                self.thinker.hurry();
            }
            Action::Hint => self.start_hint()?,
            Action::Resign(color) => {
                turns.push(Step::Resign(color.unwrap_or(turns.person())))?;
                self.change_to(turns, false);
            }
            Action::NewGame(color) => {
                let terms =
                    GameTerms { person: color.unwrap_or(turns.terms().person), ..turns.terms() };
                self.set_level(self.sheet.level)?;
                self.change_to(Turns::new(terms), false);
                let clocks = self.sheet.clock.iter_mut().chain(&mut self.sheet.persons_clock);
                clocks.for_each(|clock| clock.set(clock.match_time));
            }
            Action::SetLevel(level) => self.set_level(level)?,
            Action::SetPersonsClock(left) => {
                self.sheet.persons_clock.as_mut().context("this game has no clock")?.set(left);
            }
            Action::SetClock(left) => {
                self.sheet.clock.as_mut().context("this game has no clock")?.set(left);
                self.is_mending = false;
                // The search was planned on the old time. It starts again, from the same tree.
                if matches!(self.task, Some((Task::Move, _))) {
                    self.stop_thinking();
                }
            }
        }
        self.settle();
        Ok(())
    }

    /// A stone of Mizi's costs the operator's hands, whoever chose it.
    fn enter(&mut self, turns: &mut Turns, steps: impl IntoIterator<Item = Step>) -> Result<()> {
        let mut stones = 0;
        for step in steps {
            stones += usize::from(turns.enter(step)? == Player::Mizi && step.point().is_some());
        }
        self.charge_hands(stones);
        Ok(())
    }

    fn set_level(&mut self, level: Level) -> Result<()> {
        let options = level.options(self.sheet.turns.terms().variant, &self.chosen_options)?;
        self.stop_thinking();
        self.thinker.reset(options);
        self.sheet.level = level;
        Ok(())
    }

    /// An operator who types a move again must get the answer that may be on the real board.
    fn repeat_answer(&mut self) {
        let steps = self.sheet.turns.undone_answer();
        if self.sheet.lag.is_some() && !steps.is_empty() {
            self.make_answer(Answer { steps, best: None });
        }
    }

    fn start_hint(&mut self) -> Result<()> {
        let turns = &self.sheet.turns;
        ensure!(self.mover().is_some(), "the game is over");
        ensure!(self.task.is_none(), "Mizi is thinking already");
        ensure!(turns.unfinished_steps() == 0, "a hint covers the whole of a Swap2 turn");
        let options = Level::TOP.options(turns.terms().variant, &self.chosen_options)?;
        let time = self.sheet.turn_time.unwrap_or_default().max(CASUAL_TURN_TIME);
        self.thinker.think(turns, Level::TOP.limits().turn_time(time), Some(options))?;
        self.task = Some((Task::Hint, self.now()));
        Ok(())
    }
}
