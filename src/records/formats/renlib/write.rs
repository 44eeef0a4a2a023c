//! Writing a `.lib`. Any number of games make one tree, as they do in RenLib.

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::layout::{
    END_OF_TITLE, HAS_COMMENT, HAS_LABEL, HAS_SIBLING, HEADER_BYTES, IS_EXTENDED, IS_LEAF,
    IS_MARKED, IS_NO_MOVE, MAGIC, NEWEST_VERSION,
};
use crate::game::{Color, Point, Rule, Size};
use crate::records::tree::Node;
use crate::records::{Record, Terms, points};
use crate::sys::files::excerpt;

#[derive(Default)]
struct Branch {
    /// `None` for the root, or a pass.
    point: Option<Point>,
    is_move: bool,
    is_marked: bool,
    comment: String,
    label: String,
    children: Vec<usize>,
}

#[derive(Default)]
pub struct Library {
    terms: Option<Terms>,
    /// The root is the first.
    branches: Vec<Branch>,
}

/// A branch, and who moves after it.
type Place = (usize, Color);

impl Library {
    /// Adds nothing if it fails.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let Terms { variant, size, .. } = record.terms;
        ensure!(
            size == Size::default(),
            "a lib is for 15x15, and this game is on {size}: give --to sgf"
        );
        let takes_off = record.tree.nodes().flat_map(Node::properties).any(|it| it.name == "AE");
        ensure!(!takes_off, "a lib cannot take stones off the board: give --to sgf");
        let held = self.terms.get_or_insert(record.terms).variant;
        let (held, given) = (held.title(), variant.title());
        ensure!(
            held == given,
            "a lib has one rule, and these games are of {held} and {given}: give --rule"
        );
        if self.branches.is_empty() {
            self.branches.push(Branch { is_move: true, ..Branch::default() });
        }
        let mut path: Vec<Place> = vec![(0, Color::Black)];
        for node in record.tree.nodes() {
            path.truncate(node.depth + 1);
            let place = self.add_stones(path[node.depth], node);
            self.add_texts(place.0, node);
            path.push(place);
        }
        Ok(())
    }

    /// Stones that are set up become moves, in turn for as long as both colours have some.
    fn add_stones(&mut self, mut place: Place, node: Node<'_>) -> Place {
        let size = Size::default();
        let mut set_up = ["AB", "AW"].map(|name| {
            let values = node.properties().filter(|it| it.name == name);
            let stones = values.filter_map(|it| points::rectangle(&it.value(), size)).flatten();
            stones.filter(|&at| size.contains(at)).take(size.area()).collect::<Vec<_>>()
        });
        let is_set_up = set_up.iter().any(|stones| !stones.is_empty());
        let mut to_move =
            is_set_up.then(|| Color::after(usize::from(set_up[0].len() > set_up[1].len())));
        while set_up.iter().any(|stones| !stones.is_empty()) {
            place = self.play(place, place.1, set_up[place.1.index()].pop());
        }
        for property in node.properties() {
            match (property.name, points::color_of(property.name)) {
                ("PL", _) => to_move = points::color_of(&property.value()),
                ("B" | "W", Some(color)) => {
                    let point =
                        points::parse(&property.value(), size).filter(|&at| size.contains(at));
                    (place, to_move) = (self.play(place, color, point), None);
                }
                _ => {}
            }
        }
        to_move.filter(|&side| side != place.1).map_or(place, |_| self.play(place, place.1, None))
    }

    /// A move out of turn comes after a pass.
    fn play(&mut self, (mut at, side): Place, color: Color, point: Option<Point>) -> Place {
        for point in (color != side).then_some(None).into_iter().chain([point]) {
            at = self.child(at, point);
            self.branches[at].is_move = true;
        }
        (at, !color)
    }

    fn child(&mut self, parent: usize, point: Option<Point>) -> usize {
        let known =
            self.branches[parent].children.iter().find(|&&it| self.branches[it].point == point);
        known.copied().unwrap_or_else(|| {
            let new = self.branches.len();
            self.branches.push(Branch { point, ..Branch::default() });
            self.branches[parent].children.push(new);
            new
        })
    }

    fn add_texts(&mut self, at: usize, node: Node<'_>) {
        for property in node.properties() {
            let (value, branch) = (property.value(), &mut self.branches[at]);
            match (property.name, value.split_once(':')) {
                ("HO", _) => branch.is_marked = true,
                ("C", _) if points::is_remark(&value) && !branch.comment.contains(&*value) => {
                    branch.comment = format!("{}\n{value}", branch.comment).trim_start().to_owned();
                }
                ("LB", Some((point, label))) => {
                    let size = Size::default();
                    if let Some(point) = points::parse(point, size).filter(|&at| size.contains(at))
                    {
                        let labelled = self.child(at, Some(point));
                        label.clone_into(&mut self.branches[labelled].label);
                    }
                }
                _ => {}
            }
        }
    }

    /// RenLib shows text in the charset of the system that it runs on, which only the user knows.
    pub fn into_bytes(
        mut self,
        encoding: Option<&'static Encoding>,
        is_lossy: bool,
    ) -> Result<Vec<u8>> {
        let Some(terms) = self.terms else { return Ok(Vec::new()) };
        if terms.variant != Rule::Renju.into() || terms.rule_basis.is_assumed() {
            let root = &mut self.branches[0].comment;
            *root = format!("{}\n{root}", terms.tag()).trim_end().to_owned();
        }
        let encode = |text: &str| {
            let advice = "name RenLib's charset with --to-encoding, such as gbk or windows-1251";
            let usual = (text.is_ascii() || is_lossy).then_some(encoding_rs::UTF_8);
            let fault = || format!("\"{}\" would be mangled: {advice}", excerpt(text));
            let (bytes, _, is_mangled) = encoding.or(usual).with_context(fault)?.encode(text);
            ensure!(!is_mangled || is_lossy, fault());
            let mut bytes: Vec<u8> = bytes.iter().copied().filter(|&byte| byte != 0).collect();
            bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
            Ok(bytes)
        };
        let mut bytes = [MAGIC, &NEWEST_VERSION].concat();
        bytes.resize(HEADER_BYTES, 0xFF);
        let mut stack = vec![(0, false)];
        while let Some((at, has_sibling)) = stack.pop() {
            let Branch { point, is_move, is_marked, comment, label, children } = &self.branches[at];
            let flags = [
                (has_sibling, HAS_SIBLING),
                (children.is_empty(), IS_LEAF),
                (*is_marked, IS_MARKED),
                (!comment.is_empty(), HAS_COMMENT),
                (!is_move, IS_NO_MOVE),
                (!label.is_empty(), IS_EXTENDED),
            ];
            bytes.push(point.map_or(0, |at| (16 * (14 - at.y()) + at.x() + 1) as u8));
            bytes.push(flags.iter().map(|&(is_set, flag)| u8::from(is_set) * flag).sum());
            bytes.extend([0, HAS_LABEL].into_iter().filter(|_| !label.is_empty()));
            let comment =
                comment.replacen('\n', &END_OF_TITLE.to_string(), 1).replace('\n', "\r\n");
            for text in [&comment, label].into_iter().filter(|text| !text.is_empty()) {
                bytes.extend(encode(text)?);
            }
            // A label may have made a branch before the main line's move did.
            let mut children = children.clone();
            children.sort_by_key(|&child| !self.branches[child].is_move);
            stack.extend(
                children.iter().rev().enumerate().map(|(index, &child)| (child, index > 0)),
            );
        }
        Ok(bytes)
    }
}
