//! A game as the table has it: which seat is the person's, and what has been taken back.

use anyhow::{Context, Result, ensure};

use crate::app::message::say;
use crate::game::{Action, Color, Game, Position, Size, Step, Variant};
use crate::records::saved::{Note, Player};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    /// From one of the person's turns to the next.
    Turn,
    Actions(usize),
}

#[derive(Clone)]
pub struct Turns {
    pub game: Game,
    /// The person's. Under an opening rule, Black is the player who starts.
    pub seat: Color,
    /// What `redo` would bring back, in the order of play.
    pub undone: Vec<Action>,
    /// For each action of the game, and then each that is undone.
    pub notes: Vec<Note>,
}

impl Turns {
    pub fn new(variant: Variant, size: Size, seat: Color) -> Self {
        Self { game: Game::new(variant, size), seat, undone: Vec::new(), notes: Vec::new() }
    }

    /// A new game like this one.
    pub(super) fn again(&self, seat: Color) -> Self {
        Self::new(self.game.variant(), self.position().size(), seat)
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn has_begun(&self) -> bool {
        self.game.actions().len() > 0
    }

    /// The game's actions, and then those that are undone.
    pub(super) fn line(&self) -> impl Iterator<Item = Action> {
        self.game.actions().chain(self.undone.iter().copied())
    }

    /// Whether `action` ends a game without a stone, which only the person enters.
    pub(super) fn is_ending(action: Action) -> bool {
        matches!(action, Action::Resign(_) | Action::Draw | Action::Timeout(_))
    }

    /// The person's colour as things stand.
    pub fn person(&self) -> Color {
        self.game.seat_of(self.seat)
    }

    /// The actions as `position` takes them.
    pub fn words(&self) -> Vec<String> {
        Action::words(self.game.actions(), Color::Black)
    }

    /// `None` once the game is over.
    pub fn mover(&self) -> Option<Player> {
        let (holder, _) = self.game.expected()?;
        Some(if holder == self.person() { Player::Person } else { Player::Mizi })
    }

    /// Who made each action, the latest first.
    pub(super) fn players(&self) -> impl Iterator<Item = Player> {
        let is_persons = |(action, seat)| seat == self.seat || Self::is_ending(action);
        let each = self.game.actions().zip(self.game.actors()).rev();
        each.map(move |it| if is_persons(it) { Player::Person } else { Player::Mizi })
    }

    /// The actions of Mizi's latest turn, unless the person has made one since.
    pub fn mizis_latest(&self) -> Vec<Action> {
        let count = self.players().take_while(|&player| player == Player::Mizi).count();
        self.game.actions().skip(self.game.actions().len() - count).collect()
    }

    /// The actions made so far of a turn of the opening.
    pub(super) fn unfinished(&self) -> usize {
        self.players().take_while(|&it| !self.game.is_settled() && Some(it) == self.mover()).count()
    }

    /// What was undone is kept for as long as the game follows it.
    pub(super) fn enter(&mut self, action: Action) -> Result<()> {
        self.game.enter(action)?;
        self.follow(action);
        Ok(())
    }

    /// As [`Turns::enter`], for an action that stands even if it is a foul.
    pub(super) fn push(&mut self, action: Action) -> Result<()> {
        self.game.apply(action)?;
        self.follow(action);
        Ok(())
    }

    fn follow(&mut self, action: Action) {
        if self.undone.first() == Some(&action) {
            self.undone.remove(0);
        } else {
            self.undone.clear();
            self.notes.truncate(self.game.actions().len() - 1);
            self.notes.push(Note::default());
        }
    }

    /// Drops what was undone, and any part of the present turn: an opening's turn is planned as a whole.
    pub(super) fn begin_turn_again(&mut self) {
        (0..self.unfinished()).for_each(|_| _ = self.game.undo());
        self.undone.clear();
        self.notes.truncate(self.game.actions().len());
    }

    /// Returns how many actions that was, as does `redo`.
    pub(super) fn undo(&mut self, span: Span) -> Result<usize> {
        let persons = self.players().position(|player| player == Player::Person);
        let count = match span {
            Span::Actions(count) => count,
            Span::Turn => 1 + persons.context(say!("no-move-of-yours"))?,
        };
        ensure!(count <= self.game.actions().len(), say!("too-many-to-undo"));
        let taken_back = (0..count).filter_map(|_| self.game.undo());
        taken_back.for_each(|action| self.undone.insert(0, action));
        Ok(count)
    }

    pub(super) fn redo(&mut self, span: Span) -> Result<usize> {
        let count = if let Span::Actions(count) = span { count } else { 1 };
        ensure!(!self.undone.is_empty(), say!("nothing-to-redo"));
        ensure!(count <= self.undone.len(), say!("too-many-to-redo"));
        (0..count).try_for_each(|_| self.push(self.undone[0]))?;
        let answer = if span == Span::Turn { self.undone_answer() } else { Vec::new() };
        answer.iter().try_for_each(|&action| self.push(action)).map(|()| count + answer.len())
    }

    /// What Mizi did from here, before that was taken back.
    pub(super) fn undone_answer(&self) -> Vec<Action> {
        let mut later = self.clone();
        let is_mizis = |&action: &Action| {
            later.push(action).is_ok() && later.players().next() == Some(Player::Mizi)
        };
        self.undone.iter().copied().take_while(is_mizis).collect()
    }

    /// Replaces the game. If the opening needs a choice that `actions` lack, the colours stay as they are.
    pub(super) fn set(&mut self, actions: &[Action]) -> Result<()> {
        let mut turns = self.again(self.seat);
        for &action in actions {
            if let (Some(_), Some((_, Step::Choice(_)))) = (action.point(), turns.game.expected()) {
                let (person, is_persons) = (self.person(), turns.mover() == Some(Player::Person));
                turns.enter(Action::Take(if is_persons { person } else { !person }))?;
            }
            turns.enter(action)?;
        }
        let same = turns.line().zip(self.line()).take_while(|(new, old)| new == old).count();
        turns.notes[..same].clone_from_slice(&self.notes[..same]);
        *self = turns;
        Ok(())
    }
}
