//! The one thread that gives the desk its inputs, and carries out its effects.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use anyhow::{Result, bail};

use super::state_folder::StateFolder;
use crate::app::board::{Desk, Effect, Input, Workers};
use crate::app::message::say;
use crate::engine::search::StopSignal;
use crate::engine::store::{Busy, Patience, Store};
use crate::sys::platform::now;

const TICK: Duration = Duration::from_millis(200);

/// Takes an update's text, and says whether the page is still there.
pub type Outbox = Box<dyn Fn(&str) -> bool + Send>;

pub enum Arrival {
    Page(usize, Outbox),
    Input(Input),
}

pub struct Host {
    desk: Desk,
    folder: StateFolder,
    store: Option<Store>,
    workers: Workers,
    outboxes: BTreeMap<usize, Outbox>,
    sender: Sender<Arrival>,
    /// What came of the effects, which the desk has yet to hear.
    answers: VecDeque<Input>,
}

impl Host {
    pub fn new(
        desk: Desk,
        folder: StateFolder,
        store: Option<Store>,
        sender: Sender<Arrival>,
    ) -> Self {
        let (workers, outboxes, answers) = Default::default();
        Self { desk, folder, store, workers, outboxes, sender, answers }
    }

    /// Works until `stop`, and then saves everything.
    pub fn run(mut self, arrivals: &Receiver<Arrival>, stop: &StopSignal) -> Result<()> {
        while !stop.is_stopped() {
            let input = match arrivals.recv_timeout(TICK) {
                Ok(Arrival::Page(page, outbox)) => {
                    self.outboxes.insert(page, outbox);
                    Some(Input::Joined(page))
                }
                Ok(Arrival::Input(input)) => Some(input),
                Err(_) => None,
            };
            if let Some(Input::Left(page)) = &input {
                self.outboxes.remove(page);
            }
            if input.is_none()
                && let Some(Err(error)) =
                    self.store.as_ref().map(|store| store.save(Patience::Hurried))
                && !error.is::<Busy>()
            {
                self.desk.warn(say!("no-store", reason = format!("{error:#}")));
            }
            self.answers.extend(input.into_iter().chain([Input::Tick]));
            self.work()?;
        }
        let effects = self.desk.close(now());
        self.carry_out(effects)?;
        self.work()?;
        let effects = self.desk.close(now());
        self.carry_out(effects)?;
        self.work()?;
        // A search that is running gives the store its result as it ends.
        drop(self.workers);
        let stored = self.store.map_or(Ok(()), |store| store.save(Patience::Patient));
        match self.desk.unsaved() {
            Some(trouble) => bail!(trouble),
            None => stored,
        }
    }

    fn work(&mut self) -> Result<()> {
        while let Some(input) = self.answers.pop_front() {
            let effects = self.desk.handle(input, now(), &self.folder);
            self.carry_out(effects)?;
        }
        Ok(())
    }

    fn carry_out(&mut self, effects: Vec<Effect>) -> Result<()> {
        for effect in effects {
            match effect {
                Effect::Show(pages, text) => {
                    self.outboxes.retain(|page, send| !pages.contains(page) || send(&text))
                }
                Effect::Order(room, order) => {
                    let sender = self.sender.clone();
                    let tell = move |input| drop(sender.send(Arrival::Input(input)));
                    self.workers.obey((room, order), self.store.as_ref(), tell)?;
                }
                Effect::Save(name, text) => {
                    let failure =
                        self.folder.write(&name, &text).err().map(|error| format!("{error:#}"));
                    self.answers.push_back(Input::Saved(name, failure));
                }
            }
        }
        Ok(())
    }
}
