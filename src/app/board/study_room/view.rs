//! As much of the study as the page shows at once, which does not grow with the tree.

use anyhow::Result;

use super::StudyRoom;
use crate::app::board::messages::{
    BookView, Column, FindingView, Label, NodeId, NodeView, StudyView,
};
use crate::app::board::scene::scene;
use crate::engine::Engine;
use crate::records::findings::Finding;
use crate::records::points;
use crate::records::tree::Property;

const SHOWN_SIBLINGS: usize = 5;
const SHOWN_BOOK_MOVES: usize = 8;

impl StudyRoom {
    pub(super) fn view(&self) -> Result<StudyView> {
        let (study, id) = (&self.study, self.study.current());
        let (line, node) = (study.main_line_to(id)?, &study.nodes[id]);
        let position = line.position(usize::MAX)?;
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
            let at = points::parse(point, study.terms.size)
                .filter(|&at| study.terms.size.contains(at))?;
            Some(Label { at, text: text.chars().take(3).collect() })
        };
        let book = Engine::new(self.options_now()).book_moves(&position);
        let book = book.iter().take(SHOWN_BOOK_MOVES).map(|it| BookView {
            at: it.point,
            score: it.score.value,
            visits: it.visits,
        });
        let [black, white] =
            line.info.names.each_ref().map(|name| if name.is_empty() { "?" } else { name });
        Ok(StudyView {
            scene: scene(&line, &position)?,
            title: if [black, white] == ["?"; 2] {
                String::new()
            } else {
                format!("{black} – {white}")
            },
            node: id,
            line: study.line().into_iter().map(|id| self.column(id)).collect(),
            depth: study.path_to(id).len() - 1,
            comment: node.comment(),
            findings: self.finding_views(),
            next: node
                .children
                .iter()
                .filter_map(|&child| study.nodes[child].played(study.terms.size)?.1)
                .take(study.terms.size.area())
                .collect(),
            labels: node.properties().filter_map(label).take(study.terms.size.area()).collect(),
            excluded: self.excluded.clone(),
            book: book.collect(),
            lines: self.lines,
            can_restore: self.earlier.is_some(),
        })
    }

    /// The analysis is left out, since the page shows that live.
    fn finding_views(&self) -> Vec<FindingView> {
        let (id, mut views) = (self.study.current(), Vec::new());
        let node = &self.study.nodes[id];
        for finding in node.findings() {
            let mut show = |words: String, from, moves: &[_]| {
                views.push(FindingView { words, from, moves: moves.to_vec() })
            };
            match finding {
                Finding::Proof { lines, .. } => {
                    show(finding.words(), id, lines.first().map_or(&[], |it| &it.moves))
                }
                Finding::Verdict(verdict) if verdict.fault.is_some() => {
                    show(verdict.advice(), id, &[]);
                    for lesson in finding.lessons() {
                        show(lesson.words, node.parent.unwrap_or(id), lesson.moves);
                    }
                }
                Finding::Defences { .. } => show(finding.words(), id, &[]),
                _ => {}
            }
        }
        views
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
