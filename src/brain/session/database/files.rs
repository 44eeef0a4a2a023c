//! Opening, saving and exchanging databases. Yixin's own kind is read into a temporary store, and
//! written back whole.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::brain::open_database::OpenFile;
use crate::brain::protocol::{OnFile, Reply};
use crate::brain::session::Session;
use crate::engine::store::{Backend, Claim, FileKind, Patience, Sqlite, Store, Subtree, yixin};
use crate::game::{Color, Key, Symmetry, format_moves};
use crate::sys::files::{Output, csv, text_cell};

impl Session {
    pub(super) fn open_store(&self) -> Option<Store> {
        let options = self.engine.options();
        options.store.clone().filter(|_| options.reads_store)
    }

    pub(super) fn no_store() -> anyhow::Error {
        anyhow!("no database is open: choose one with dbset, or give the option store a file")
    }

    pub(super) fn check_writable(&self) -> Result<()> {
        ensure!(self.engine.options().writes_store, "the database is read-only");
        Ok(())
    }

    pub fn on_file(&mut self, command: OnFile, name: &str) -> Result<()> {
        let path = Path::new(name.trim_matches('"'));
        if command == OnFile::Open {
            self.save_database()?;
            return self.open(path);
        }
        let store = self.open_store().ok_or_else(Self::no_store)?;
        store.save(Patience::Patient)?;
        let rule = self.rule;
        let position = self.game().and_then(|game| game.for_side_to_move().position(rule));
        let key = Key::of(position.map_err(anyhow::Error::msg)?.board())
            .context("some points are blocked")?;
        let write = |bytes: Vec<u8>| {
            let output = Output::claim(path, None::<&Path>, false)?;
            ensure!(!output.holds_something(), "{name} is there already: name another file");
            output.write(bytes, u64::MAX).map(|()| format!("wrote {name}"))
        };
        let libraries = || self.libraries.context("this brain cannot read or write a library");
        if matches!(command, OnFile::Merge | OnFile::FromLibrary) {
            self.check_writable()?;
        }
        let done = match command {
            OnFile::Open | OnFile::Merge => format!("merged positions: {}", merge(&store, path)?),
            OnFile::FromLibrary => {
                format!("imported positions: {}", (libraries()?.import)(&store, path, rule)?)
            }
            OnFile::Split => write(
                store
                    .read(|it| yixin::Writer::of(it, Some((&key, Subtree::ENTRIES))))?
                    .into_bytes()?,
            )?,
            OnFile::ToText(is_all) => {
                write(store.read(|it| to_text(it, (!is_all).then_some(&key)))?)?
            }
            OnFile::ToLibrary => {
                write((libraries()?.export)(&store, &Key::empty(rule, key.size))?)?
            }
        };
        self.send(Reply::Message(&done));
        Ok(())
    }

    fn open(&mut self, path: &Path) -> Result<()> {
        ensure!(path.is_file() || !path.exists(), "{} is not a file", path.display());
        if FileKind::of(path) != FileKind::Yixin {
            (self.engine.options_mut().store, self.database) =
                (Some(Store::new(Sqlite::open(path)?)), None);
            self.send(Reply::Database(&format!("LOAD START {}", path.display())));
            self.send(Reply::Database("LOAD DONE"));
            return Ok(());
        }
        // Its own lock would keep a file from being opened again.
        if self.database.take_if(|it| it.output.path() == path).is_some() {
            self.engine.options_mut().store = None;
        }
        let (output, store) =
            (Output::claim(path, None::<&Path>, true)?, Store::new(Sqlite::temporary()?));
        if output.holds_something() {
            self.send(Reply::Database(&format!("LOAD START {}", path.display())));
            let read = merge(&store, path);
            self.send(Reply::Database("LOAD DONE"));
            read?;
        }
        self.engine.options_mut().store = Some(store.clone());
        self.database = Some(OpenFile { output, saved: store.changes(), store });
        Ok(())
    }

    /// A store of Mizi's own kind is saved as it changes, and this only waits for the last of that.
    pub fn save_database(&mut self) -> Result<()> {
        self.engine.options().store.iter().try_for_each(|store| store.save(Patience::Patient))?;
        let Some(OpenFile { output, store, saved }) = &self.database else { return Ok(()) };
        let changes = store.save(Patience::Patient).map(|()| store.changes())?;
        if changes != *saved {
            self.send(Reply::Database(&format!("SAVE START {}", output.path().display())));
            let bytes =
                store.read(|it| yixin::Writer::of(it, None)).and_then(yixin::Writer::into_bytes);
            let written = bytes.and_then(|bytes| output.write(bytes, u64::MAX));
            self.send(Reply::Database("SAVE DONE"));
            written?;
        }
        self.database.iter_mut().for_each(|file| file.saved = changes);
        Ok(())
    }
}

/// What could not be written back is refused, so that saving never loses anything.
fn merge(store: &Store, path: &Path) -> Result<u64> {
    if FileKind::of(path) == FileKind::Sqlite {
        let other = Sqlite::open(path)?;
        return store.merge_all(|visit| other.each_entry(visit));
    }
    yixin::import(store, path, None, |losses| {
        let advice = "`mizi store import` can take the rest";
        ensure!(
            losses.positions == 0,
            "it has positions of a rule or size that Mizi lacks; {advice}"
        );
        ensure!(
            losses.texts == 0,
            "its text is not UTF-8; `mizi store import --encoding` can take it"
        );
        Ok(())
    })
}

/// As CSV, and only of the rule and size that `like` has.
fn to_text(backend: &dyn Backend, like: Option<&Key>) -> Result<Vec<u8>> {
    let mut rows = Vec::new();
    backend.each_entry(&mut |key, entry| {
        if like.is_none_or(|it| (it.rule, it.size) == (key.rule, key.size)) {
            let [black, white] =
                Color::BOTH.map(|it| format_moves(&key.image(it, Symmetry::IDENTITY), " "));
            let claim @ Claim { value, depth, bound, .. } = entry.as_claim();
            let label = text_cell(&claim.letter().map(String::from).unwrap_or_default());
            let cells: [&dyn ToString; 10] = [
                &key.rule,
                &key.size,
                &black,
                &white,
                &key.side(),
                &label,
                &value,
                &depth,
                &bound,
                &text_cell(&entry.comment),
            ];
            rows.push(cells.map(ToString::to_string).to_vec());
        }
        Ok(())
    })?;
    csv(
        &["rule", "size", "black", "white", "side", "label", "value", "depth", "bound", "comment"],
        rows.into_iter(),
    )
}
