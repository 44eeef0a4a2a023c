//! A game tree that is being edited, and the analyst's place in it.

mod exchange;
mod node;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail, ensure};
use rpds::Vector;

pub use self::node::{Node, NodeId};
use super::findings::{Finding, Ruling};
use super::tree::{MAX_DEPTH, Tree};
use super::{Basis, MainLine, Record, Terms, decisions, points, rule_name};
use crate::game::{Action, Color, Game, Point, Position, RefusedMove, Symmetry, Variant};

pub const ROOT: NodeId = 0;

/// A copy shares its nodes until they change, and so costs next to nothing.
#[derive(Clone)]
pub struct Study {
    pub terms: Terms,
    /// A node that is removed stays here, so that no id is ever used again.
    pub nodes: Vector<Node>,
    current: NodeId,
}

impl Study {
    pub fn current(&self) -> NodeId {
        self.current
    }

    /// Whether it has no stone, and no word of anyone's.
    pub fn is_empty(&self) -> bool {
        self.nodes[ROOT].children.is_empty()
            && self.nodes[ROOT].properties().all(|it| it.name == "RU")
    }

    /// All of it but Mizi's findings.
    pub fn own_text(&self) -> String {
        let nodes = self.preorder().map(|(id, depth)| format!("{depth}{}", self.nodes[id].text));
        nodes.chain([self.terms.to_string()]).collect()
    }

    /// Each node of the tree before its children, with its depth.
    fn preorder(&self) -> impl Iterator<Item = (NodeId, usize)> {
        let mut stack = vec![(ROOT, 0)];
        std::iter::from_fn(move || {
            let (id, depth) = stack.pop()?;
            stack.extend(self.nodes[id].children.iter().rev().map(|&child| (child, depth + 1)));
            Some((id, depth))
        })
    }

    /// Unlike its id, this outlasts saving and opening: each step from the root, as the child's
    /// index and its move.
    pub fn place_of(&self, id: NodeId) -> String {
        let step = |pair: &[NodeId]| {
            let index = self.nodes[pair[0]].children.iter().position(|&it| it == pair[1]);
            let point = self.nodes[pair[1]].played(self.terms.size).and_then(|it| it.1);
            format!(
                "{}:{} ",
                index.unwrap_or(0),
                point.map(|it| it.to_string()).unwrap_or_default()
            )
        };
        self.path_to(id).windows(2).map(step).collect()
    }

    pub fn find_place(&self, place: &str) -> Option<NodeId> {
        let step = |id: NodeId, word: &str| {
            self.nodes[id].children.get(word.split_once(':')?.0.parse::<usize>().ok()?).copied()
        };
        place.split_whitespace().try_fold(ROOT, step).filter(|&id| self.place_of(id) == place)
    }

    /// From the root to `id`.
    pub fn path_to(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> =
            std::iter::successors(Some(id), |&id| self.nodes[id].parent).collect();
        path.reverse();
        path
    }

    /// From the root, through the current node, to a leaf.
    pub fn line(&self) -> Vec<NodeId> {
        let next =
            |&id: &NodeId| self.nodes[id].recent.or(self.nodes[id].children.first().copied());
        let mut line = self.path_to(self.current);
        line.extend(std::iter::successors(next(&self.current), next));
        line
    }

    pub fn main_line_to(&self, id: NodeId) -> Result<MainLine> {
        let mut tree = Tree::default();
        for (depth, id) in self.path_to(id).into_iter().enumerate() {
            if depth > 0 {
                tree.extend()?;
            }
            tree.add_text(&self.nodes[id].text);
        }
        Record { terms: self.terms, tree }.main_line()
    }

    pub fn position_at(&self, id: NodeId) -> Result<Position> {
        self.main_line_to(id)?.position(usize::MAX)
    }

    pub fn main_line(&self) -> Vec<NodeId> {
        std::iter::successors(Some(ROOT), |&id| self.nodes[id].children.first().copied()).collect()
    }

    /// The nodes of the main line at which each number of moves and passes has been made, with
    /// any setup that follows.
    pub fn main_nodes(&self) -> Vec<NodeId> {
        let mut places = Vec::new();
        for id in self.main_line() {
            let node = &self.nodes[id];
            let moves = node.properties().filter(|it| ["B", "W"].contains(&it.name)).count();
            places.extend(std::iter::repeat_n(id, moves + usize::from(id == ROOT)));
            places.last_mut().into_iter().for_each(|last| *last = id);
        }
        places
    }

    /// The nodes of `line` that have a move or a pass, once for each.
    pub fn move_nodes(&self, line: &[NodeId]) -> Vec<NodeId> {
        let moves = |&id: &NodeId| {
            let moves = self.nodes[id].properties().filter(|it| ["B", "W"].contains(&it.name));
            moves.map(move |_| id)
        };
        line.iter().flat_map(moves).collect()
    }

    pub fn set_variant(&mut self, variant: Variant) {
        for id in 0..self.nodes.len() {
            let node = &mut self.nodes[id];
            node.clear("RU");
            if variant != self.terms.variant {
                node.forget_findings();
            }
        }
        self.nodes[ROOT].set("RU", [rule_name::of(variant)]);
        (self.terms.variant, self.terms.rule_basis) = (variant, Basis::Stated);
    }

    /// Fails for a node that is no longer in the tree, or whose line cannot be played.
    pub fn go(&mut self, id: NodeId) -> Result<()> {
        ensure!(
            id < self.nodes.len() && self.path_to(id)[0] == ROOT,
            "that move is no longer in the tree"
        );
        self.position_at(id)?;
        for pair in self.path_to(id).windows(2) {
            self.nodes[pair[0]].recent = Some(pair[1]);
        }
        self.current = id;
        Ok(())
    }

    /// Goes to `depth` on the present line, or as near as can be played.
    pub fn go_towards(&mut self, depth: usize) {
        let line = self.line();
        line.into_iter().take(depth.saturating_add(1)).rev().any(|id| self.go(id).is_ok());
    }

    fn add_child(&mut self, parent: NodeId) -> Result<NodeId> {
        ensure!(self.path_to(parent).len() < MAX_DEPTH, "the line is too long");
        let id = self.nodes.len();
        self.nodes.push_back_mut(Node { parent: Some(parent), ..Node::default() });
        self.nodes[parent].children.push(id);
        Ok(id)
    }

    /// Adds whichever of `moves` the tree lacks after `from`, and returns the node of each. A move
    /// with no point is a pass. If one cannot be played, nothing is added.
    pub fn add_line(&mut self, from: NodeId, moves: &[Option<Point>]) -> Result<Vec<NodeId>> {
        let (mut game, variant) = (Game::from(self.position_at(from)?), self.terms.variant);
        for &point in moves {
            let position = game.position();
            let zone = variant.opening.zone_of(position.board().ply());
            point.map_or(Ok(()), |point| zone.check(point, self.terms.size))?;
            game.apply(point.map_or(Action::Pass(position.side_to_move()), |it| game.stone(it)))?;
        }
        let mut at = from;
        let add = |(color, &point)| self.child(at, color, point, |_| false).inspect(|&id| at = id);
        game.actors().zip(moves).map(add).collect()
    }

    /// The child of `parent` that has this move, and is not barred. It is added if there is none.
    fn child(
        &mut self,
        parent: NodeId,
        color: Color,
        point: Option<Point>,
        is_barred: impl Fn(NodeId) -> bool,
    ) -> Result<NodeId> {
        let is_it = |&id: &NodeId| {
            !is_barred(id) && self.nodes[id].played(self.terms.size) == Some((color, point))
        };
        if let Some(known) = self.nodes[parent].children.iter().copied().find(is_it) {
            return Ok(known);
        }
        let id = self.add_child(parent)?;
        let name = point.map(|at| points::name(at, self.terms.size)).unwrap_or_default();
        self.nodes[id].set(points::letter(color), [name]);
        Ok(id)
    }

    /// Goes to a node whose stones can be changed without spoiling any move that follows.
    fn setup_node(&mut self) -> Result<&mut Node> {
        let (node, position) = (&self.nodes[self.current], self.position_at(self.current)?);
        ensure!(position.outcome().is_none(), "the game is over: go back a move to edit it");
        if node.played(self.terms.size).is_some() || !node.children.is_empty() {
            let id = self.add_child(self.current)?;
            self.go(id)?;
        }
        let node = &mut self.nodes[self.current];
        node.forget_findings();
        Ok(node)
    }

    pub fn edit(&mut self, at: Point, color: Option<Color>) -> Result<()> {
        ensure!(self.terms.size.contains(at), "{at} is off the board");
        let (size, node) = (self.terms.size, self.setup_node()?);
        for (name, kind) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
            let values = node.properties().filter(|it| it.name == name);
            let others = values
                .filter_map(|it| points::rectangle(&it.value(), size))
                .flatten()
                .filter(|&it| it != at);
            let stones: Vec<String> = others
                .chain((kind == color).then_some(at))
                .map(|at| points::name(at, size))
                .collect();
            node.set(name, stones);
        }
        Ok(())
    }

    pub fn set_side(&mut self, color: Color) -> Result<()> {
        self.setup_node().map(|node| node.set("PL", [points::letter(color)]))
    }

    /// Removes the current node with all below it, and goes to its parent.
    pub fn remove(&mut self) -> Result<()> {
        let Some(parent) = self.nodes[self.current].parent.take() else {
            bail!("this is the start, so there is no move to delete");
        };
        let (id, node) = (self.current, &mut self.nodes[parent]);
        node.children.retain(|&child| child != id);
        (node.recent, self.current) = (None, parent);
        Ok(())
    }

    /// Makes the present line the main one.
    pub fn promote(&mut self) {
        for pair in self.path_to(self.current).windows(2) {
            self.nodes[pair[0]].children.sort_by_key(|&child| child != pair[1]);
        }
    }

    pub fn transform(&mut self, symmetry: Symmetry) {
        let size = self.terms.size;
        for id in 0..self.nodes.len() {
            let node = &mut self.nodes[id];
            node.map(|property| Some(points::transformed(property, size, symmetry)));
            let points = node.findings.iter_mut().flat_map(Finding::points_mut);
            points.for_each(|at| *at = symmetry.apply(*at, size));
        }
    }

    /// Notes each of `rulings` on the node of the move that it follows. `nodes` are those of the moves.
    pub fn note_rulings(&mut self, nodes: &[NodeId], rulings: &[Ruling]) {
        for rulings in rulings.chunk_by(|a, b| a.after == b.after) {
            let id = rulings[0].after.checked_sub(1).and_then(|index| nodes.get(index));
            id.into_iter().for_each(|&id| {
                self.nodes[id].note(Finding::Rulings { rulings: rulings.to_vec() })
            });
        }
    }

    /// Adds `action` to the opening's decisions after the current move, in place of any that it contradicts.
    pub fn decide(&mut self, action: Action) -> Result<()> {
        let mut line = self.main_line_to(self.current)?;
        let plies = line.plies();
        let count = |line: &MainLine| line.decisions_after(plies).count();
        let mut refusal = None;
        loop {
            let mut game = line.opening_at(plies);
            let assumed = game.as_mut().and_then(|game| decisions::assume(game, action, 0));
            match game
                .filter(|_| assumed.is_some())
                .map_or(Err(RefusedMove::NoChoice), |mut it| it.apply(action))
            {
                Ok(()) => break,
                Err(error) if count(&line) == 0 || action.at().is_some() => {
                    return Err(refusal.unwrap_or(error).into());
                }
                Err(error) => (refusal, _) = (refusal.or(Some(error)), line.decisions.pop()),
            }
        }
        line.decide(action);
        let (mut tree, node) = (Tree::default(), &mut self.nodes[self.current]);
        decisions::write(&mut tree, line.decisions_after(plies), self.terms.size);
        decisions::PROPERTIES.iter().for_each(|name| node.clear(name));
        node.text.extend(tree.nodes().map(|it| it.text));
        node.findings.retain(|it| !matches!(it, Finding::Rulings { .. }));
        Ok(())
    }
}
