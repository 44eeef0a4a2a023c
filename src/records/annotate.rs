//! Adding an engine's comments and variations to a record, which keeps all that it had.

use anyhow::Result;

use super::Record;
use super::sgf::points;
use super::tree::{Node, Tree};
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
    /// Branches come after the record's own, so they extend its main line only at the end.
    pub fn annotated(&self, annotations: &[Annotation]) -> Result<Self> {
        let is_move = |node: &Node<'_>| node.properties().any(|it| ["B", "W"].contains(&it.name));
        let counts = self.tree.main_line().scan(0, |plies, node| {
            *plies += usize::from(is_move(&node));
            Some(*plies)
        });
        let plies: Vec<usize> = counts.collect();
        let at = |depth: usize| {
            annotations.iter().filter({
                let here = plies[depth];
                move |annotation| annotation.plies == here
            })
        };
        // A position's branches leave from the last of its nodes.
        let close = |tree: &mut Tree, depth: usize| {
            let is_last = plies.get(depth + 1) != Some(&plies[depth]);
            let branches: Vec<&Branch> =
                at(depth).filter(|_| is_last).flat_map(|it| &it.branches).collect();
            add_branches(tree, depth, &branches, 0)
        };

        let (mut tree, mut open) = (Tree::default(), plies.len());
        for (index, node) in self.tree.nodes().enumerate() {
            if index >= plies.len() {
                (node.depth..open).rev().try_for_each(|depth| close(&mut tree, depth))?;
                open = open.min(node.depth);
            }
            node.depth.checked_sub(1).map_or(Ok(()), |parent| tree.branch(parent))?;
            let is_first = index < plies.len() && (index == 0 || plies[index - 1] != plies[index]);
            copy_node(&mut tree, node, &if is_first { at(index).collect() } else { Vec::new() });
        }
        (0..open).rev().try_for_each(|depth| close(&mut tree, depth))?;
        Ok(Self::new(self.size, tree))
    }
}

fn copy_node(tree: &mut Tree, node: Node<'_>, annotations: &[&Annotation]) {
    let mut comments: Vec<String> = Vec::new();
    let mut last_name = "";
    for property in node.properties() {
        if property.name == "C" && !annotations.is_empty() {
            comments.push(property.value().into_owned());
        } else {
            tree.add_raw(if property.name == last_name { "" } else { property.name }, property.raw);
            last_name = property.name;
        }
    }
    let is_marked = node.properties().any(|it| ["BM", "TE", "DO", "IT"].contains(&it.name));
    if let Some(badness) = annotations.iter().find_map(|it| it.badness).filter(|_| !is_marked) {
        tree.add("BM", &badness.to_string());
    }
    comments.extend(annotations.iter().map(|it| it.comment.clone()));
    comments.retain(|comment| !comment.is_empty());
    if !comments.is_empty() {
        tree.add("C", &comments.join("\n"));
    }
}

/// Adds `branches` from their move `ply` on, below the latest node at `depth`. Those that start
/// alike share their nodes.
fn add_branches(tree: &mut Tree, depth: usize, branches: &[&Branch], ply: usize) -> Result<()> {
    let mut rest: Vec<&Branch> =
        branches.iter().copied().filter(|it| it.moves.len() > ply).collect();
    while let Some(&Branch { first, ref moves, .. }) = rest.first().copied() {
        let alike: Vec<&Branch>;
        (alike, rest) = rest.into_iter().partition(|other| other.moves[ply] == moves[ply]);
        tree.branch(depth)?;
        let color = if ply.is_multiple_of(2) { first } else { !first };
        tree.add(points::letter(color), &points::name(moves[ply]));
        let is_alone = alike.len() == 1 && (ply == 0 || branches.len() > 1);
        let mut ending =
            alike.iter().filter(|it| is_alone || (alike.len() > 1 && it.moves.len() == ply + 1));
        if let Some(branch) = ending.find(|it| !it.comment.is_empty()) {
            tree.add("C", &branch.comment);
        }
        add_branches(tree, depth + 1, &alike, ply + 1)?;
    }
    Ok(())
}
