//! All that the board holds, and the one thread that changes it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use encoding_rs::Encoding;

use super::game_room::GameRoom;
use super::messages::{Request, Room, StudyRequest, Update};
use super::state_folder::StateFolder;
use super::study_room::StudyRoom;
use crate::app::table::Host;
use crate::app::worker::Wake;
use crate::engine::search::StopSignal;
use crate::records::{self, Hints, Notes, Origin, Record, Terms};
use crate::sys::files::excerpt;

/// How often clocks are saved and a thinking Mizi is shown, if nothing else happens.
const TICK: Duration = Duration::from_millis(200);

/// Takes an update's text, and says whether the page is still there.
pub type Outbox = Box<dyn Fn(&str) -> bool + Send>;

pub enum Input {
    Joined(usize, Outbox),
    Said(usize, String),
    Left(usize),
    /// A search has something new.
    Woken,
}

struct Page {
    outbox: Outbox,
    room: Option<Room>,
}

pub struct Desk {
    folder: StateFolder,
    play: GameRoom,
    operate: GameRoom,
    study: StudyRoom,
    latest_room: Room,
    pages: BTreeMap<usize, Page>,
    inputs: Receiver<Input>,
}

impl Desk {
    /// Takes up what `folder` holds. Each of `options` is `KEY=VALUE`.
    pub fn open(folder: StateFolder, options: &[String]) -> Result<(Self, Sender<Input>)> {
        let (sender, inputs) = channel();
        let waker = sender.clone();
        let wake: Wake = Arc::new(move || drop(waker.send(Input::Woken)));
        let game = |name: &str, is_event| {
            GameRoom::open(
                Host::new(Some(folder.claim.file(name)), wake.clone()),
                is_event,
                options,
            )
        };
        let (play, operate) = (game("play.json", false)?, game("operate.json", true)?);
        let study =
            StudyRoom::open(folder.claim.file("study.sgf"), folder.memo.node, options, wake)?;
        let latest_room = folder.memo.room;
        Ok((
            Self { folder, play, operate, study, latest_room, pages: BTreeMap::new(), inputs },
            sender,
        ))
    }

    /// Has the next page open on `record`.
    pub fn present(&mut self, record: &Record) -> Result<()> {
        self.latest_room = Room::Analyse;
        self.study.load(record)
    }

    /// Works until `stop`, and then saves everything.
    pub fn run(mut self, stop: &StopSignal) -> Result<()> {
        while !stop.is_stopped() {
            let first = self.inputs.recv_timeout(TICK).ok();
            for input in first.into_iter().chain(self.inputs.try_iter().collect::<Vec<_>>()) {
                match input {
                    Input::Joined(page, outbox) => {
                        drop(self.pages.insert(page, Page { outbox, room: None }))
                    }
                    Input::Left(page) => drop(self.pages.remove(&page)),
                    Input::Said(page, text) => {
                        if let Err(error) = self.obey(page, &text) {
                            self.send(|id, _| id == page, &notice(&error));
                        }
                    }
                    Input::Woken => {}
                }
            }
            self.advance();
        }
        self.play.close();
        self.operate.close();
        self.study.save(true)?;
        let mut memo = self.folder.memo.clone();
        (memo.room, memo.node) = (self.latest_room, self.study.saved_node());
        self.folder.remember(memo)
    }

    /// Shows each room's news to its pages, and only then starts or stops what its engine does.
    fn advance(&mut self) {
        for room in [Room::Play, Room::Operate, Room::Analyse] {
            let is_watched = self.pages.values().any(|page| page.room == Some(room));
            let mut updates = self.take_updates(room);
            updates.drain(..).for_each(|update| self.send(|_, it| it == Some(room), &update));
            let advanced = match self.game_room(room) {
                Some(game) => game.advance(is_watched),
                None => self.study.advance(is_watched),
            };
            updates.extend(
                advanced.err().as_ref().map(notice).into_iter().chain(self.take_updates(room)),
            );
            updates.iter().for_each(|update| self.send(|_, it| it == Some(room), update));
        }
        let mut memo = self.folder.memo.clone();
        (memo.room, memo.node) = (self.latest_room, self.study.saved_node());
        // The study's own save reports a disk that is full.
        self.folder.remember(memo).ok();
    }

    fn take_updates(&mut self, room: Room) -> Vec<Update> {
        let updates = match self.game_room(room) {
            Some(game) => game.take_updates(),
            None => self.study.take_updates(),
        };
        updates.unwrap_or_else(|error| vec![notice(&error)])
    }

    fn game_room(&mut self, room: Room) -> Option<&mut GameRoom> {
        match room {
            Room::Play => Some(&mut self.play),
            Room::Operate => Some(&mut self.operate),
            Room::Analyse => None,
        }
    }

    fn send(&mut self, is_for: impl Fn(usize, Option<Room>) -> bool, update: &Update) {
        let text = serde_json::json!(update).to_string();
        self.pages.retain(|&id, page| !is_for(id, page.room) || (page.outbox)(&text));
    }

    fn enter(&mut self, page: usize, room: Room) {
        self.pages.entry(page).and_modify(|it| it.room = Some(room));
        self.latest_room = room;
        self.send(|id, _| id == page, &Update::Room { room });
        match self.game_room(room) {
            Some(game) => game.show_again(),
            None => self.study.show_again(),
        }
    }

    fn obey(&mut self, page: usize, text: &str) -> Result<()> {
        let request = serde_json::from_str(text)
            .ok()
            .context("the engine does not take that: check the values")?;
        let room = self.pages.get(&page).and_then(|it| it.room).unwrap_or(self.latest_room);
        match request {
            Request::Enter { room: wanted } => self.enter(page, wanted.unwrap_or(room)),
            Request::Open { name, data, game, flip, encoding } => {
                let named = |label: String| {
                    Encoding::for_label(label.as_bytes()).context("there is no such charset")
                };
                let hints =
                    Hints { flip, encoding: encoding.map(named).transpose()?, ..Hints::default() };
                let origin = Origin::Upload(Path::new(&name));
                let bytes = BASE64_STANDARD.decode(data)?;
                self.read(page, &bytes, origin, hints, game).with_context(|| excerpt(&name))?;
            }
            Request::Paste { text } => {
                // A board that was made for it has the size that was chosen.
                let (now, is_empty) = (self.study.terms(), self.study.is_empty());
                let rule = Terms { variant: now.variant, ..Terms::default() };
                let terms = if is_empty { Terms { size: now.size, ..rule } } else { rule };
                let hints = Hints { terms, ..Hints::default() };
                self.read(page, text.as_bytes(), Origin::Pasted, hints, 1)?;
            }
            Request::Save => {
                let text = self.record_of(room)?.to_sgf();
                let name = if room == Room::Analyse { "mizi-study.sgf" } else { "mizi-game.sgf" };
                self.send(|id, _| id == page, &Update::File { name: name.to_owned(), text });
            }
            Request::Examine { review } => {
                let record = self.record_of(room)?;
                self.study.load(&record)?;
                self.enter(page, Room::Analyse);
                if review {
                    self.study.obey(StudyRequest::Review)?;
                }
            }
            Request::Game(request) => {
                self.game_room(room).context("there is no game here")?.obey(request)?
            }
            Request::Study(request) if room == Room::Analyse => self.study.obey(request)?,
            Request::Study(_) => bail!("that is for the analysis board"),
        }
        Ok(())
    }

    fn record_of(&mut self, room: Room) -> Result<Record> {
        match self.game_room(room) {
            Some(game) => Record::from_line(&game.main_line()),
            None => self.study.export(),
        }
    }

    fn read(
        &mut self,
        page: usize,
        bytes: &[u8],
        origin: Origin<'_>,
        hints: Hints,
        game: usize,
    ) -> Result<()> {
        let (mut notes, mut chosen, mut games) = (Notes::default(), None, 0);
        records::parse(bytes, origin, hints, &mut notes, &mut |record| {
            games += 1;
            chosen = chosen.take().or((games == game).then_some(record));
            Ok(())
        })?;
        self.send(|id, _| id == page, &Update::Opened { game, games });
        let record =
            chosen.with_context(|| format!("there is no game {game}: it has {games}"))??;
        self.study.load(&record)?;
        self.enter(page, Room::Analyse);
        for note in notes.iter() {
            // The page has controls in place of the command line's flags.
            let text = note
                .replace("with --encoding", "under Open")
                .replace("give --rule", "choose one under Rule");
            self.send(|id, _| id == page, &Update::Notice { text, is_error: false });
        }
        Ok(())
    }
}

fn notice(error: &anyhow::Error) -> Update {
    Update::Notice { text: format!("{error:#}"), is_error: true }
}
