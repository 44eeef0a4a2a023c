//! RenLib's `.lib`: a tree on 15x15 in preorder, each node a byte for its point and one of flags.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::yixin::from_top;
use crate::game::{Color, Point, Size};
use crate::records::Record;
use crate::records::points;
use crate::records::tree::Tree;

pub const MAGIC: &[u8] = b"\xFFRenLib\xFF";
const HEADER_BYTES: usize = 20;
const NEWEST_VERSION: [u8; 2] = [3, 4];

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
/// Before version 3, a comment ends at a byte whose top bit is set.
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_NO_MOVE: u8 = 0x02;
/// Two more bytes of flags follow.
const IS_EXTENDED: u8 = 0x01;
/// In the second of those.
const HAS_LABEL: u8 = 0x01;
/// Parts a comment's one-line title from its body.
const END_OF_TITLE: char = '\u{8}';

struct LibNode<'a> {
    /// The parent's place in the file, if there is a parent.
    parent: Option<usize>,
    point: Option<Point>,
    flags: u8,
    comment: &'a [u8],
    /// Shown on the node's point while its parent is on the board.
    label: &'a [u8],
}

pub fn parse(bytes: &[u8], encoding: &'static Encoding) -> Result<Record> {
    let (header, body) = bytes.split_at_checked(HEADER_BYTES).context("the file is cut short")?;
    let [major, minor] = [header[MAGIC.len()], header[MAGIC.len() + 1]];
    ensure!([major, minor] <= NEWEST_VERSION, "RenLib's format {major}.{minor} is newer than 3.4");
    let decode = |bytes| encoding.decode_without_bom_handling(bytes).0;
    // The root is a node without a point, which older files leave out.
    let has_root = body.first() == Some(&0);

    let mut labels: BTreeMap<Option<usize>, Vec<String>> = BTreeMap::new();
    each_node(body, |_, node| {
        if let (Some(point), [_, ..]) = (node.point, node.label) {
            let label = format!("{}:{}", points::name(point), decode(node.label));
            labels.entry(node.parent).or_default().push(label);
        }
        Ok(())
    })?;
    let mut add_labels = |tree: &mut Tree, node: Option<usize>| {
        for (index, label) in labels.remove(&node).into_iter().flatten().enumerate() {
            tree.add(if index == 0 { "LB" } else { "" }, &label);
        }
    };

    let mut tree = Tree::default();
    add_labels(&mut tree, None);
    // For each depth of the present line: the node's place in the file, and who moves after it.
    let mut line = vec![(None, Color::Black)];
    each_node(body, |place, node| {
        if place == 0 && has_root {
            line[0].0 = Some(place);
        } else {
            line.truncate(line.iter().rposition(|&(at, _)| at == node.parent).unwrap_or(0) + 1);
            tree.branch(line.len() - 1)?;
            let (_, color) = line[line.len() - 1];
            let is_move = node.flags & IS_NO_MOVE == 0;
            if is_move {
                tree.add(points::letter(color), &node.point.map(points::name).unwrap_or_default());
            }
            line.push((Some(place), if is_move { !color } else { color }));
        }
        let comment = decode(node.comment).replace(END_OF_TITLE, "\n");
        if !comment.trim().is_empty() {
            tree.add("C", comment.trim());
        }
        if node.flags & IS_MARKED != 0 {
            tree.add("HO", "1");
        }
        add_labels(&mut tree, Some(place));
        Ok(())
    })?;
    Ok(Record::new(Size::default(), tree))
}

fn each_node<'a>(
    mut bytes: &'a [u8],
    mut visit: impl FnMut(usize, LibNode<'a>) -> Result<()>,
) -> Result<()> {
    let (mut parent, mut forks) = (None, Vec::new());
    for place in 0.. {
        if bytes.is_empty() {
            break;
        }
        let node = read_node(&mut bytes, parent).with_context(|| format!("node {}", place + 1))?;
        forks.extend((node.flags & HAS_SIBLING != 0).then_some(parent));
        parent = if node.flags & IS_LEAF == 0 { Some(place) } else { forks.pop().flatten() };
        visit(place, node)?;
    }
    ensure!(forks.is_empty(), "the file is cut short: it lacks {} branches", forks.len());
    Ok(())
}

fn read_node<'a>(bytes: &mut &'a [u8], parent: Option<usize>) -> Result<LibNode<'a>> {
    let [cell, flags] = pair(bytes)?;
    let extension = if flags & IS_EXTENDED != 0 { pair(bytes)?[1] } else { 0 };
    let mut comment = &[][..];
    if flags & HAS_OLD_COMMENT != 0 {
        comment = text(bytes, |byte| byte >= 0x80 || byte == 0)?;
    } else if flags & HAS_COMMENT != 0 {
        comment = text(bytes, |byte| byte == 0)?;
    }
    let label = if extension & HAS_LABEL != 0 { text(bytes, |byte| byte == 0)? } else { &[] };
    let point = cell.checked_sub(1).map(|cell| {
        let point = from_top((cell / 16).into(), (cell % 16).into(), Size::default());
        point.context("its point is off the board")
    });
    Ok(LibNode { parent, point: point.transpose()?, flags, comment, label })
}

fn pair(bytes: &mut &[u8]) -> Result<[u8; 2]> {
    let (pair, rest) = bytes.split_first_chunk().context("the file is cut short")?;
    *bytes = rest;
    Ok(*pair)
}

/// A text fills whole pairs of bytes.
fn text<'a>(bytes: &mut &'a [u8], is_end: impl Fn(u8) -> bool) -> Result<&'a [u8]> {
    let length = bytes.iter().position(|&byte| is_end(byte)).context("the file is cut short")?;
    let text = &bytes[..length];
    *bytes = bytes.get((length + 1).next_multiple_of(2)..).unwrap_or_default();
    Ok(text)
}
