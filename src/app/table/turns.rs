//! Whose turn it is and what they may do, from Swap2's offer to the end, and back again.

use anyhow::{Result, bail, ensure};

use crate::game::{Color, OFFER_STONES, Phase, Position, Size, Variant};
use crate::records::Step;

#[derive(Clone, Copy)]
pub struct GameTerms {
    pub variant: Variant,
    pub size: Size,
    /// The person's colour at the start. In Swap2, Black makes the offer.
    pub person: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Player {
    Person,
    Mizi,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    /// From one of the person's turns to the next.
    Turn,
    Steps(usize),
}

#[derive(Clone)]
pub struct Turns {
    terms: GameTerms,
    position: Position,
    phase: Phase,
    person: Color,
    done: Vec<(Step, Player)>,
    /// What `redo` would bring back, last first.
    undone: Vec<Step>,
}

impl Turns {
    pub fn new(terms: GameTerms) -> Self {
        Self {
            terms,
            position: Position::new(terms.variant.rule, terms.size),
            phase: terms.variant.opening.first_phase(),
            person: terms.person,
            done: Vec::new(),
            undone: Vec::new(),
        }
    }

    pub fn terms(&self) -> GameTerms {
        self.terms
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The person's colour as things stand.
    pub fn person(&self) -> Color {
        self.person
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Step> {
        self.done.iter().map(|&(step, _)| step)
    }

    /// The steps of Mizi's latest turn, unless the person has made one since.
    pub fn mizis_latest(&self) -> Vec<Step> {
        let start = self
            .done
            .iter()
            .rposition(|&(_, player)| player == Player::Person)
            .map_or(0, |it| it + 1);
        self.done[start..].iter().map(|&(step, _)| step).collect()
    }

    /// The steps that have been taken back, in the order of play.
    pub fn undone(&self) -> impl Iterator<Item = Step> {
        self.undone.iter().rev().copied()
    }

    /// How the game ended, or `None` while it goes on.
    pub fn ending(&self) -> Option<String> {
        match self.steps().next_back() {
            Some(Step::Resign(color)) => Some(format!("{} wins: {color} resigns", !color)),
            _ => self.position.outcome().map(|outcome| outcome.to_string()),
        }
    }

    /// `None` once the game is over.
    pub fn mover(&self) -> Option<Player> {
        let color = self.phase.seat().unwrap_or(self.position.side_to_move());
        self.ending().is_none().then(|| self.player_of(color))
    }

    fn player_of(&self, color: Color) -> Player {
        if color == self.person { Player::Person } else { Player::Mizi }
    }

    /// The steps made so far of an offer or an addition.
    pub(super) fn unfinished_steps(&self) -> usize {
        match self.phase {
            Phase::Offer => self.done.len(),
            Phase::Addition => self.done.len() - OFFER_STONES,
            _ => 0,
        }
    }

    /// As [`Turns::push`], but it refuses a stone that would lose for breaking a rule.
    pub(super) fn enter(&mut self, step: Step) -> Result<Player> {
        if let Some(point) = step.point().filter(|_| !self.phase.is_choice()) {
            self.terms.variant.play(&mut self.position_for(step), point)?;
        }
        self.push(step)
    }

    /// Makes a step, and says whose it was. What was undone is kept for as long as the game follows it.
    pub(super) fn push(&mut self, step: Step) -> Result<Player> {
        let Some(mut player) = self.mover() else { bail!("the game is over") };
        match (step, self.phase) {
            (Step::Stone(point), Phase::Offer | Phase::Addition | Phase::Play) => {
                self.position.play(point)?;
                self.phase = self.phase.after_stone(self.position.moves().len());
            }
            (Step::OutOfTurn(point), Phase::Play) => {
                let mut position = self.position_for(step);
                position.play(point)?;
                player = self.player_of(!self.position.side_to_move());
                self.position = position;
            }
            (Step::Take(color), Phase::Choice | Phase::LastChoice) => {
                self.person = if player == Player::Person { color } else { !color };
                self.phase = Phase::Play;
            }
            (Step::AddTwo, Phase::Choice) => self.phase = Phase::Addition,
            // Mizi never resigns of its own accord.
            (Step::Resign(_), _) => player = Player::Person,
            (_, Phase::Choice | Phase::LastChoice) => bail!("a colour has to be chosen first"),
            (Step::OutOfTurn(_), _) => bail!("Swap2's stones take turns, Black first"),
            (Step::Take(_) | Step::AddTwo, _) => bail!("there is no colour to choose now"),
        }
        self.done.push((step, player));
        if self.undone.pop() != Some(step) {
            self.undone.clear();
        }
        Ok(player)
    }

    fn position_for(&self, step: Step) -> Position {
        let mut position = self.position.clone();
        if let Step::OutOfTurn(_) = step {
            position.give_move_to(!position.side_to_move());
        }
        position
    }

    pub(super) fn undo(&mut self, span: Span) -> Result<()> {
        let kept = match span {
            Span::Turn => self.done.iter().rposition(|&(_, player)| player == Player::Person),
            Span::Steps(count) => self.done.len().checked_sub(count),
        };
        let Some(kept) = kept else {
            match span {
                Span::Turn => bail!("you have made no move to undo"),
                Span::Steps(_) => bail!("there are not that many moves to undo"),
            }
        };
        let undone = self.undone.iter().copied().chain(self.steps().rev()).collect();
        let mut earlier = Self { undone, ..Self::new(self.terms) };
        self.steps().take(kept).try_for_each(|step| earlier.push(step).map(drop))?;
        *self = earlier;
        Ok(())
    }

    pub(super) fn redo(&mut self, span: Span) -> Result<()> {
        let count = if let Span::Steps(count) = span { count } else { 1 };
        ensure!(!self.undone.is_empty(), "there is no move to redo");
        ensure!(count <= self.undone.len(), "there are not that many moves to redo");
        for _ in 0..count {
            self.push(self.undone[self.undone.len() - 1])?;
        }
        if span == Span::Turn {
            self.undone_answer().into_iter().try_for_each(|step| self.push(step).map(drop))?;
        }
        Ok(())
    }

    /// What Mizi did from here, before that was taken back.
    pub(super) fn undone_answer(&self) -> Vec<Step> {
        let mut later = self.clone();
        self.undone()
            .take_while(|&step| later.push(step).is_ok_and(|by| by == Player::Mizi))
            .collect()
    }

    pub(super) fn forget_undone(&mut self) {
        self.undone.clear();
    }

    /// Replaces the game. If Swap2 needs a choice that `steps` lack, the colours stay as they are.
    pub(super) fn set(&mut self, steps: &[Step]) -> Result<()> {
        let mut turns = Self::new(self.terms);
        for &step in steps {
            if step.point().is_some() && turns.phase.is_choice() {
                let is_persons = turns.mover() == Some(Player::Person);
                turns.push(Step::Take(if is_persons { self.person } else { !self.person }))?;
            }
            turns.enter(step)?;
        }
        *self = turns;
        Ok(())
    }
}
