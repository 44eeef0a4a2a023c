//! The board's host for the static site, where the files are in memory and the embedder stores them.

#![expect(missing_docs, reason = "it is hidden, and only `bindings/wasm` uses it")]

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::app::board::{Desk, Effect, Input, Room, Settings, Storage, Workers};
use crate::app::jobs::Order;
use crate::engine::Options;
use crate::engine::eval::EvalSource;
use crate::sys::platform::now;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    Joined {
        page: usize,
    },
    Said {
        page: usize,
        text: String,
    },
    Left {
        page: usize,
    },
    Saved {
        name: String,
        failure: Option<String>,
    },
    /// It has to come several times a second.
    Tick,
    /// A search has had a slice, and may have news.
    Searched,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Duty {
    Show {
        pages: Vec<usize>,
        text: String,
    },
    /// The embedder answers with [`Event::Saved`].
    Save {
        name: String,
        text: String,
    },
    Move {
        name: String,
        to: String,
    },
}

struct Files {
    texts: BTreeMap<String, String>,
    moves: Vec<Duty>,
}

pub struct Site {
    desk: Desk,
    files: Files,
    workers: Workers,
    news: (Sender<Input>, Receiver<Input>),
    net: Option<EvalSource>,
    /// Searches wait here for the net, while all else goes on.
    orders: Vec<(Room, Order)>,
    /// A tab is closed with no time to save, so a request's changes do not wait past the next tick.
    has_edits: bool,
}

impl Site {
    /// `texts` are the stored files by name, and each of `options` is `KEY=VALUE`.
    pub fn open(texts: BTreeMap<String, String>, options: Vec<String>) -> Result<Self> {
        let mut files = Files { texts, moves: Vec::new() };
        let desk = Desk::open(&mut files, &Settings { options, ..Settings::default() }, now())?;
        let (workers, orders) = Default::default();
        Ok(Self { desk, files, workers, news: channel(), net: None, orders, has_edits: false })
    }

    pub fn take_net(&mut self, bytes: &[u8]) -> Result<()> {
        let mut options = Options::default();
        options.load_net(bytes)?;
        self.net = Some(options.eval_source);
        Ok(())
    }

    pub fn handle(&mut self, event: Event) -> Result<Vec<Duty>> {
        let is_flushed = matches!(event, Event::Tick) && std::mem::take(&mut self.has_edits);
        self.has_edits |= matches!(event, Event::Said { .. });
        let input = match event {
            Event::Joined { page } => Some(Input::Joined(page)),
            Event::Said { page, text } => Some(Input::Said(page, text)),
            Event::Left { page } => Some(Input::Left(page)),
            Event::Saved { name, failure } => Some(Input::Saved(name, failure)),
            Event::Tick => Some(Input::Tick),
            Event::Searched => None,
        };
        let inputs = self.news.1.try_iter().chain(input);
        let mut effects: Vec<Effect> =
            inputs.flat_map(|it| self.desk.handle(it, now(), &self.files)).collect();
        effects.extend(is_flushed.then(|| self.desk.flush(now())).into_iter().flatten());
        let mut duties = std::mem::take(&mut self.files.moves);
        for effect in effects {
            match effect {
                Effect::Show(pages, text) => duties.push(Duty::Show { pages, text }),
                Effect::Order(room, order) => self.orders.push((room, order)),
                Effect::Save(name, text) => {
                    self.files.texts.insert(name.clone(), text.clone());
                    duties.push(Duty::Save { name, text });
                }
            }
        }
        let Some(net) = &self.net else { return Ok(duties) };
        for mut order in self.orders.drain(..) {
            if let (_, Order::Start(_, job)) = &mut order {
                job.options.eval_source = net.clone();
            }
            let news = self.news.0.clone();
            self.workers.obey(order, None, move |input| drop(news.send(input)))?;
        }
        Ok(duties)
    }
}

impl Storage for Files {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.texts.get(name).map(|text| text.clone().into_bytes()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let start = format!("{folder}/");
        self.texts.keys().filter(|name| name.starts_with(&start)).cloned().collect()
    }

    fn set_aside(&mut self, name: &str) -> Result<String> {
        let mut places = (1..).map(|number| format!("damaged-{number}-{name}"));
        let to = places.find(|it| !self.texts.contains_key(it)).unwrap_or_default();
        let text = self.texts.remove(name).unwrap_or_default();
        self.texts.insert(to.clone(), text);
        self.moves.push(Duty::Move { name: name.to_owned(), to: to.clone() });
        Ok(to)
    }
}
