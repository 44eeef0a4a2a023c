//! Reading and changing what is stored of a position.

use anyhow::{Context, Result, ensure};

use crate::brain::protocol::{AtPosition, Filter, Reply, Xy};
use crate::brain::session::Session;
use crate::engine::store::{Claim, Entry, Patience, Store, prune};
use crate::game::{Key, Point};

/// As Yixin-Board sends one.
const PASS: Xy = Xy(-1, -1);
/// The most of a label that it shows.
const LABEL_CHARS: usize = 6;

impl Session {
    pub fn at_position(&mut self, command: AtPosition, moves: &[Xy]) -> Result<()> {
        let Some(store) = self.open_store() else {
            // This one comes after every move, and with no database it has nothing to say.
            return if let AtPosition::Moves(_) = command { Ok(()) } else { Err(Self::no_store()) };
        };
        let way = self.way(moves)?;
        let key = &way[way.len() - 1];
        let entry = || store.read(|backend| backend.get(key));
        let edit = |change: &dyn Fn(&mut Entry)| {
            store.remember(way.iter().map(|key| (key.clone(), Entry::default())));
            store.write(Patience::Patient, |backend| {
                let mut entry = backend.get(key)?.unwrap_or_default();
                change(&mut entry);
                backend.put(key, &entry)
            })
        };
        if !matches!(command, AtPosition::Moves(_) | AtPosition::Result | AtPosition::Comment) {
            self.check_writable()?;
        }
        match command {
            AtPosition::Moves(has_comment) => {
                self.show_moves(&store, key)?;
                has_comment.then(|| entry().map(|it| self.show_comment(it))).transpose()?;
            }
            AtPosition::Result => self.show_result(entry()?),
            AtPosition::Comment => self.show_comment(entry()?),
            AtPosition::SetResult { label, value, depth } => {
                edit(&|entry| {
                    let mut claim = entry.claim.unwrap_or_default();
                    claim.label = label.map_or(claim.label, |it| {
                        it.cast_unsigned().to_ascii_lowercase().cast_signed()
                    });
                    (claim.value, claim.depth) =
                        (value.unwrap_or(claim.value), depth.unwrap_or(claim.depth));
                    claim.bound =
                        if value.or(depth).is_some() { Claim::EXACT } else { claim.bound };
                    entry.claim = Some(claim).filter(|&it| it != Claim::default());
                })?;
                self.show_result(entry()?);
            }
            AtPosition::SetComment(text) => {
                let text =
                    whole(text.context("the comment is not kept, as a line of it is over 8 KB")?)?;
                // The GUI sends a comment back whenever its box changes, also by a query.
                if entry()?.unwrap_or_default().comment != text {
                    edit(&|entry| entry.comment.clone_from(&text))?;
                }
            }
            AtPosition::SetLabel(xy, text) => {
                let (point, text) = (
                    xy.on(key.size)
                        .filter(|&at| key.is_free(at))
                        .context("a label needs a free point")?,
                    whole(text)?,
                );
                edit(&|entry| {
                    entry.labels.retain(|&at, _| key.form_of(at) != key.form_of(point));
                    entry.labels.extend((!text.is_empty()).then(|| (point, text.clone())));
                })?;
            }
            AtPosition::Delete => {
                store.write(Patience::Patient, |backend| backend.remove(key))?;
                self.engine.clear();
            }
            AtPosition::DeleteBelow(filter) => {
                let doomed = |entry: &Entry| takes(&filter, entry.as_claim());
                let count = store
                    .write(Patience::Patient, |it| prune(it, key, filter.is_recursive, &doomed))?;
                self.engine.clear();
                self.send(Reply::Message(&format!("deleted positions: {count}")));
                self.show_moves(&store, key)?;
            }
        }
        Ok(())
    }

    /// The position before `moves`, and after each.
    fn way(&mut self, moves: &[Xy]) -> Result<Vec<Key>> {
        let size = self.game().map_err(anyhow::Error::msg)?.size;
        let mut way = vec![Key::empty(self.rule, size)];
        for &xy in moves {
            let (key, point) = (&way[way.len() - 1], xy.on(size));
            ensure!(
                xy == PASS || point.is_some_and(|at| key.is_free(at)),
                "a move is off the board, or repeated"
            );
            way.push(key.after(point));
        }
        Ok(way)
    }

    /// Saves what the search of `key` has found, with the way there if the stones came in their order.
    pub fn save_search(&mut self, key: Option<Key>, stones: &[Point]) {
        let Some(store) = self.engine.store().cloned().filter(|_| self.check_writable().is_ok())
        else {
            return;
        };
        let way = self.way(&Vec::from_iter(stones.iter().map(|&at| at.into()))).unwrap_or_default();
        if way.last().map(Key::id) == key.as_ref().map(Key::id) {
            store.remember_first(way.into_iter().map(|key| (key, Entry::default())));
        }
        self.engine.save_if_free();
    }

    fn show_moves(&self, store: &Store, key: &Key) -> Result<()> {
        let page = store.page(key)?;
        self.send(Reply::Database("REFRESH"));
        for point in key.size.points().filter(|&at| key.is_free(at)) {
            let is_twin = |other: Point| key.form_of(other) == key.form_of(point);
            let entry =
                page.branches.iter().find(|it| is_twin(it.point)).and_then(|it| it.entry.as_ref());
            let label = page.entry.labels.iter().find(|it| is_twin(*it.0)).map(|it| it.1.as_str());
            if entry.is_none() && label.is_none() {
                continue;
            }
            let claim @ Claim { value, depth, bound, .. } =
                entry.map(Entry::as_claim).unwrap_or_default();
            let tag = claim
                .tag()
                .bytes()
                .take(4)
                .map(i32::from)
                .reduce(|tag, byte| tag << 8 | byte)
                .unwrap_or(-1);
            let has_comment = u8::from(entry.is_some_and(|it| !it.comment.is_empty()));
            let label: String = label
                .unwrap_or_default()
                .split_whitespace()
                .flat_map(str::chars)
                .take(LABEL_CHARS)
                .collect();
            let (first, second) = self.dialect.order((point.x(), point.y()));
            self.send(Reply::Database(&format!(
                "{first} {second} {tag} {value} {depth} {bound} {has_comment} {label}"
            )));
        }
        self.send(Reply::Database("DONE"));
        Ok(())
    }

    fn show_result(&self, entry: Option<Entry>) {
        let claim = entry.map_or(Claim { label: 0, ..Claim::default() }, |it| it.as_claim());
        let Claim { label, value, depth, bound } = claim;
        self.send(Reply::Database(
            format!("ONE {label} {value} {depth} {bound} {}", claim.tag()).trim_end(),
        ));
    }

    fn show_comment(&self, entry: Option<Entry>) {
        let comment = entry.unwrap_or_default().comment.replace('\\', "\\\\").replace('"', "\\\"");
        self.send(Reply::Database(&format!("TEXT \"{comment}\"")));
    }
}

fn whole(text: String) -> Result<String> {
    ensure!(
        !text.contains(char::REPLACEMENT_CHARACTER),
        "the text is not kept, as it did not come in UTF-8"
    );
    Ok(text)
}

fn takes(filter: &Filter, claim: Claim) -> bool {
    let has_letter =
        filter.letters.is_empty() || claim.letter().is_some_and(|it| filter.letters.contains(it));
    let has_length = match filter.plies {
        Some(Some(most)) => claim.plies().is_some_and(|plies| plies <= most),
        Some(None) => claim.plies().is_none(),
        None => true,
    };
    has_letter != filter.is_inverted && has_length
}
