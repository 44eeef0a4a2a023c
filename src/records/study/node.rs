//! One node of a study: what people wrote there, and what Mizi has found.

use std::borrow::Cow;

use crate::game::{Color, Point, Size};
use crate::records::findings::{Finding, Line, Ruling, Verdict};
use crate::records::points;
use crate::records::tree::{self, Property, Tree};

/// A node of the tree. It stays the same node until the study is replaced.
pub type NodeId = usize;

/// Where Sabaki and other editors keep Black's win rate, in percent.
pub(super) const RATE: &str = "SBKV";

#[derive(Clone, Default)]
pub struct Node {
    pub parent: Option<NodeId>,
    /// The main line's comes first.
    pub children: Vec<NodeId>,
    /// The child that was visited last, which stepping forward returns to.
    pub(super) recent: Option<NodeId>,
    /// Its SGF properties.
    pub(super) text: String,
    /// The surest kind first.
    pub(super) findings: Vec<Finding>,
}

impl Node {
    pub fn properties(&self) -> impl Iterator<Item = Property<'_>> {
        tree::Node { depth: 0, text: &self.text }.properties()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.properties().find(|it| it.name == name).map(|it| it.value().into_owned())
    }

    pub fn comment(&self) -> String {
        let parts = self.properties().filter(|it| it.name == "C").map(Property::value);
        parts.collect::<Vec<_>>().join("\n")
    }

    pub fn set_comment(&mut self, text: &str) {
        self.set("C", Some(text).filter(|text| !text.trim().is_empty()));
    }

    /// Replaces every value of `name`.
    pub fn set(&mut self, name: &str, values: impl IntoIterator<Item: AsRef<str>>) {
        self.map(|it| (it.name != name).then_some(it.raw.into()));
        let mut tree = Tree::default();
        for (index, value) in values.into_iter().enumerate() {
            tree.add(if index == 0 { name } else { "" }, value.as_ref());
        }
        self.text.extend(tree.nodes().map(|node| node.text));
    }

    pub(super) fn clear(&mut self, name: &str) {
        self.set(name, None::<&str>);
    }

    pub(super) fn map(&mut self, change: impl Fn(Property<'_>) -> Option<Cow<'_, str>>) {
        let mut tree = Tree::default();
        tree.add_text(&self.text);
        self.text = tree.map(&change).nodes().map(|node| node.text).collect();
    }

    /// Its player, and its point unless it is a pass.
    pub fn played(&self, size: Size) -> Option<(Color, Option<Point>)> {
        Color::BOTH.into_iter().find_map(|color| {
            let point = points::parse(&self.get(points::letter(color))?, size);
            Some((color, point.filter(|&point| size.contains(point))))
        })
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// It takes the place of any earlier finding of its kind, and of another program's win rate.
    pub fn note(&mut self, finding: Finding) {
        if finding.standing().is_some() {
            self.clear(RATE);
        }
        self.findings.retain(|it| it.rank() != finding.rank());
        self.findings.push(finding);
        self.findings.sort_by_key(Finding::rank);
    }

    /// For when the position is no longer the one that they were of.
    pub(super) fn forget_findings(&mut self) {
        self.findings.clear();
        self.clear(RATE);
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.findings
            .iter()
            .find_map(|it| if let Finding::Verdict(it) = it { Some(it) } else { None })
    }

    pub fn rulings(&self) -> &[Ruling] {
        let found = self.findings.iter().find_map(|it| {
            if let Finding::Rulings { rulings } = it { Some(&rulings[..]) } else { None }
        });
        found.unwrap_or_default()
    }

    /// The surest line that says what the position is worth, and the side that starts it.
    pub fn standing(&self) -> Option<(&Line, Color)> {
        let known = self.findings.iter().filter_map(Finding::standing);
        known
            .filter(|(line, _)| line.win_rate().is_some())
            .min_by_key(|(line, _)| line.proof().is_none())
    }

    pub fn blacks_win_rate(&self) -> Option<f32> {
        let stored = || self.get(RATE)?.parse::<f32>().ok().filter(|it| (0.0..=100.0).contains(it));
        let found = self.standing().and_then(|(line, mover)| line.blacks_win_rate(mover));
        found.or_else(|| Some(stored()? / 100.0))
    }

    /// By a review, or by whoever wrote the record.
    pub fn is_mistake(&self) -> bool {
        self.verdict().is_some_and(|it| it.fault.is_some())
            || self.get("BM").is_some()
            || self.rulings().iter().any(Ruling::is_mistake)
    }
}
