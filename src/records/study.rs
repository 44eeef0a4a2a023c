//! A game tree that is being edited, and the analyst's place in it.

use anyhow::{Result, bail, ensure};

use crate::game::{Action, Color, Game, Point, Position, Size, Symmetry, Variant};
use crate::records::tree::{self, MAX_DEPTH, Tree};
use crate::records::{MainLine, Record, points};

/// A node of the tree. It stays the same node until the study is replaced.
pub type NodeId = usize;

pub const ROOT: NodeId = 0;

#[derive(Clone, Default)]
pub struct Node {
    pub parent: Option<NodeId>,
    /// The main line's comes first.
    pub children: Vec<NodeId>,
    /// The child that was visited last, which stepping forward returns to.
    recent: Option<NodeId>,
    /// Its SGF properties.
    text: String,
}

impl Node {
    pub fn properties(&self) -> impl Iterator<Item = tree::Property<'_>> {
        tree::Node { depth: 0, text: &self.text }.properties()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.properties().find(|it| it.name == name).map(|it| it.value().into_owned())
    }

    /// Replaces every value of `name`.
    pub fn set(&mut self, name: &str, values: impl IntoIterator<Item: AsRef<str>>) {
        let mut tree = Tree::default();
        tree.add_text(&self.text);
        let mut tree = tree.map(|it| (it.name != name).then_some(it.raw.into()));
        for (index, value) in values.into_iter().enumerate() {
            tree.add(if index == 0 { name } else { "" }, value.as_ref());
        }
        self.text = tree.nodes().map(|node| node.text).collect();
    }

    /// Its player, and its point unless it is a pass.
    pub fn played(&self, size: Size) -> Option<(Color, Option<Point>)> {
        Color::BOTH.into_iter().find_map(|color| {
            let point = points::parse(&self.get(points::letter(color))?);
            Some((color, point.filter(|&point| size.contains(point))))
        })
    }
}

#[derive(Clone)]
pub struct Study {
    pub size: Size,
    /// A node that is removed stays here, so that no id is ever used again.
    pub nodes: Vec<Node>,
    current: NodeId,
}

impl Study {
    /// It starts at the end of the main line. A node's id is its place in `record`.
    pub fn new(record: &Record) -> Self {
        let (mut nodes, mut path): (Vec<Node>, Vec<NodeId>) = Default::default();
        for (id, node) in record.tree.nodes().enumerate() {
            path.truncate(node.depth);
            let parent = path.last().copied();
            parent.into_iter().for_each(|parent| nodes[parent].children.push(id));
            nodes.push(Node { parent, text: node.text.to_owned(), ..Node::default() });
            path.push(id);
        }
        let mut study = Self { size: record.size, nodes, current: ROOT };
        study.go_towards(usize::MAX);
        study
    }

    /// The whole tree, and the current node's place in it. `finish` may add to each node.
    pub fn to_record(
        &self,
        finish: impl Fn(NodeId, &Node) -> Option<Node>,
    ) -> Result<(Record, usize)> {
        let (mut tree, mut stack, mut place) = (Tree::default(), vec![(ROOT, 0_usize)], 0);
        while let Some((id, depth)) = stack.pop() {
            depth.checked_sub(1).map_or(Ok(()), |parent| tree.branch(parent))?;
            let node = &self.nodes[id];
            tree.add_text(&finish(id, node).as_ref().unwrap_or(node).text);
            place = if id == self.current { tree.nodes().len() - 1 } else { place };
            stack.extend(node.children.iter().rev().map(|&child| (child, depth + 1)));
        }
        Ok((Record::new(self.size, tree), place))
    }

    pub fn current(&self) -> NodeId {
        self.current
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
        Record::new(self.size, tree).main_line()
    }

    pub fn position_at(&self, id: NodeId) -> Result<Position> {
        self.main_line_to(id)?.position(usize::MAX)
    }

    pub fn variant(&self) -> Variant {
        self.main_line_to(self.current).ok().and_then(|line| line.variant).unwrap_or_default()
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
        self.nodes.push(Node { parent: Some(parent), ..Node::default() });
        self.nodes[parent].children.push(id);
        Ok(id)
    }

    /// Adds whichever of `moves` the tree lacks after `from`, and returns the node of each. A move
    /// with no point is a pass. If one cannot be played, nothing is added.
    pub fn add_line(&mut self, from: NodeId, moves: &[Option<Point>]) -> Result<Vec<NodeId>> {
        let (mut game, variant) = (Game::from(self.position_at(from)?), self.variant());
        for &point in moves {
            let position = game.position();
            if position.board().ply() == 0 {
                variant.check_start(point.as_slice(), self.size)?;
            }
            game.apply(point.map_or(Action::Pass(position.side_to_move()), |it| game.stone(it)))?;
        }
        let mut at = from;
        let add = |(color, &point)| self.child(at, color, point, None).inspect(|&id| at = id);
        game.actors().zip(moves).map(add).collect()
    }

    /// The child of `parent` that has this move, other than `unless`. It is added if there is none.
    pub fn child(
        &mut self,
        parent: NodeId,
        color: Color,
        point: Option<Point>,
        unless: Option<NodeId>,
    ) -> Result<NodeId> {
        let is_it = |&id: &NodeId| {
            Some(id) != unless && self.nodes[id].played(self.size) == Some((color, point))
        };
        if let Some(known) = self.nodes[parent].children.iter().copied().find(is_it) {
            return Ok(known);
        }
        let id = self.add_child(parent)?;
        self.nodes[id].set(points::letter(color), [point.map(points::name).unwrap_or_default()]);
        Ok(id)
    }

    /// Goes to a node whose stones can be changed without spoiling any move that follows.
    fn setup_node(&mut self) -> Result<&mut Node> {
        let (node, position) = (&self.nodes[self.current], self.position_at(self.current)?);
        ensure!(position.outcome().is_none(), "the game is over: go back a move to edit it");
        if node.played(self.size).is_some() || !node.children.is_empty() {
            let id = self.add_child(self.current)?;
            self.go(id)?;
        }
        let node = &mut self.nodes[self.current];
        node.set("SBKV", None::<&str>);
        Ok(node)
    }

    pub fn edit(&mut self, at: Point, color: Option<Color>) -> Result<()> {
        ensure!(self.size.contains(at), "{at} is off the board");
        let node = self.setup_node()?;
        for (name, kind) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
            let values = node.properties().filter(|it| it.name == name);
            let others = values
                .filter_map(|it| points::rectangle(&it.value()))
                .flatten()
                .filter(|&it| it != at);
            let stones: Vec<String> =
                others.chain((kind == color).then_some(at)).map(points::name).collect();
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
        for node in &mut self.nodes {
            let mut tree = Tree::default();
            tree.add_text(&node.text);
            let tree =
                tree.map(|property| Some(points::transformed(property, self.size, symmetry)));
            node.text = tree.nodes().map(|node| node.text).collect();
        }
    }
}
