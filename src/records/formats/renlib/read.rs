//! Reading a `.lib`, or a binary `.pos`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::layout::{
    END_OF_TITLE, HAS_COMMENT, HAS_LABEL, HAS_OLD_COMMENT, HAS_SIBLING, HEADER_BYTES, IS_EXTENDED,
    IS_LEAF, IS_MARKED, IS_NO_MOVE, MAGIC, NEWEST_VERSION,
};
use crate::game::{Bitboard, Color, Point, Rule, Size};
use crate::records::formats::yixin::from_top;
use crate::records::tree::Tree;
use crate::records::{MainLine, Notes, Record, Terms, points};

/// The earliest libraries have no header, and start with a move on h8.
const CENTRE: u8 = 0x78;
const PASS_IN_POS: u8 = 240;

struct LibNode<'a> {
    /// The parent's place in the file, if there is a parent.
    parent: Option<usize>,
    point: Option<Point>,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

/// A byte for the number of moves, and `row * 15 + column` for each, from the top. It has no mark
/// of its own, so `None` unless the bytes are just that.
pub fn parse_pos(bytes: &[u8]) -> Option<MainLine> {
    let (&count, cells) = bytes.split_first()?;
    let (mut game, mut taken) = (MainLine::new(Terms::implied(Rule::Renju)), Bitboard::EMPTY);
    for &cell in Some(cells).filter(|cells| cells.len() == usize::from(count))? {
        let point = from_top(usize::from(cell) / 15, usize::from(cell) % 15, Size::default());
        match point {
            Some(point) if !taken.contains(point) => taken.insert(point),
            None if cell == PASS_IN_POS => {}
            _ => return None,
        }
        game.push(point, 0);
    }
    Some(game)
}

pub fn is_library(bytes: &[u8], has_extension: bool) -> bool {
    let is_headerless = bytes.first() == Some(&CENTRE)
        && (has_extension || bytes.contains(&0))
        && each_node(bytes, |_, _| Ok(())).is_ok();
    bytes.starts_with(MAGIC) || is_headerless
}

pub fn parse(bytes: &[u8], encoding: &'static Encoding, notes: &mut Notes) -> Result<Record> {
    let mut body = bytes;
    if bytes.starts_with(MAGIC) {
        body = bytes.get(HEADER_BYTES..).context("the file is cut short")?;
        let [major, minor] = [bytes[MAGIC.len()], bytes[MAGIC.len() + 1]];
        ensure!(
            [major, minor] <= NEWEST_VERSION,
            "RenLib's format {major}.{minor} is newer than 3.4"
        );
    }
    let (size, mut terms) = (Size::default(), Terms::implied(Rule::Renju));
    let decode = |bytes| encoding.decode_without_bom_handling(bytes).0;
    // The root is a node without a point, which older files leave out.
    let has_root = body.first() == Some(&0);

    let mut labels: BTreeMap<Option<usize>, Vec<String>> = BTreeMap::new();
    let is_whole = each_node(body, |_, node| {
        if let (Some(point), [_, ..]) = (node.point, node.label) {
            let label = format!("{}:{}", points::name(point, size), decode(node.label));
            labels.entry(node.parent).or_default().push(label);
        }
        Ok(())
    })?;
    if !is_whole {
        notes.add("it lacks some of its branches: RenLib saved only one, or the file is cut short");
    }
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
        let is_root = place == 0 && has_root;
        let text = if node.flags & HAS_OLD_COMMENT != 0 {
            old_text(node.comment)
        } else {
            decode(node.comment)
        };
        let mut comment = text.replace(END_OF_TITLE, "\n");
        if is_root {
            line[0].0 = Some(place);
            let (title, rest) = comment.split_once('\n').unwrap_or((&comment, ""));
            if let Some(tagged) = Terms::from_tag(title).filter(|it| it.size == size) {
                (terms, comment) = (tagged, rest.to_owned());
            }
        } else if node.flags & (IS_NO_MOVE | IS_LEAF) == IS_NO_MOVE | IS_LEAF && comment.is_empty()
        {
            return Ok(());
        } else {
            line.truncate(line.iter().rposition(|&(at, _)| at == node.parent).unwrap_or(0) + 1);
            tree.branch(line.len() - 1)?;
            let (_, color) = line[line.len() - 1];
            let is_move = node.flags & IS_NO_MOVE == 0;
            if is_move {
                tree.add(
                    points::letter(color),
                    &node.point.map(|at| points::name(at, size)).unwrap_or_default(),
                );
            }
            line.push((Some(place), if is_move { !color } else { color }));
        }
        if !comment.trim().is_empty() {
            tree.add("C", comment.trim());
        }
        if node.flags & IS_MARKED != 0 {
            tree.add("HO", "1");
        }
        add_labels(&mut tree, Some(place));
        Ok(())
    })?;
    let mut record =
        Record { terms: Terms { size_basis: terms.size_basis, ..Terms::default() }, tree };
    record.set_variant(terms.variant, terms.rule_basis);
    Ok(record)
}

/// Seven bits were Swedish ones.
fn old_text(bytes: &[u8]) -> Cow<'static, str> {
    let letter = |&byte: &u8| {
        let plain = char::from(byte & 0x7F);
        "{|}[\\]".chars().zip("äöåÄÖÅ".chars()).find(|it| it.0 == plain).map_or(plain, |it| it.1)
    };
    bytes.iter().map(letter).collect()
}

/// Returns whether all the nodes that are announced are there. When RenLib saves one branch, the
/// moves that lead to it still announce their siblings.
fn each_node<'a>(
    mut bytes: &'a [u8],
    mut visit: impl FnMut(usize, LibNode<'a>) -> Result<()>,
) -> Result<bool> {
    let (mut parent, mut forks, mut awaited) = (None, Vec::new(), None);
    let (mut has_leaf, mut is_leaf) = (false, false);
    for place in 0.. {
        // An editor may have added a line end.
        if bytes.is_empty() || (is_leaf && [&b"\n"[..], b"\r\n"].contains(&bytes)) {
            break;
        }
        let node = read_node(&mut bytes, parent).with_context(|| format!("node {}", place + 1))?;
        forks.extend((node.flags & HAS_SIBLING != 0).then_some(parent));
        is_leaf = node.flags & IS_LEAF != 0;
        awaited = forks.pop_if(|_| is_leaf);
        parent = awaited.unwrap_or(Some(place));
        has_leaf |= is_leaf;
        visit(place, node)?;
    }
    Ok(is_leaf == has_leaf && forks.is_empty() && awaited.is_none())
}

fn read_node<'a>(bytes: &mut &'a [u8], parent: Option<usize>) -> Result<LibNode<'a>> {
    let [cell, flags] = pair(bytes)?;
    let extension = if flags & IS_EXTENDED != 0 { pair(bytes)?[1] } else { 0 };
    let mut comment = &[][..];
    if flags & HAS_OLD_COMMENT != 0 {
        let whole = *bytes;
        comment = &whole[..=text(bytes, |byte| byte >= 0x80)?.len()];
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
