//! Between a study and a record.
//!
//! A record has each node's findings as JSON. For other editors it may also have them as comments,
//! marks and variations. Those are listed with the findings, so that reading takes out just what
//! writing put in, and whatever a person has changed or added since is theirs.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::node::RATE;
use super::{Node, NodeId, ROOT, Study};
use crate::records::Record;
use crate::records::findings::{Finding, Lesson, Mark};
use crate::records::tree::{FINDINGS, MIZIS_MOVE, Tree};
use crate::sys::files::checksum;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// Of the terms and the stones that lead here. Findings that an editor has left behind, by
    /// turning the board or changing a stone, are of another position.
    #[serde(default)]
    key: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    found: Vec<Finding>,
    /// A checksum of each line that was added to the comment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    said: Vec<u32>,
    /// The properties that were added, with their values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    added: BTreeMap<String, String>,
}

fn sum(text: &str) -> u32 {
    checksum(text.trim().as_bytes()) as u32
}

fn key_after(before: u32, node: &Node) -> u32 {
    let stones =
        node.properties().filter(|it| ["B", "W", "AB", "AW", "AE", "PL"].contains(&it.name));
    stones.fold(before, |key, it| sum(&format!("{key}{}{}", it.name, it.raw)))
}

impl Stored {
    fn say(&mut self, node: &mut Node, words: &str) {
        if !words.is_empty() {
            self.said.extend(words.lines().map(sum));
            node.set_comment(format!("{}\n\n{words}", node.comment()).trim_start());
        }
    }

    fn add(&mut self, node: &mut Node, name: &str, value: String) {
        node.set(name, [&value]);
        self.added.insert(name.to_owned(), value);
    }

    fn take_out(&self, node: &mut Node) {
        let comment = node.comment();
        let mut lines: Vec<&str> = comment.lines().collect();
        for &said in &self.said {
            lines.iter().rposition(|line| sum(line) == said).map(|index| lines.remove(index));
        }
        if !self.said.is_empty() {
            node.set_comment(lines.join("\n").trim_end());
        }
        node.map(|it| {
            let is_added = self.added.get(it.name).is_some_and(|value| *value == it.value());
            (!is_added && it.name != FINDINGS).then_some(it.raw.into())
        });
    }
}

impl Study {
    /// It starts at the end of the main line. Ids follow the order of the record's nodes.
    pub fn new(record: &Record) -> Self {
        let mut study = Self { terms: record.terms, nodes: Default::default(), current: ROOT };
        let (mut path, first_key): (Vec<(NodeId, u32)>, _) = (Vec::new(), study.first_key());
        let has_findings = record.tree.has_findings();
        for source in record.tree.nodes() {
            study.leave(&mut path, source.depth);
            let (id, parent) = (study.nodes.len(), path.last().map(|&(id, _)| id));
            let mut node = Node { parent, text: source.text.to_owned(), ..Node::default() };
            let mut key = path.last().map_or(first_key, |&(_, key)| key);
            if has_findings {
                key = key_after(key, &node);
                study.restore(&mut node, key);
            }
            parent.into_iter().for_each(|parent| study.nodes[parent].children.push(id));
            study.nodes.push_back_mut(node);
            path.push((id, key));
        }
        study.leave(&mut path, 0);
        study.go_towards(usize::MAX);
        study
    }

    fn first_key(&self) -> u32 {
        sum(&format!("{} {}", self.terms.variant, self.terms.size))
    }

    fn restore(&self, node: &mut Node, key: u32) {
        // What cannot be read may be a later version's, and stays as it is.
        let stored = node.get(FINDINGS).and_then(|text| serde_json::from_str::<Stored>(&text).ok());
        let Some(mut stored) = stored else { return };
        stored.take_out(node);
        let mut points = stored.found.iter_mut().flat_map(Finding::points_mut);
        if stored.key == key && points.all(|at| self.terms.size.contains(*at)) {
            stored.found.into_iter().for_each(|finding| node.note(finding));
        }
    }

    /// Closes the nodes of `path` from `depth` on. One of Mizi's moves goes, unless someone has made
    /// it their own by adding to it.
    fn leave(&mut self, path: &mut Vec<(NodeId, u32)>, depth: usize) {
        for (id, _) in path.drain(depth.min(path.len())..).rev() {
            let node = &mut self.nodes[id];
            if node.get(MIZIS_MOVE).is_none() {
                continue;
            }
            node.clear(MIZIS_MOVE);
            let is_bare = node.children.is_empty() && node.properties().count() == 1;
            if let Some(parent) = node.parent.filter(|_| is_bare) {
                self.nodes.drop_last_mut();
                self.nodes[parent].children.pop();
            }
        }
    }

    /// The whole tree with its findings as data alone, and the current node's place in it.
    pub fn to_record(&self) -> Result<(Record, usize)> {
        self.flatten(BTreeMap::new())
    }

    /// The same with its findings in words too, as any editor shows them.
    pub fn to_annotated_record(&self) -> Result<Record> {
        let (mut study, mut additions) = (self.clone(), BTreeMap::<NodeId, Stored>::new());
        let mut found = self
            .preorder()
            .map(|(id, _)| id)
            .filter(|&id| !self.nodes[id].findings.is_empty())
            .peekable();
        if found.peek().is_some() && !self.terms.assumed().is_empty() {
            let words = format!("Mizi took this to be {}.", self.terms);
            additions.entry(ROOT).or_default().say(&mut study.nodes[ROOT], &words);
        }
        for id in found {
            let (node, stored) = (&self.nodes[id], additions.entry(id).or_default());
            node.findings.iter().for_each(|it| stored.say(&mut study.nodes[id], &it.words()));
            if let Some(rate) = node.standing().and_then(|_| node.blacks_win_rate()) {
                stored.add(&mut study.nodes[id], RATE, format!("{:.0}", rate * 100.0));
            }
            let is_marked = ["BM", "TE", "DO", "IT"].iter().any(|name| node.get(name).is_some());
            if let Some(fault) = node.verdict().and_then(|it| it.fault).filter(|_| !is_marked) {
                stored.add(
                    &mut study.nodes[id],
                    "BM",
                    (1 + u8::from(fault.mark() != Mark::Mistake)).to_string(),
                );
            }
            for lesson in node.findings.iter().flat_map(Finding::lessons) {
                let from = node.parent.filter(|_| lesson.is_from_parent).unwrap_or(id);
                if let Some(named) =
                    study.add_lesson(self, from, &lesson)?.filter(|_| !lesson.words.is_empty())
                {
                    additions.entry(named).or_default().say(&mut study.nodes[named], &lesson.words);
                }
            }
        }
        Ok(study.flatten(additions)?.0)
    }

    /// Adds the moves that the tree lacks, and returns the first node that only this lesson has.
    fn add_lesson(
        &mut self,
        original: &Self,
        from: NodeId,
        lesson: &Lesson<'_>,
    ) -> Result<Option<NodeId>> {
        let (mut at, mut color, first_new) = (from, lesson.first, self.nodes.len());
        for (length, &point) in (1..).zip(lesson.moves) {
            // Below the last move of a game or a variation, a lesson would pass for more of it.
            let is_end =
                |id: NodeId| original.nodes.get(id).is_some_and(|it| it.children.is_empty());
            at =
                self.child(at, color, Some(point), |id| length < lesson.moves.len() && is_end(id))?;
            if at >= first_new {
                self.nodes[at].set(MIZIS_MOVE, [""]);
            }
            color = !color;
        }
        Ok((first_new < self.nodes.len()).then_some(first_new))
    }

    fn flatten(&self, mut additions: BTreeMap<NodeId, Stored>) -> Result<(Record, usize)> {
        let (mut tree, mut keys, mut place) = (Tree::default(), vec![self.first_key()], 0);
        for (index, (id, depth)) in self.preorder().enumerate() {
            depth.checked_sub(1).map_or(Ok(()), |parent| tree.branch(parent))?;
            let node = &self.nodes[id];
            keys.truncate(depth + 1);
            keys.push(key_after(keys[depth], node));
            let stored = additions.remove(&id);
            if stored.is_none() && node.findings.is_empty() {
                tree.add_text(&node.text);
            } else {
                let (mut node, key) = (node.clone(), keys[depth + 1]);
                let found = std::mem::take(&mut node.findings);
                node.set(
                    FINDINGS,
                    [serde_json::to_string(&Stored { key, found, ..stored.unwrap_or_default() })?],
                );
                tree.add_text(&node.text);
            }
            place = if id == self.current { index } else { place };
        }
        Ok((Record { terms: self.terms, tree }, place))
    }
}
