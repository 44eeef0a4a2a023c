//! As much of the study as the page shows at once, which does not grow with the tree.

use anyhow::Result;

use super::StudyRoom;
use crate::app::board::messages::{BookView, Column, Label, NodeId, NodeView, StudyView};
use crate::app::board::scene::scene;
use crate::engine::Engine;
use crate::records::tree::Property;
use crate::records::{points, time_in};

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
            let at = points::parse(point).filter(|&at| study.size.contains(at))?;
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
            comment: node.get("C").unwrap_or_default(),
            next: node
                .children
                .iter()
                .filter_map(|&child| study.nodes[child].played(study.size)?.1)
                .take(study.size.area())
                .collect(),
            labels: node.properties().filter_map(label).take(study.size.area()).collect(),
            excluded: self.excluded.clone(),
            book: book.collect(),
            lines: self.lines,
            can_restore: self.earlier.is_some(),
        })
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
        let (color, at) = node.played(self.study.size).unzip();
        let percent = node.get("SBKV").and_then(|text| text.parse::<f32>().ok());
        NodeView {
            id,
            at: at.flatten(),
            color,
            rate: percent.filter(|it| (0.0..=100.0).contains(it)).map(|it| it / 100.0),
            is_mistake: node.get("BM").is_some(),
            has_comment: node.get("C").is_some_and(|comment| time_in(&comment).is_none()),
        }
    }
}
