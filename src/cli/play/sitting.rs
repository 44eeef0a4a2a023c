//! A table with what it lacks: the engine's thread, the time and the files.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};

use anyhow::Result;

use crate::app::jobs::News;
use crate::app::table::{Event, Request, ScoreSheet, Table};
use crate::app::worker::Worker;
use crate::cli::kept_games::keep;
use crate::engine::store::Store;
use crate::sys::files::{MAX_TEXT_BYTES, Output, create_new};
use crate::sys::platform::now;

/// What the person has to be told.
pub enum Tidings {
    /// One that the table has about the game itself.
    Event(Event),
    /// The game before has been put in this file.
    Kept(PathBuf),
    /// A full disk is no reason to abandon a game.
    NotSaved(anyhow::Error),
}

pub struct Sitting {
    pub table: Table,
    worker: Worker,
    news: Receiver<News>,
    file: Option<Output>,
    games: Option<PathBuf>,
    has_save_failed: bool,
    tidings: VecDeque<Tidings>,
}

impl Sitting {
    /// Fails if the file cannot be written, which is best known before the game. The calling thread
    /// is unparked whenever the engine has news.
    pub fn open(
        table: Table,
        file: Option<Output>,
        games: Option<PathBuf>,
        store: Option<Store>,
    ) -> Result<Self> {
        let ((sender, news), thread) = (channel(), std::thread::current());
        let worker =
            Worker::new(store, move |news| _ = sender.send(news).map(|()| thread.unpark()));
        let sitting = Self {
            table,
            worker,
            news,
            file,
            games,
            has_save_failed: false,
            tidings: VecDeque::new(),
        };
        write(sitting.file.as_ref(), sitting.table.sheet()).map(|()| sitting)
    }

    pub fn act(&mut self, request: Request) -> Result<()> {
        self.table.act(request, now())
    }

    /// Moves the game on, and returns the next thing that the person should be told.
    pub fn poll(&mut self) -> Result<Option<Tidings>> {
        self.carry_out()?;
        while self.tidings.is_empty()
            && let Ok(news) = self.news.try_recv()
        {
            self.table.hear(news, now());
            self.carry_out()?;
        }
        Ok(self.tidings.pop_front())
    }

    /// Saves the time that has been used since the last save.
    pub fn close(self) -> Result<()> {
        write(self.file.as_ref(), &self.table.close(now()))
    }

    fn carry_out(&mut self) -> Result<()> {
        for event in self.table.take_events(now()) {
            let done = match event {
                Event::Order(order) => Ok(self.worker.obey(order)?),
                Event::Changed => {
                    let written = write(self.file.as_ref(), self.table.sheet());
                    let had_failed = std::mem::replace(&mut self.has_save_failed, written.is_err());
                    if had_failed { Ok(()) } else { written }
                }
                Event::Finished(game) => {
                    self.games.iter().try_for_each(|it| keep(it, &game, &game.moves).map(drop))
                }
                Event::Replaced(sheet) => self.put_beside(&sheet),
                event => {
                    self.tidings.push_back(Tidings::Event(event));
                    Ok(())
                }
            };
            self.tidings.extend(done.err().map(Tidings::NotSaved));
        }
        Ok(())
    }

    /// Unlike a game's SGF, this copy can be resumed.
    fn put_beside(&mut self, sheet: &ScoreSheet) -> Result<()> {
        let Some(file) = self.file.as_ref().filter(|it| !it.is_device()) else { return Ok(()) };
        for path in (1..).map(|number| file.path().with_extension(format!("{number}.json"))) {
            if let Some(kept) = create_new(&path, sheet.to_json().as_bytes())? {
                file.path().metadata().and_then(|it| kept.set_permissions(it.permissions())).ok();
                self.tidings.push_back(Tidings::Kept(path));
                break;
            }
        }
        Ok(())
    }
}

fn write(file: Option<&Output>, sheet: &ScoreSheet) -> Result<()> {
    file.map_or(Ok(()), |it| it.write(sheet.to_json(), MAX_TEXT_BYTES))
}
