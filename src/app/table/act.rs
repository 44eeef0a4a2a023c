//! Carrying out a person's requests. Every guard against a slip is here.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::{CASUAL_TURN_TIME, Event, Level, Player, Request, ScoreSheet, Span, Table, Turns};
use crate::app::jobs::Task;
use crate::app::message::say;
use crate::engine::Turn;
use crate::engine::search::Limits;
use crate::game::{Action, Rule};
use crate::records::saved::{Stamp, milliseconds};

const MAX_NAME_CHARS: usize = 200;

impl Table {
    /// A request that is refused changes nothing, and does not disturb a search.
    pub fn act(&mut self, request: Request, now: Duration) -> Result<()> {
        self.guard(&request)?;
        let (mut turns, person) = (self.sheet.turns.clone(), self.sheet.turns.person());
        match request {
            Request::Stone(point) => self.make(&[turns.game.action_at(point)], now)?,
            Request::Choose(action) => self.make(&[action], now)?,
            Request::Swap(swaps) => {
                let holder = turns.game.expected().map_or(person, |(holder, _)| holder);
                self.make(&[Action::Take(if swaps { !holder } else { holder })], now)?;
            }
            Request::Offer(points) => {
                let proposal =
                    Some(Action::Propose).filter(|&it| points.is_empty() || turns.game.allows(it));
                self.make(
                    &Vec::from_iter(
                        proposal.into_iter().chain(points.into_iter().map(Action::Offer)),
                    ),
                    now,
                )?;
            }
            Request::Pass => self.make(&[Action::Pass(turns.position().side_to_move())], now)?,
            Request::Place(color, points) => {
                let entered =
                    enter(&mut turns, points.into_iter().map(|it| Action::Stone(color, it)))?;
                self.change_to(turns, true, entered, now);
            }
            Request::SetPosition(actions) => {
                turns.set(&actions)?;
                if self.mover().is_none() {
                    self.events.push(Event::Replaced(Box::new(self.sheet.clone())));
                    self.sheet.started = None;
                }
                let did = format!("position {}", turns.words().join(" "));
                self.change_to(turns, true, (did, 0), now);
            }
            Request::Undo(span) => {
                let count = turns.undo(span)?;
                // To take back a resignation, say, is only to go on.
                let has_stone = turns.undone[..count].iter().any(|it| !Turns::is_ending(*it));
                let waits = has_stone || !turns.undone[count..].is_empty();
                self.change_to(turns, waits, (format!("undo {count}"), 0), now);
            }
            Request::Redo(span) => {
                let count = turns.redo(span)?;
                let waits = span != Span::Turn || !turns.undone.is_empty();
                self.change_to(turns, waits, (format!("redo {count}"), 0), now);
            }
            Request::Go if self.sheet.waits => {
                self.change_to(turns, false, ("go".to_owned(), 0), now)
            }
            Request::Go => {}
            Request::MoveNow => self.jobs.hurry(),
            Request::Hint => {
                let time = self.sheet.turn_time.unwrap_or_default().max(CASUAL_TURN_TIME);
                self.think(
                    Task::Hint,
                    Limits::default().turn_time(time),
                    self.sheet.options(Level::TOP)?,
                    now,
                );
            }
            Request::Resign(color) => self.end(Action::Resign(color.unwrap_or(person)), now)?,
            Request::Flag(color) => self.end(Action::Timeout(color.unwrap_or(person)), now)?,
            Request::Draw => self.end(Action::Draw, now)?,
            Request::NewGame(color) => {
                let ScoreSheet { level, turn_time, match_time, lag, recipe, event, .. } =
                    self.sheet.clone();
                let new =
                    ScoreSheet::new(turns.again(color.unwrap_or(turns.seat)), match_time, now);
                return self.start(
                    ScoreSheet { level, turn_time, lag, recipe, event, ..new },
                    true,
                    now,
                );
            }
            Request::SetLevel(level) => {
                self.options = self.sheet.options(level)?;
                self.jobs.clear();
                (self.sheet.level, self.thought, self.is_changed) = (level, None, true);
            }
            Request::SetClock(player, left) => self.set_clock(player, left, now),
            Request::SetEvent(name) => self.rename(|sheet| sheet.event = name),
            Request::SetOpponent(name) => self.rename(|sheet| sheet.opponent = name),
        }
        self.think_if_due(now);
        Ok(())
    }

    /// Starts another game. One of an event that is not over has to be `given_up`.
    pub fn start(&mut self, sheet: ScoreSheet, is_given_up: bool, now: Duration) -> Result<()> {
        ensure!(is_given_up || !self.is_live(), say!("round-not-over"));
        [&sheet.event, &sheet.opponent].into_iter().try_for_each(|name| check_name(name))?;
        self.options = sheet.options(sheet.level)?;
        let before = ScoreSheet { saved: now, ..std::mem::replace(&mut self.sheet, sheet) };
        if before.turns.has_begun() {
            self.events
                .extend(before.turns.mover().map(|_| Event::Finished(Box::new(before.to_saved()))));
            self.events.push(Event::Replaced(Box::new(before)));
        }
        self.jobs.clear();
        self.thought = None;
        self.stamp(
            Stamp { did: "start".to_owned(), runs: self.whose_clock_runs(), ..Stamp::default() },
            now,
        );
        self.think_if_due(now);
        Ok(())
    }

    /// Refuses what cannot be done now, or is more likely a slip of the fingers than meant.
    fn guard(&self, request: &Request) -> Result<()> {
        let (turns, is_mizis) = (&self.sheet.turns, self.mover() == Some(Player::Mizi));
        bail!(match request {
            Request::Stone(_) if is_mizis && !self.sheet.waits && !turns.game.is_settled() =>
                say!("mizis-choice"),
            &Request::Stone(point) if is_mizis && !self.sheet.waits => {
                // The colour is a word to type, in any language.
                let color = turns.position().side_to_move().to_string().to_lowercase();
                say!("mizis-turn", color = color, point = point)
            }
            Request::Choose(_) | Request::Swap(_) | Request::Offer(_) | Request::Pass
                if is_mizis && !self.sheet.waits =>
                say!("mizis-choice"),
            Request::Pass if turns.position().rule() != Rule::Renju => say!("no-pass"),
            // It is one letter away from `now`.
            Request::NewGame(None) if self.is_live() => say!("round-not-over"),
            Request::Go if !is_mizis => say!("not-mizis-turn"),
            Request::MoveNow if self.thought.is_none() => say!("not-thinking"),
            Request::Hint if self.mover().is_none() => say!("game-over"),
            Request::Hint if self.thought.is_some() => say!("thinking-already"),
            Request::Hint if turns.unfinished() > 0 => say!("hint-in-turn"),
            Request::SetClock(..) if self.sheet.match_time.is_none() => say!("no-clock"),
            Request::SetEvent(name) | Request::SetOpponent(name) => return check_name(name),
            _ => return Ok(()),
        })
    }

    fn make(&mut self, entered: &[Action], now: Duration) -> Result<()> {
        let (mut turns, was_mizis_turn) =
            (self.sheet.turns.clone(), self.mover() == Some(Player::Mizi));
        let (mut did, stones) = enter(&mut turns, entered.iter().copied())?;
        // An operator who types a move again must get the answer that may be on the real board.
        let actions = turns.undone_answer();
        if !was_mizis_turn && self.sheet.lag.is_some() && !actions.is_empty() {
            actions.iter().try_for_each(|&it| turns.push(it))?;
            did += &format!(", redo {}", actions.len());
            self.events.push(Event::Moved(Turn { actions, report: None }));
        }
        // Whoever has entered part of Mizi's turn is going to enter the rest.
        self.change_to(turns, was_mizis_turn, (did, stones), now);
        Ok(())
    }

    fn end(&mut self, action: Action, now: Duration) -> Result<()> {
        let mut turns = self.sheet.turns.clone();
        turns.push(action)?;
        self.change_to(turns, false, (action.to_string(), 0), now);
        Ok(())
    }

    fn set_clock(&mut self, player: Player, left: Duration, now: Duration) {
        let (did, set) = ("clock".to_owned(), Some(milliseconds(left)));
        let stamp = match player {
            // Whoever sets Mizi's clock has the real one in view, so it no longer runs for a slip.
            Player::Mizi => {
                Stamp { did, set_mizis: set, runs: self.movers_clock(), ..Stamp::default() }
            }
            Player::Person => Stamp {
                did,
                set_persons: set,
                runs: self.sheet.timeline.runs(),
                ..Stamp::default()
            },
        };
        self.stamp(stamp, now);
        // The search was planned on the old time. It starts again, from the same tree.
        if player == Player::Mizi && self.thought.as_ref().is_some_and(|it| !it.is_hint) {
            self.stop_thinking();
        }
    }

    fn rename(&mut self, change: impl FnOnce(&mut ScoreSheet)) {
        change(&mut self.sheet);
        self.is_changed = true;
        self.keep_if_finished();
    }
}

fn check_name(name: &str) -> Result<()> {
    ensure!(name.chars().count() <= MAX_NAME_CHARS, say!("name-too-long", most = MAX_NAME_CHARS));
    Ok(())
}

/// Returns the actions in words, and how many are stones of Mizi's that are new to the board.
fn enter(turns: &mut Turns, actions: impl IntoIterator<Item = Action>) -> Result<(String, usize)> {
    let (before, mut stones) = (turns.game.actions().len(), 0);
    for action in actions {
        let is_new = turns.undone.first() != Some(&action);
        turns.enter(action)?;
        stones += usize::from(
            is_new && turns.players().next() == Some(Player::Mizi) && action.at().is_some(),
        );
    }
    Ok((turns.words()[before..].join(" "), stones))
}
