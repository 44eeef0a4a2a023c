//! All that the board holds, and the one function that changes it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::game_room::{GameRoom, Settings};
use super::library::{self, Shelf};
use super::messages::{Collection, Link, NodeId, Request, Room, StudyRequest, Update};
use super::puzzle_room::{PROGRESS_VERSION, Progress, PuzzleRoom};
use super::storage::{GAMES, STUDIES, Saves, Storage, load};
use super::study_room::StudyRoom;
use crate::app::jobs::{News, Order};
use crate::app::message::{Message, say};
use crate::app::puzzles::Posed;
use crate::app::table::ScoreSheet;
use crate::engine::Options;
use crate::game::Variant;
use crate::records::saved::milliseconds;
use crate::records::study::Study;
use crate::records::{Hints, Notes, Origin, Record, Terms, read_own};
use crate::sys::files::{decode_text, excerpt, parse_versioned};

const ROOMS: [Room; 4] = [Room::Play, Room::Operate, Room::Analyse, Room::Puzzles];
const MEMO_FILE: &str = "desk.json";
/// Until it had a file of its own, the room and the node were in this one.
const FIRST_MEMO_FILE: &str = "board.json";
const MEMO_VERSION: u32 = 1;
const STUDY_FILE: &str = "study.sgf";
const PROGRESS_FILE: &str = "puzzles.json";
/// A copy of the last file of puzzles that was opened.
const PUZZLES_FILE: &str = "puzzles.jsonl";
/// How often the pages hear that the desk is alive, and failed saves are tried again.
const BEAT: Duration = Duration::from_secs(1);

pub type PageId = usize;

pub enum Input {
    Joined(PageId),
    Said(PageId, String),
    Left(PageId),
    News(Room, News),
    /// A file has been written, or has not for this reason.
    Saved(String, Option<String>),
    /// It has to come a few times a second.
    Tick,
}

/// They come in the order in which a person waits for them.
pub enum Effect {
    /// An update as JSON.
    Show(Vec<PageId>, String),
    Order(Room, Order),
    /// A file's name and its text. The host answers with [`Input::Saved`].
    Save(String, String),
}

/// What is remembered besides the games and the study.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Memo {
    version: u32,
    room: Room,
    /// The study's current node, by its place in the saved tree.
    node: NodeId,
    shelf: Shelf,
}

/// A file or a text that has been opened, and may have more games.
struct Opened {
    bytes: Vec<u8>,
    /// `None` if it was pasted.
    name: Option<PathBuf>,
    hints: Hints,
}

pub struct Desk {
    play: GameRoom,
    operate: GameRoom,
    study: StudyRoom,
    puzzles: PuzzleRoom,
    saved_progress: Progress,
    memo: Memo,
    saved_memo: Memo,
    opened: Option<Opened>,
    /// Each with the room that it shows.
    pages: BTreeMap<PageId, Option<Room>>,
    saves: Saves,
    /// The files that have been set aside, and the troubles that the pages have been told of.
    damage: Vec<Message>,
    shown_troubles: Vec<Message>,
    beat: Duration,
    effects: Vec<Effect>,
}

impl Desk {
    /// Takes up what `storage` holds. Every time is one since the Unix epoch.
    pub fn open(storage: &mut dyn Storage, settings: &Settings, now: Duration) -> Result<Self> {
        let mut damage = Vec::new();
        let parse = |bytes: &[u8]| parse_versioned::<Memo>(&decode_text(bytes), MEMO_VERSION);
        let memo = load(storage, MEMO_FILE, &mut damage, parse)?.unwrap_or_else(|| {
            let first = storage.read(FIRST_MEMO_FILE).ok().flatten().and_then(|it| parse(&it).ok());
            Memo {
                version: MEMO_VERSION,
                shelf: Shelf::of_files(storage),
                ..first.unwrap_or_default()
            }
        });
        let mut game = |room: Room| {
            let parse = |bytes: &[u8]| ScoreSheet::parse(&decode_text(bytes));
            GameRoom::open(
                room,
                load(storage, GameRoom::file_of(room), &mut damage, parse)?,
                settings,
                now,
            )
        };
        let (play, operate) = (game(Room::Play)?, game(Room::Operate)?);
        let record = load(storage, STUDY_FILE, &mut damage, read_own)?;
        let mut study = StudyRoom::open(record.as_ref(), memo.node, &settings.options)?;
        study.store = settings.store.clone();
        let progress = load(storage, PROGRESS_FILE, &mut damage, |it| {
            parse_versioned(&decode_text(it), PROGRESS_VERSION)
        })?;
        let own = load(storage, PUZZLES_FILE, &mut damage, |it| Posed::read_all(&decode_text(it)))?;
        let options = Options::chosen(Variant::default(), &settings.options)?;
        let puzzles = PuzzleRoom::open(progress, own.unwrap_or_default(), options);
        let (saved_memo, beat) = (memo.clone(), now);
        let (opened, pages, saves, shown_troubles, effects) = Default::default();
        Ok(Self {
            play,
            operate,
            study,
            saved_progress: puzzles.progress.clone(),
            puzzles,
            memo,
            saved_memo,
            opened,
            pages,
            saves,
            damage,
            shown_troubles,
            beat,
            effects,
        })
    }

    /// Has the next page open on `record`.
    pub fn present(&mut self, record: &Record, now: Duration) -> Result<()> {
        self.memo.room = Room::Analyse;
        self.replace_study(record, now)
    }

    /// Has the next page open on the puzzles of a file, which it keeps.
    pub fn pose(&mut self, text: String) -> Result<()> {
        self.puzzles.take_own(Posed::read_all(&text)?);
        self.saves.add(PUZZLES_FILE, text);
        self.memo.room = Room::Puzzles;
        Ok(())
    }

    pub fn handle(&mut self, input: Input, now: Duration, storage: &dyn Storage) -> Vec<Effect> {
        match input {
            Input::Joined(page) => drop(self.pages.insert(page, None)),
            Input::Left(page) => drop(self.pages.remove(&page)),
            Input::Said(page, text) => {
                if let Err(error) = self.obey(page, &text, now, storage) {
                    self.show(vec![page], &Update::refusal(&error));
                }
            }
            Input::News(Room::Play, news) => self.play.hear(news, now),
            Input::News(Room::Operate, news) => self.operate.hear(news, now),
            Input::News(Room::Analyse, news) => self.study.hear(news, now),
            Input::News(Room::Puzzles, news) => self.puzzles.hear(news),
            Input::Saved(name, failure) => self.saves.hear(&name, failure),
            Input::Tick if now.abs_diff(self.beat) >= BEAT => {
                self.beat = now;
                self.saves.retry();
                self.show(self.pages.keys().copied().collect(), &Update::Beat);
            }
            Input::Tick => {}
        }
        self.settle(now, false)
    }

    /// Shows a fault of the host's on every page, until it is dismissed.
    pub fn warn(&mut self, trouble: Message) {
        self.damage.extend(Some(trouble).filter(|it| !self.damage.contains(it)));
    }

    /// The first file that could not be saved.
    pub fn unsaved(&self) -> Option<Message> {
        self.saves.troubles().next()
    }

    /// The last saves. A second call has the study's, if that had to wait for the shelf.
    pub fn close(&mut self, now: Duration) -> Vec<Effect> {
        self.pages.clear();
        self.flush(now)
    }

    /// Saves the study without its usual delay.
    pub fn flush(&mut self, now: Duration) -> Vec<Effect> {
        self.settle(now, true)
    }

    fn settle(&mut self, now: Duration, is_flushed: bool) -> Vec<Effect> {
        let mut orders = Vec::new();
        for room in ROOMS {
            let pages: Vec<PageId> =
                self.pages.iter().filter(|it| *it.1 == Some(room)).map(|it| *it.0).collect();
            let (updates, ordered) = match room {
                Room::Play => self.play.settle(&mut self.saves, !pages.is_empty(), now),
                Room::Operate => self.operate.settle(&mut self.saves, !pages.is_empty(), now),
                Room::Analyse => self.study.settle(!pages.is_empty(), now),
                Room::Puzzles => self.puzzles.settle(!pages.is_empty()),
            };
            updates.iter().for_each(|update| self.show(pages.clone(), update));
            orders.extend(ordered.into_iter().map(|order| Effect::Order(room, order)));
        }
        if self.puzzles.progress != self.saved_progress {
            self.saved_progress = self.puzzles.progress.clone();
            self.saves
                .add(PROGRESS_FILE, serde_json::json!(self.saved_progress).to_string() + "\n");
        }
        // The study's file is not given up until the one that it held is safely on the shelf.
        if !self.saves.is_waiting(STUDIES) {
            if let Some((text, node)) =
                self.study.take_unsaved(if is_flushed { Duration::MAX } else { now })
            {
                self.saves.add(STUDY_FILE, text);
                self.memo.node = node;
            }
            if self.memo != self.saved_memo {
                self.saved_memo = self.memo.clone();
                self.saves.add(MEMO_FILE, serde_json::json!(self.memo).to_string() + "\n");
            }
        }
        let troubles: Vec<Message> =
            self.damage.iter().cloned().chain(self.saves.troubles()).collect();
        if troubles != self.shown_troubles {
            self.shown_troubles = troubles.clone();
            self.show(self.pages.keys().copied().collect(), &Update::Troubles { troubles });
        }
        self.effects.extend(orders);
        self.effects
            .extend(self.saves.take_due().into_iter().map(|(name, text)| Effect::Save(name, text)));
        std::mem::take(&mut self.effects)
    }

    fn game_room(&mut self, room: Room) -> Option<&mut GameRoom> {
        match room {
            Room::Play => Some(&mut self.play),
            Room::Operate => Some(&mut self.operate),
            Room::Analyse | Room::Puzzles => None,
        }
    }

    fn show(&mut self, pages: Vec<PageId>, update: &Update) {
        if !pages.is_empty() {
            self.effects.push(Effect::Show(
                pages,
                serde_json::to_string(update).expect("its keys are text"),
            ));
        }
    }

    fn enter(&mut self, page: PageId, room: Room) {
        self.pages.entry(page).and_modify(|it| *it = Some(room));
        self.memo.room = room;
        self.show(vec![page], &Update::Room { room });
        self.show(vec![page], &Update::Troubles { troubles: self.shown_troubles.clone() });
        match self.game_room(room) {
            Some(game) => game.show_again(),
            None if room == Room::Puzzles => self.puzzles.show_again(),
            None => self.study.show_again(),
        }
    }

    fn obey(
        &mut self,
        page: PageId,
        text: &str,
        now: Duration,
        storage: &dyn Storage,
    ) -> Result<()> {
        let request = serde_json::from_str(text).map_err(|_| say!("not-understood"))?;
        let room = self.pages.get(&page).copied().flatten().unwrap_or(self.memo.room);
        match request {
            Request::Enter { room: wanted } => self.enter(page, wanted.unwrap_or(room)),
            Request::Open { name, data, .. }
                if room == Room::Puzzles && name.to_lowercase().ends_with(".jsonl") =>
            {
                self.pose(decode_text(&BASE64_STANDARD.decode(data)?))
                    .with_context(|| excerpt(&name))?;
            }
            Request::Open { name, data, flip, encoding } => {
                let named =
                    |label: String| Encoding::for_label(label.as_bytes()).ok_or(say!("no-charset"));
                let hints =
                    Hints { flip, encoding: encoding.map(named).transpose()?, ..Hints::default() };
                let opened = Opened {
                    bytes: BASE64_STANDARD.decode(data)?,
                    name: Some((&name).into()),
                    hints,
                };
                self.open_file(page, opened, now).with_context(|| excerpt(&name))?;
            }
            Request::Paste { text } => {
                // An empty board may have been made for it.
                let (present, mut terms) = (self.study.study().terms, Terms::default());
                terms.variant = present.variant;
                terms.size = if self.study.study().is_empty() { present.size } else { terms.size };
                let hints = Hints { terms, ..Hints::default() };
                self.open_file(page, Opened { bytes: text.into_bytes(), name: None, hints }, now)?;
            }
            Request::Visit(link) => {
                let (record, at) =
                    link.read().map_err(|error| say!("bad-link", reason = format!("{error:#}")))?;
                let mut study = StudyRoom::study_of(&record)?;
                if let Some(node) = at.and_then(|at| study.main_nodes().get(at).copied()) {
                    study.go(node)?;
                }
                self.shelve_for(study, now)?;
                self.enter(page, Room::Analyse);
            }
            Request::Share => {
                let link = match room {
                    Room::Analyse => Link::to_study(self.study.study())?,
                    _ => Link::new(self.record_of(room)?.main_line()?, usize::MAX)?,
                };
                self.show(vec![page], &Update::Link(link));
            }
            Request::Export => {
                let text =
                    library::export(&self.memo.shelf, self.study.study(), &self.saves, storage)?;
                self.show(vec![page], &Update::File { name: "mizi-library.sgf".to_owned(), text });
            }
            Request::Pick { game } => {
                let opened = self.opened.take().filter(|_| self.study.collection.is_some());
                let opened = opened.context(say!("not-listed"))?;
                let picked = self.pick(page, &opened, game, now);
                self.opened = Some(opened);
                picked?;
            }
            Request::List => {
                let (games, studies) =
                    (library::games(&self.saves, storage), self.memo.shelf.listed());
                self.show(vec![page], &Update::Lists { games, studies });
            }
            Request::Recall { name, review } => {
                let node = self.memo.shelf.find(&name).map(|it| it.node);
                ensure!(
                    node.is_some() || self.saves.list(storage, GAMES).contains(&name),
                    say!("not-listed")
                );
                let bytes = self.saves.read(storage, &name)?.context(say!("not-listed"))?;
                self.examine(page, &read_own(&bytes)?, review, now)?;
                node.into_iter()
                    .for_each(|node| drop(self.study.obey(StudyRequest::Go { node }, now)));
                self.memo.shelf.origin = node.map(|_| name);
            }
            Request::NewStudy { rule, size } => {
                self.replace_study(&Record::empty(Terms::stated(rule, size))?, now)?
            }
            Request::Save => {
                let text = self.record_of(room)?.to_sgf();
                let name = if room == Room::Analyse { "mizi-study.sgf" } else { "mizi-game.sgf" };
                self.show(vec![page], &Update::File { name: name.to_owned(), text });
            }
            Request::Examine { review } => {
                let record = self.record_of(room)?;
                self.examine(page, &record, review, now)?;
            }
            Request::StoredGame { number } => {
                self.shelve_for(self.study.stored_game(number)?, now)?
            }
            Request::Retry => {
                self.puzzles.take_mistakes(self.study.mistakes()?);
                self.enter(page, Room::Puzzles);
            }
            Request::Puzzle(request) if room == Room::Puzzles => self.puzzles.obey(request)?,
            Request::Dismiss => self.damage.clear(),
            Request::Game(request) => {
                self.game_room(room).context(say!("wrong-room"))?.obey(request, now)?
            }
            // A comment may have been waiting for the connection.
            Request::Study(request @ StudyRequest::Comment { .. }) => {
                self.study.obey(request, now)?
            }
            Request::Study(request) if room == Room::Analyse => self.study.obey(request, now)?,
            Request::Study(_) | Request::Puzzle(_) => bail!(say!("wrong-room")),
        }
        Ok(())
    }

    fn record_of(&mut self, room: Room) -> Result<Record> {
        match self.game_room(room) {
            Some(game) => game.record(),
            None if room == Room::Puzzles => self.puzzles.record(),
            None => self.study.study().to_annotated_record(),
        }
    }

    fn examine(
        &mut self,
        page: PageId,
        record: &Record,
        is_reviewed: bool,
        now: Duration,
    ) -> Result<()> {
        self.replace_study(record, now)?;
        self.enter(page, Room::Analyse);
        if is_reviewed { self.study.obey(StudyRequest::Review, now) } else { Ok(()) }
    }

    fn replace_study(&mut self, record: &Record, now: Duration) -> Result<()> {
        self.shelve_for(StudyRoom::study_of(record)?, now)
    }

    /// The present study goes on the shelf, so this never needs a question.
    fn shelve_for(&mut self, study: Study, now: Duration) -> Result<()> {
        self.memo.shelf.put(self.study.study(), &mut self.saves, milliseconds(now))?;
        self.study.replace(study, now);
        Ok(())
    }

    fn open_file(&mut self, page: PageId, opened: Opened, now: Duration) -> Result<()> {
        let before = self.study.collection.take();
        let picked = self.pick(page, &opened, 1, now);
        match self.study.collection {
            Some(_) => self.opened = Some(opened),
            None if picked.is_err() => self.study.collection = before,
            None => self.opened = None,
        }
        picked
    }

    fn pick(&mut self, page: PageId, opened: &Opened, game: usize, now: Duration) -> Result<()> {
        let (origin, mut notes) =
            (opened.name.as_deref().map_or(Origin::Pasted, Origin::Upload), Notes::default());
        let (record, games) = library::read(&opened.bytes, origin, opened.hints, game, &mut notes)?;
        // One bad game must not bar the way to the rest.
        let (record, fault) = match record {
            Err(error) if games > 1 => (Record::empty(opened.hints.terms)?, Some(error)),
            record => (record?, None),
        };
        if self.study.collection.is_some() && !self.study.is_edited() {
            self.study.replace(StudyRoom::study_of(&record)?, now);
        } else {
            self.replace_study(&record, now)?;
        }
        self.study.collection = (games > 1).then_some(Collection { game, games });
        self.enter(page, Room::Analyse);
        for note in notes.iter() {
            // The page has controls in place of the command line's flags.
            let note = note
                .replace("with --encoding", "under Open")
                .replace("give --rule", "choose one under Rule");
            let message = Message::from(&anyhow::Error::msg(note));
            self.show(vec![page], &Update::Notice { message, is_error: false });
        }
        fault.map_or(Ok(()), Err)
    }
}
