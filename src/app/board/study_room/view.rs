//! As much of the study as the page shows at once, which does not grow with the tree.

use anyhow::Result;

use super::StudyRoom;
use super::advice::percent;
use super::searches::proof_in_words;
use crate::app::board::library::players;
use crate::app::board::messages::{
    BookView, Column, FindingView, Label, NodeId, NodeView, StudyView,
};
use crate::app::board::scene::{scene, standing};
use crate::app::message::{Message, say};
use crate::engine::Engine;
use crate::engine::tactics::Proof;
use crate::game::{Action, Color};
use crate::records::findings::{Fault, Finding, Line, Verdict, Worth};
use crate::records::points;
use crate::records::tree::Property;

const SHOWN_SIBLINGS: usize = 5;
const SHOWN_BOOK_MOVES: usize = 8;
const MAX_LABEL_CHARS: usize = 40;

impl StudyRoom {
    pub(super) fn view(&self) -> Result<StudyView> {
        let (study, id) = (&self.study, self.study.current());
        let (line, node) = (study.main_line_to(id)?, &study.nodes[id]);
        let position = line.position(usize::MAX)?;
        let size = study.terms.size;
        let label = |property: Property<'_>| {
            let value = property.value();
            let (point, text) = match property.name {
                "LB" => value.split_once(':')?,
                "TR" => (&*value, "△"),
                "SQ" => (&*value, "□"),
                "CR" => (&*value, "○"),
                "MA" => (&*value, "✕"),
                _ => return None,
            };
            let text: String = text.chars().take(MAX_LABEL_CHARS).collect();
            let marked = points::rectangle(point, size)?.filter(move |&at| size.contains(at));
            Some(marked.map(move |at| Label { at, text: text.clone() }))
        };
        let book = Engine::new(self.options_now()).book_moves(&position);
        let book = book.iter().take(SHOWN_BOOK_MOVES).map(|it| BookView {
            at: it.point,
            score: it.score.value,
            visits: it.visits,
        });
        let mut columns: Vec<Column> = study.line().into_iter().map(|id| self.column(id)).collect();
        if let Some((line, side)) = self.proof_at(id) {
            let here = columns.iter_mut().flat_map(|it| &mut it.nodes).filter(|it| it.id == id);
            here.for_each(|it| it.rate = line.blacks_win_rate(side));
        }
        Ok(StudyView {
            scene: scene(&line, &position)?,
            title: players(&line).unwrap_or_default(),
            collection: self.collection,
            place: study.place_of(id),
            node: id,
            line: columns,
            depth: study.path_to(id).len() - 1,
            comment: node.comment(),
            findings: self.finding_views(),
            next: node
                .children
                .iter()
                .filter_map(|&child| study.nodes[child].played(study.terms.size)?.1)
                .take(study.terms.size.area())
                .collect(),
            labels: node
                .properties()
                .filter_map(label)
                .flatten()
                .take(study.terms.size.area())
                .collect(),
            excluded: self.excluded.clone(),
            book: book.collect(),
            lines: self.lines,
            can_retry: study
                .line()
                .into_iter()
                .any(|id| study.nodes[id].verdict().is_some_and(|it| it.fault.is_some())),
            can_undo: !self.past.is_empty(),
            can_redo: !self.future.is_empty(),
        })
    }

    /// The analysis is left out, since the page shows that live.
    fn finding_views(&self) -> Vec<FindingView> {
        let (id, mut views) = (self.study.current(), Vec::new());
        let node = &self.study.nodes[id];
        let mut show = |words, from, moves: &[_]| {
            views.push(FindingView { words, from, moves: moves.to_vec() })
        };
        if let Some((line, side)) = self.proof_at(id) {
            show(proof_in_words(&line, side), id, &line.moves);
        }
        if let Some(&Verdict { mover, ref played, ref best, fault: Some(fault) }) = node.verdict() {
            let (point, from) = (best.point(), node.parent.unwrap_or(id));
            let reason = match fault {
                Fault::IgnoredFour => say!("fault-ignored-four", point = point),
                Fault::Loses => say!("fault-loses", point = point),
                Fault::WinPassedUp => say!("fault-win-passed-up", point = point),
                Fault::WinGone => say!("fault-win-gone", point = point),
                Fault::Falls => say!("fault-falls", point = point),
                Fault::FallsFar => say!("fault-falls-far", point = point),
            };
            show(reason, id, &[]);
            show(
                say!("better-line", point = played.point(), standing = standing(best, mover)),
                from,
                best.taught(),
            );
            show(
                say!("what-follows", point = played.point(), standing = standing(played, mover)),
                from,
                played.taught(),
            );
        }
        for ruling in node.rulings() {
            let told = |actions, score| {
                say!("turn-scoring", turn = Message::of_turn(actions), percent = percent(score))
            };
            let (color, made) = (ruling.holder, told(&ruling.made, ruling.score));
            let words = match ruling.is_mistake() {
                true => say!(
                    "ruling-mistake",
                    color = color,
                    made = made,
                    best = told(&ruling.best, ruling.best_score)
                ),
                false => say!("ruling", color = color, made = made),
            };
            show(words, id, &[]);
        }
        if node.rulings().is_empty()
            && let Ok(line) = self.study.main_line_to(id)
        {
            let decided: Vec<Action> = line
                .decisions_after(line.plies())
                .filter(|_| node.played(line.terms.size).is_some())
                .collect();
            (!decided.is_empty())
                .then(|| show(say!("decided", turn = Message::of_turn(&decided)), id, &[]));
        }
        views
    }

    /// The node's own proof, or what is left of an earlier one whose line leads to it.
    fn proof_at(&self, id: NodeId) -> Option<(Line, Color)> {
        let mut known: Option<(Line, Color)> = None;
        for node in self.study.path_to(id).into_iter().map(|id| &self.study.nodes[id]) {
            let own = node.findings().iter().find(|it| matches!(it, Finding::Proof { .. }));
            let rest = known.and_then(|(line, side)| {
                let Worth::Proved(proof, attack) = line.worth else { return None };
                let is_followed =
                    node.played(self.study.terms.size) == Some((side, Some(line.point())));
                let plies = proof.plies().saturating_sub(1);
                let worth = Worth::Proved(
                    if proof.is_win() { Proof::Loss(plies) } else { Proof::Win(plies) },
                    attack,
                );
                (is_followed && line.moves.len() > 1)
                    .then(|| (Line { moves: line.moves[1..].to_vec(), worth, visits: 0 }, !side))
            });
            known =
                own.and_then(Finding::standing).map(|(line, side)| (line.clone(), side)).or(rest);
        }
        known
    }

    fn column(&self, id: NodeId) -> Column {
        let own = [id];
        let siblings = self.study.nodes[id]
            .parent
            .map_or(&own[..], |parent| &self.study.nodes[parent].children);
        let place = siblings.iter().position(|&it| it == id).unwrap_or(0);
        let first = (place + 2).min(siblings.len()).saturating_sub(SHOWN_SIBLINGS);
        let nodes =
            siblings[first..].iter().take(SHOWN_SIBLINGS).map(|&it| self.node_view(it)).collect();
        Column { nodes, chosen: place - first, siblings: siblings.len() }
    }

    fn node_view(&self, id: NodeId) -> NodeView {
        let node = &self.study.nodes[id];
        let (color, at) = node.played(self.study.terms.size).unzip();
        NodeView {
            id,
            at: at.flatten(),
            color,
            rate: node.blacks_win_rate(),
            is_mistake: node.is_mistake(),
            has_comment: points::is_remark(&node.comment()),
        }
    }
}
