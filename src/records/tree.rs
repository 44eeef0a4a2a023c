//! A game tree of SGF properties, in two allocations.
//!
//! Nodes are stored in preorder, each as its depth and its properties in SGF's own text. So a
//! property that Mizi does not know is kept as it came, and memory stays close to the file's size.

use std::borrow::Cow;

use anyhow::{Result, ensure};

/// The most nodes along one line. The largest board has 484 points.
pub const MAX_DEPTH: usize = 2000;

/// The property that holds a node's findings, and the one that marks a move of their variations.
pub(super) const FINDINGS: &str = "MIZI";
pub(super) const MIZIS_MOVE: &str = "MIZILINE";
/// The one that says which of the terms were assumed, as `RU` and `SZ` cannot.
pub(super) const TERMS: &str = "MIZITERMS";

#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    slots: Vec<Slot>,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    /// Where the node's properties start in the text. They run to the next node's.
    start: u32,
    depth: u16,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The root's is 0.
    pub depth: usize,
    /// The properties, as in `B[hh]C[a comment]`.
    pub text: &'a str,
}

/// One value of a property. `AB[aa][bb]` is two of these.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub name: &'a str,
    /// With its escapes.
    pub raw: &'a str,
}

impl Default for Tree {
    /// A root with no properties.
    fn default() -> Self {
        Self { slots: vec![Slot { start: 0, depth: 0 }], text: String::new() }
    }
}

impl Tree {
    /// The depth of the latest node.
    pub fn depth(&self) -> usize {
        self.slots.last().map_or(0, |slot| slot.depth.into())
    }

    /// Starts a node as the last child of the latest node at `parent_depth`.
    pub fn branch(&mut self, parent_depth: usize) -> Result<()> {
        debug_assert!(parent_depth <= self.depth());
        ensure!(parent_depth < MAX_DEPTH, "nodes are nested more than {MAX_DEPTH} deep");
        let (start, depth) = (self.text.len().try_into()?, parent_depth as u16 + 1);
        self.slots.push(Slot { start, depth });
        Ok(())
    }

    /// Starts a child of the latest node.
    pub fn extend(&mut self) -> Result<()> {
        self.branch(self.depth())
    }

    /// Gives the latest node a property. An empty `name` adds a value to the property before.
    pub fn add(&mut self, name: &str, value: &str) {
        self.add_raw(name, &escape(value));
    }

    /// As [`Tree::add`], for a value in which every `\` and `]` is part of an escape.
    pub fn add_raw(&mut self, name: &str, raw: &str) {
        self.text.extend([name, "[", raw, "]"]);
    }

    /// Gives the latest node the properties in the text of another [`Node`].
    pub fn add_text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn remove(&mut self, name: &str) {
        if self.find(name).is_some() {
            *self = self.map(|it| (it.name != name).then_some(it.raw.into()));
        }
    }

    pub fn add_to_root(&mut self, name: &str, value: &str) {
        let property = format!("{name}[{}]", escape(value));
        self.text.insert_str(self.node(0).text.len(), &property);
        self.slots[1..].iter_mut().for_each(|slot| slot.start += property.len() as u32);
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> + DoubleEndedIterator {
        (0..self.slots.len()).map(|index| self.node(index))
    }

    /// The root, and the first child of each node from there, short of any line of Mizi's findings.
    pub fn main_line(&self) -> impl Iterator<Item = Node<'_>> {
        let is_mizis = |node: Node<'_>| {
            node.text.contains(MIZIS_MOVE) && node.properties().any(|it| it.name == MIZIS_MOVE)
        };
        let goes_on = move |(index, node): (usize, Node<'_>)| {
            node.depth == index && (index == 0 || !is_mizis(node))
        };
        (0..).zip(self.nodes()).take_while(move |&it| goes_on(it)).map(|(_, node)| node)
    }

    /// The first value of `name` on the main line. Some programs put a game's facts below the root.
    pub fn find(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut properties = self.main_line().flat_map(Node::properties);
        properties.find(|property| property.name == name).map(Property::value)
    }

    /// The first property with text that stands for bytes that could not be decoded.
    pub fn find_replaced(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Property<'_>> {
        let nodes = self.nodes().filter(|it| it.text.contains(char::REPLACEMENT_CHARACTER));
        let mut properties = nodes.flat_map(Node::properties);
        properties.find(|it| is_wanted(it.name) && it.raw.contains(char::REPLACEMENT_CHARACTER))
    }

    pub(super) fn has_findings(&self) -> bool {
        self.text.contains(FINDINGS)
            && self.nodes().flat_map(Node::properties).any(|it| it.name.starts_with(FINDINGS))
    }

    /// The branches other than the main line.
    pub fn variations(&self) -> usize {
        self.slots.windows(2).filter(|pair| pair[1].depth <= pair[0].depth).count()
    }

    /// The same tree with each value replaced, or left out for `None`.
    pub fn map<'a>(&'a self, change: impl Fn(Property<'a>) -> Option<Cow<'a, str>>) -> Self {
        let mut tree = Self { slots: Vec::with_capacity(self.slots.len()), text: String::new() };
        for node in self.nodes() {
            tree.slots.push(Slot { start: tree.text.len() as u32, depth: node.depth as u16 });
            let mut last_name = "";
            for property in node.properties() {
                let Some(raw) = change(property) else { continue };
                tree.add_raw(if property.name == last_name { "" } else { property.name }, &raw);
                last_name = property.name;
            }
        }
        tree
    }

    fn node(&self, index: usize) -> Node<'_> {
        let Slot { start, depth } = self.slots[index];
        let end = self.slots.get(index + 1).map_or(self.text.len(), |next| next.start as usize);
        Node { depth: depth.into(), text: &self.text[start as usize..end] }
    }
}

impl<'a> Node<'a> {
    pub fn properties(self) -> impl Iterator<Item = Property<'a>> {
        let (mut rest, mut name) = (self.text, "");
        std::iter::from_fn(move || {
            let open = rest.bytes().position(|byte| byte == b'[')?;
            if open > 0 {
                name = &rest[..open];
            }
            let mut close = open + 1;
            while rest.as_bytes()[close] != b']' {
                close += if rest.as_bytes()[close] == b'\\' { 2 } else { 1 };
            }
            let raw = &rest[open + 1..close];
            rest = &rest[close + 1..];
            Some(Property { name, raw })
        })
    }
}

impl<'a> Property<'a> {
    /// The value without its escapes, or the space around it.
    pub fn value(self) -> Cow<'a, str> {
        if !self.raw.contains('\\') {
            return self.raw.trim().into();
        }
        let (mut value, mut chars) = (String::new(), self.raw.chars());
        while let Some(c) = chars.next() {
            // An escaped line end only wraps the file's line.
            value.extend(if c == '\\' { chars.next().filter(|&c| c != '\n') } else { Some(c) });
        }
        value.trim().to_owned().into()
    }
}

fn escape(value: &str) -> Cow<'_, str> {
    if value.contains(['\\', ']', '\r']) {
        let value = value.replace("\r\n", "\n").replace('\r', "\n");
        value.replace('\\', "\\\\").replace(']', "\\]").into()
    } else {
        value.into()
    }
}
