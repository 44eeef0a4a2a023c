//! Writing SGF: UTF-8, with a line for each node.

use std::fmt::Write;

use crate::records::Record;
use crate::records::tree::TERMS;

pub fn write(record: &Record, text: &mut String) {
    let (width, height) = (record.terms.size.width(), record.terms.size.height());
    write!(text, "(;FF[4]GM[4]CA[UTF-8]AP[Mizi:{}]SZ[{width}", env!("CARGO_PKG_VERSION")).ok();
    if width != height {
        write!(text, ":{height}").ok();
    }
    text.push(']');
    if !record.terms.assumed().is_empty() {
        write!(text, "{TERMS}[{}]", record.terms).ok();
    }

    // The depths of the nodes whose `(` is open.
    let mut open: Vec<usize> = Vec::new();
    for (node, has_later_sibling) in record.tree.nodes().zip(later_siblings(record)) {
        let mut has_sibling = has_later_sibling;
        while let Some(depth) = open.pop_if(|depth| *depth >= node.depth) {
            has_sibling |= depth == node.depth;
            text.push(')');
        }
        if node.depth > 0 {
            text.push_str(if has_sibling { "\n(;" } else { "\n;" });
        }
        open.extend(has_sibling.then_some(node.depth));
        text.push_str(node.text);
    }
    text.extend(open.iter().map(|_| ')'));
    text.push_str(")\n");
}

/// For each node, whether its parent has another child after it.
fn later_siblings(record: &Record) -> impl Iterator<Item = bool> {
    // Going backwards: whether a node has been met at each depth, with none shallower since.
    let mut met: Vec<bool> = Vec::new();
    let answers = record.tree.nodes().rev().map(|node| {
        met.resize(node.depth + 1, false);
        std::mem::replace(&mut met[node.depth], true)
    });
    answers.collect::<Vec<_>>().into_iter().rev()
}
