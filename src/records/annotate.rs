//! Adding an engine's comments and variations to a record, which keeps all that it had.

use anyhow::Result;

use super::Record;
use super::study::{Node, Study};
use crate::game::{Color, Point};

/// What is added at one place of the main line.
#[derive(Default)]
pub struct Annotation {
    /// The moves and passes that lead there.
    pub plies: usize,
    pub comment: String,
    /// For SGF's `BM`: 1 for a bad move, 2 for a very bad one.
    pub badness: Option<u8>,
    pub branches: Vec<Branch>,
}

#[derive(Clone)]
pub struct Branch {
    pub first: Color,
    pub moves: Vec<Point>,
    /// It goes on the first move that no other branch has.
    pub comment: String,
}

impl Record {
    /// A branch follows the moves that the record has already. New ones come after the record's
    /// own, and only a branch from the end of the main line extends that.
    pub fn annotated(&self, annotations: &[Annotation]) -> Result<Self> {
        let mut study = Study::new(self);
        // The main line's nodes come first, so their ids are their depths.
        let main = &study.nodes[..self.tree.main_line().count()];
        let counts = main.iter().scan(0, |plies, node| {
            *plies += usize::from(node.played(self.size).is_some());
            Some(*plies)
        });
        let plies: Vec<usize> = counts.collect();
        let end = plies.partition_point(|count| Some(count) < plies.last());
        for Annotation { plies: place, comment, badness, branches } in annotations {
            let Some(first) = plies.iter().position(|count| count == place) else { continue };
            let node = &mut study.nodes[first];
            let is_marked = ["BM", "TE", "DO", "IT"].iter().any(|name| node.get(name).is_some());
            badness.filter(|_| !is_marked).inspect(|it| node.set("BM", [it.to_string()]));
            add_comment(node, comment);
            // A position's branches leave from the last of its nodes.
            let last = plies.partition_point(|count| count <= place) - 1;
            for (index, Branch { first, moves, comment }) in branches.iter().enumerate() {
                let (mut at, mut color, mut named) = (last, *first, None);
                for (length, &point) in (1..).zip(moves) {
                    let unless = (length < moves.len()).then_some(end);
                    (at, color) = (study.child(at, color, Some(point), unless)?, !color);
                    let mut others = branches[..index].iter().chain(&branches[index + 1..]);
                    let is_own = !others.any(|it| it.moves.starts_with(&moves[..length]));
                    named = named.or((is_own && at >= plies.len()).then_some(at));
                }
                let named = named.or((at != last).then_some(at));
                named.into_iter().for_each(|id| add_comment(&mut study.nodes[id], comment));
            }
        }
        Ok(study.to_record(|_, _| None)?.0)
    }
}

fn add_comment(node: &mut Node, comment: &str) {
    let held = node.properties().filter(|it| it.name == "C").map(|it| it.value().into_owned());
    let held = held.collect::<Vec<_>>().join("\n");
    if !held.contains(comment) {
        node.set("C", [format!("{held}\n{comment}").trim_start()]);
    }
}
