//! A game as the table has it: which seat is the person's, and what has been taken back.

use anyhow::{Context, Result, ensure};

use crate::game::{Action, Color, Game, Position, Size, Step, Variant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Player {
    Person,
    Mizi,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    /// From one of the person's turns to the next.
    Turn,
    Actions(usize),
}

#[derive(Clone)]
pub struct Turns {
    pub game: Game,
    /// The person's. In Swap2, Black makes the offer.
    pub seat: Color,
    /// What `redo` would bring back, in the order of play.
    pub undone: Vec<Action>,
}

impl Turns {
    pub fn new(variant: Variant, size: Size, seat: Color) -> Self {
        Self { game: Game::new(variant, size), seat, undone: Vec::new() }
    }

    /// A new game like this one.
    pub(super) fn again(&self, seat: Color) -> Self {
        Self::new(self.game.variant(), self.position().size(), seat)
    }

    pub fn position(&self) -> &Position {
        self.game.position()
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

    /// Who made each action, the latest first. Mizi never resigns of its own accord.
    pub(super) fn players(&self) -> impl Iterator<Item = Player> {
        let is_persons = |(action, seat)| seat == self.seat || matches!(action, Action::Resign(_));
        let each = self.game.actions().zip(self.game.actors()).rev();
        each.map(move |it| if is_persons(it) { Player::Person } else { Player::Mizi })
    }

    /// The actions of Mizi's latest turn, unless the person has made one since.
    pub fn mizis_latest(&self) -> Vec<Action> {
        let count = self.players().take_while(|&player| player == Player::Mizi).count();
        self.game.actions().skip(self.game.actions().len() - count).collect()
    }

    /// The actions made so far of an offer or an addition.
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
        let followed = if self.undone.first() == Some(&action) { 1 } else { self.undone.len() };
        self.undone.drain(..followed);
    }

    pub(super) fn undo(&mut self, span: Span) -> Result<()> {
        let persons = self.players().position(|player| player == Player::Person);
        let count = match span {
            Span::Actions(count) => count,
            Span::Turn => 1 + persons.context("you have made no move to undo")?,
        };
        ensure!(count <= self.game.actions().len(), "there are not that many moves to undo");
        let taken_back = (0..count).filter_map(|_| self.game.undo());
        taken_back.for_each(|action| self.undone.insert(0, action));
        Ok(())
    }

    pub(super) fn redo(&mut self, span: Span) -> Result<()> {
        let count = if let Span::Actions(count) = span { count } else { 1 };
        ensure!(!self.undone.is_empty(), "there is no move to redo");
        ensure!(count <= self.undone.len(), "there are not that many moves to redo");
        (0..count).try_for_each(|_| self.push(self.undone[0]))?;
        let answer = if span == Span::Turn { self.undone_answer() } else { Vec::new() };
        answer.into_iter().try_for_each(|action| self.push(action))
    }

    /// What Mizi did from here, before that was taken back.
    pub(super) fn undone_answer(&self) -> Vec<Action> {
        let mut later = self.clone();
        let is_mizis = |&action: &Action| {
            later.push(action).is_ok() && later.players().next() == Some(Player::Mizi)
        };
        self.undone.iter().copied().take_while(is_mizis).collect()
    }

    /// Replaces the game. If Swap2 needs a choice that `actions` lack, the colours stay as they are.
    pub(super) fn set(&mut self, actions: &[Action]) -> Result<()> {
        let mut turns = self.again(self.seat);
        for &action in actions {
            if let (Some(_), Some((_, Step::Choice(_)))) = (action.point(), turns.game.expected()) {
                let (person, is_persons) = (self.person(), turns.mover() == Some(Player::Person));
                turns.enter(Action::Take(if is_persons { person } else { !person }))?;
            }
            turns.enter(action)?;
        }
        *self = turns;
        Ok(())
    }
}
