//! A store's positions as a game tree, or as Yixin's database.

use anyhow::{Result, ensure};

use super::view::variation;
use crate::engine::store::{Page, Store, Subtree, Visit};
use crate::game::{Color, Key};
use crate::records::findings::{Finding, Line};
use crate::records::study::Study;
use crate::records::{Format, MainLine, Record, Terms, Writer, points};

/// The most that the board opens.
const MOST_NODES: usize = 1_000_000;

/// The moves of `line`, which lead to `key`, and from there the store's tree. Also returns its positions.
pub fn subtree(
    store: &Store,
    line: &MainLine,
    key: &Key,
    reach: Subtree,
) -> Result<(Record, usize)> {
    let (mut record, size) = (Record::from_line(line)?, key.size);
    let (tree, mut findings) = (&mut record.tree, Vec::new());
    let top = tree.depth();
    store.read(|backend| {
        reach.walk(backend, key, |Visit { depth, point, key, page, is_repeat }| {
            let advice = "give fewer --plies, or more --least-games";
            ensure!(
                findings.len() < MOST_NODES,
                "the tree has over {MOST_NODES} positions: {advice}"
            );
            if let Some(point) = point {
                tree.branch(top + depth - 1)?;
                tree.add(points::letter(!key.side()), &points::name(point, size));
            }
            let words = words(page, is_repeat);
            (!words.is_empty()).then(|| tree.add("C", &words));
            for (index, (&at, text)) in page.entry.labels.iter().enumerate() {
                tree.add(
                    if index == 0 { "LB" } else { "" },
                    &format!("{}:{text}", points::name(at, size)),
                );
            }
            findings.push(finding(page, key.side()));
            Ok(())
        })
    })?;
    // A study numbers its nodes in the order in which they were added.
    let (mut study, count) = (Study::new(&record), findings.len());
    for (id, finding) in (top..).zip(findings) {
        finding.into_iter().for_each(|it| study.nodes[id].note(it));
    }
    Ok((study.to_annotated_record()?, count))
}

fn finding(page: &Page, side: Color) -> Option<Finding> {
    let mut line = Line::from(&variation(&page.entry, None)?);
    let nodes = page.entry.estimate.as_ref().map_or(0, |it| it.nodes);
    if line.proof().is_none() {
        return Some(Finding::Analysis {
            side,
            lines: vec![line],
            nodes,
            is_partial: false,
            has_variations: false,
        });
    }
    // A proof's line becomes a variation, which would repeat one that is stored.
    line.moves.truncate(if page.branches.is_empty() { usize::MAX } else { 1 });
    Some(Finding::Proof { side, lines: vec![line] })
}

fn words(Page { entry, games, .. }: &Page, is_repeat: bool) -> String {
    let score =
        games.score(Color::Black).map(|it| format!(", in which Black scored {:.0}%", it * 100.0));
    let claim = entry.claim.map(|it| it.tag()).filter(|it| !it.is_empty());
    let parts = [
        Some(entry.comment.clone()).filter(|it| !it.is_empty()),
        (games.games() > 0)
            .then(|| format!("Games: {}{}.", games.games(), score.unwrap_or_default())),
        claim.map(|tag| format!("Another program marks this move {tag}.")),
        is_repeat.then(|| "This position comes earlier in the tree.".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// All that follows the empty board of `key`, as a RenLib library in UTF-8.
pub fn export_library(store: &Store, key: &Key) -> Result<Vec<u8>> {
    let line = MainLine::new(Terms::stated(key.rule.into(), key.size));
    let mut writer = Writer::new(Format::Lib, true);
    writer.add(&subtree(store, &line, key, Subtree::ENTRIES)?.0).and_then(|()| writer.take())
}
