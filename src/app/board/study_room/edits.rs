//! Changing the study. Every change can be undone, and done again.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{MAX_NODES, SAVE_DELAY, StudyRoom};
use crate::app::board::messages::{NodeId, StudyRequest, Turning};
use crate::app::message::say;
use crate::app::table::Request;
use crate::app::table::command::Command;
use crate::game::{Action, Point, Symmetry};
use crate::records::parse_points;
use crate::records::study::Study;

const MAX_COMMENT_BYTES: usize = 1 << 16;
const MOST_UNDONE: usize = 1000;

impl StudyRoom {
    pub(super) fn remember(&mut self, before: Study) {
        self.past.drain(..(self.past.len() + 1).saturating_sub(MOST_UNDONE));
        self.past.push(before);
        (self.future, self.commented, self.is_study_changed) = (Vec::new(), None, true);
    }

    /// An edit that is refused changes nothing.
    pub(super) fn edit(&mut self, request: StudyRequest, now: Duration) -> Result<()> {
        let (mut study, size) = (self.study.clone(), self.study.terms.size);
        let keeps_stones = matches!(request, StudyRequest::Promote | StudyRequest::Remove);
        match request {
            StudyRequest::Undo | StudyRequest::Redo => {
                return self.step(matches!(request, StudyRequest::Undo), now);
            }
            StudyRequest::Comment { place, text } => return self.comment(&place, text, now),
            StudyRequest::Rule { rule } => study.set_variant(rule),
            StudyRequest::Transform { how } => study.transform(match how {
                Turning::Rotate => Symmetry::rotation(size),
                Turning::Mirror => Symmetry::MIRROR_COLUMNS,
                Turning::Flip => Symmetry::MIRROR_ROWS,
            }),
            StudyRequest::Remove => study.remove()?,
            StudyRequest::Promote => study.promote(),
            StudyRequest::Edit { at, color } => study.edit(at, color)?,
            StudyRequest::ToMove { color } => study.set_side(color)?,
            StudyRequest::Play { moves, .. } if !self.decisions_in(&moves).is_empty() => {
                self.decisions_in(&moves)
                    .into_iter()
                    .try_for_each(|action| study.decide(action))?;
            }
            StudyRequest::Play { moves, stay } => {
                let is_pass = moves.trim().eq_ignore_ascii_case("pass");
                let moves = if is_pass {
                    vec![None]
                } else {
                    parse_points(&moves)?.into_iter().map(Some).collect()
                };
                let added = add_line(&mut study, &moves)?;
                added.last().filter(|_| !stay).map_or(Ok(()), |&last| study.go(last))?;
                return self.go_on_to(study, now);
            }
            StudyRequest::Follow { from, moves } => {
                let here = study.current();
                study.go(from)?;
                let added = add_line(&mut study, &Vec::from_iter(moves.into_iter().map(Some)))?;
                // Stepping forward then follows the line.
                added.last().map_or(Ok(()), |&last| study.go(last))?;
                study.go(added.into_iter().find(|&id| id != here).unwrap_or(here))?;
                return self.go_on_to(study, now);
            }
            _ => return Ok(()),
        }
        let before = std::mem::replace(&mut self.study, study);
        self.remember(before);
        if keeps_stones {
            self.note_change(now + SAVE_DELAY)
        } else {
            self.leave_position(now)
        }
        Ok(())
    }

    /// The opening's decisions that `text` names, as it is typed in a game.
    fn decisions_in(&self, text: &str) -> Vec<Action> {
        match Command::parse(text.trim()) {
            Ok(Command::Act(Request::Choose(action))) if text.contains(char::is_alphabetic) => {
                vec![action]
            }
            Ok(Command::Act(Request::Offer(points))) if points.is_empty() => vec![Action::Propose],
            Ok(Command::Act(Request::Offer(points))) => {
                points.into_iter().map(Action::Offer).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Moves that the tree had already are no edit.
    fn go_on_to(&mut self, study: Study, now: Duration) -> Result<()> {
        let before = std::mem::replace(&mut self.study, study);
        if before.nodes.len() < self.study.nodes.len() {
            self.remember(before);
        }
        self.note_change(now + SAVE_DELAY);
        Ok(())
    }

    fn step(&mut self, is_back: bool, now: Duration) -> Result<()> {
        let (from, to, refusal) = match is_back {
            true => (&mut self.past, &mut self.future, say!("nothing-to-undo")),
            false => (&mut self.future, &mut self.past, say!("nothing-to-redo")),
        };
        to.push(std::mem::replace(&mut self.study, from.pop().context(refusal)?));
        self.commented = None;
        self.leave_position(now);
        Ok(())
    }

    fn comment(&mut self, place: &str, text: String, now: Duration) -> Result<()> {
        ensure!(
            text.len() <= MAX_COMMENT_BYTES,
            say!("comment-too-long", most = MAX_COMMENT_BYTES)
        );
        let id =
            self.study.find_place(place).ok_or_else(|| say!("comment-homeless", text = &*text))?;
        if self.study.nodes[id].comment() != text.trim() {
            if self.commented != Some(id) {
                self.remember(self.study.clone());
            }
            self.commented = Some(id);
            self.study.nodes[id].set_comment(&text);
        }
        self.note_change(now + SAVE_DELAY);
        Ok(())
    }
}

fn add_line(study: &mut Study, moves: &[Option<Point>]) -> Result<Vec<NodeId>> {
    ensure!(study.nodes.len() + moves.len() <= MAX_NODES, say!("tree-full", most = MAX_NODES));
    study.add_line(study.current(), moves)
}
