//! What particular programs mean by their SGF.

use anyhow::{Context, Result};

use crate::game::{Color, Rule, Size};
use crate::records::tree::{Node, Tree};
use crate::records::{Basis, GameResult, Record, points};

/// Gomoku Quest keeps the opening's three stones in the first, and White's answer in the second.
const QUEST_OPENING: [&str; 2] = ["QPR", "QSLW"];
/// How Mizi's comments began or ran in version 1 of its SGF.
const FIRST_VERSIONS_WORDS: [&str; 5] =
    ["Mizi: ", "Mizi, after ", "Mizi's analysis:", " was better (", " to move: "];

/// Whether `text`, a game from its `(` on, has the header that Mizi wrote in version 1 of its SGF.
pub fn has_first_header(text: &[u8]) -> bool {
    let header = b"(;FF[4]GM[4]CA[UTF-8]SZ[";
    text.get(..header.len()).is_some_and(|start| start.eq_ignore_ascii_case(header))
}

/// Version 1 kept the `AP` of a file that it added comments to, and those name points its way.
pub fn has_first_comments(tree: &Tree) -> bool {
    let mut comments = tree.nodes().flat_map(Node::properties).filter(|it| it.name == "C");
    comments.any(|it| FIRST_VERSIONS_WORDS.iter().any(|words| it.raw.contains(words)))
}

/// Version 1 had `aa` for a1.
pub fn from_first_version(tree: &Tree, size: Size) -> Tree {
    let read = |text: &str| {
        let point = points::parse(text, size)?;
        Some(if text.parse() == Ok(point) { point } else { points::other_way_up(point, size) })
    };
    tree.map(|property| Some(points::renamed(property, read, size)))
}

/// Turns what a dialect says in its own way into the standard's properties.
pub fn standardise(record: &mut Record) -> Result<()> {
    let has = |name: &str| record.tree.find(name).is_some();
    let is_quest = QUEST_OPENING.iter().any(|name| has(name));
    let is_named_quest =
        record.tree.find("GN").is_some_and(|it| it.eq_ignore_ascii_case("gomokuquest"));
    // Only renju has a second fifth move, and Gomoku Quest plays nothing else.
    if (is_quest || is_named_quest || has("5A")) && !has("RU") {
        record.set_variant(Rule::Renju.into(), Basis::Implied);
    }
    if is_quest {
        record.tree = with_quests_opening(&record.tree)?;
    }
    let is_drawn = |value: &str| {
        value.contains('+')
            && GameResult::from_sgf(value).is_some_and(|it| it.0 == GameResult::Draw)
    };
    if record.tree.find("RE").is_some_and(|it| is_drawn(&it)) {
        record.tree = record.tree.map(|it| Some(if it.name == "RE" { "0" } else { it.raw }.into()));
    }
    Ok(())
}

fn with_quests_opening(source: &Tree) -> Result<Tree> {
    // The depth in the new tree of each node of the present line.
    let (mut tree, mut depths, mut plies) = (Tree::default(), Vec::<usize>::new(), 0);
    let others = source.map(|it| (!QUEST_OPENING.contains(&it.name)).then_some(it.raw.into()));
    for (node, rest) in source.nodes().zip(others.nodes()) {
        depths.truncate(node.depth);
        depths.last().map_or(Ok(()), |&parent| tree.branch(parent))?;
        tree.add_text(rest.text);
        let mut is_free = node.depth > 0 && rest.text.is_empty();
        for property in node.properties().filter(|it| QUEST_OPENING.contains(&it.name)) {
            let is_in_place = plies == if property.name == QUEST_OPENING[0] { 0 } else { 3 };
            is_in_place
                .then_some(())
                .with_context(|| format!("{} is not where Gomoku Quest has it", property.name))?;
            for point in property.value().split(',') {
                if !std::mem::take(&mut is_free) {
                    tree.extend()?;
                }
                tree.add(points::letter(Color::after(plies)), point.trim());
                plies += 1;
            }
        }
        depths.push(tree.depth());
    }
    Ok(tree)
}
