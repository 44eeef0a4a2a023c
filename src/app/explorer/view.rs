//! What a store knows of one position, in the one form that the commands and the page show.

use anyhow::{Context, Result};
use serde::Serialize;

use crate::engine::search::{Source, Variation};
use crate::engine::store::{Branch, Entry, Listing, Page, Store};
use crate::game::{Key, Point};
use crate::records::findings::{Line, rounded};
use crate::records::study::Study;
use crate::records::{GameResult, Record, read_own};

#[derive(Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explored {
    /// The games that had this position.
    pub games: u64,
    pub comment: String,
    /// Mirror images come once.
    pub moves: Vec<ExploredMove>,
    /// The games that were imported last.
    pub latest: Vec<ListedGame>,
}

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExploredMove {
    #[serde(rename = "move")]
    pub point: Point,
    pub games: u64,
    /// The mover's, over those of the games that have a result.
    pub score: Option<f64>,
    /// Mizi's proof, or its estimate with the nodes and the net behind that.
    pub line: Option<Line>,
    pub nodes: Option<u64>,
    pub net: Option<String>,
    /// What another program says of it, such as `w7` or `54%`.
    pub claim: Option<String>,
    pub label: Option<String>,
}

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedGame {
    pub number: u32,
    pub black: String,
    pub white: String,
    pub event: String,
    pub date: String,
    pub moves: usize,
    #[cfg_attr(test, ts(type = r#""black" | "white" | "draw" | null"#))]
    pub result: Option<GameResult>,
}

impl From<Listing> for ListedGame {
    fn from(Listing { number, plies, facts }: Listing) -> Self {
        let (black, white, event, date) = (facts.black, facts.white, facts.event, facts.date);
        Self {
            number,
            black,
            white,
            event,
            date,
            moves: plies,
            result: facts.result.map(GameResult::from),
        }
    }
}

impl Explored {
    pub fn read(store: &Store, key: &Key, most_games: usize) -> Result<Self> {
        let Page { entry, games, mut branches } = store.page(key)?;
        let twin = |at: Point| key.is_free(at).then(|| key.after(at).id());
        for &point in entry.labels.keys().filter(|&&at| key.is_free(at)) {
            if branches.iter().all(|it| twin(it.point) != twin(point)) {
                branches.push(Branch { point, entry: None, games: Default::default() });
            }
        }
        let explored = |Branch { point, entry: after, games }: Branch| {
            let (after, label) = (
                after.unwrap_or_default(),
                entry.labels.iter().find(|it| twin(*it.0) == twin(point)),
            );
            let estimate = after.estimate.as_ref().filter(|_| after.proved.is_none());
            ExploredMove {
                point,
                games: games.games(),
                score: games.score(key.side()).map(rounded),
                line: variation(&after, Some(point)).as_ref().map(Line::from),
                nodes: estimate.map(|it| it.nodes),
                net: estimate.map(|it| {
                    if it.net == 0 { "off".to_owned() } else { format!("{:08x}", it.net) }
                }),
                claim: after.claim.map(|it| it.tag()).filter(|it| !it.is_empty()),
                label: label.map(|it| it.1.clone()),
            }
        };
        let latest = store.read(|backend| backend.games(key, most_games))?;
        Ok(Self {
            games: games.games(),
            moves: branches.into_iter().map(explored).collect(),
            comment: entry.comment,
            latest: latest.into_iter().map(ListedGame::from).collect(),
        })
    }
}

/// Mizi's own result in `entry`, from the move `before` it if one is given.
pub(super) fn variation(entry: &Entry, before: Option<Point>) -> Option<Variation> {
    let found = match (&entry.proved, &entry.estimate) {
        (Some(it), _) => Variation::proved(it.line.clone(), it.proof),
        (None, Some(it)) => {
            let mut found =
                Variation::estimated(it.line.clone(), 2.0 * it.win_rate - 1.0, Source::Mcts);
            found.draw_rate = it.draw_rate;
            found
        }
        (None, None) => return None,
    };
    Some(before.into_iter().fold(found, Variation::preceded_by)).filter(|it| !it.line.is_empty())
}

pub fn stored_game(store: &Store, number: u32) -> Result<Record> {
    let text = store.read(|backend| backend.game(number))?;
    read_own(text.with_context(|| format!("the store has no game {number}"))?.as_bytes())
}

/// `record` turned so that it goes through `key` as that is given, and open there.
pub fn game_at(record: &Record, key: &Key) -> Study {
    let mut study = Study::new(record);
    let stones = |id: &usize| study.position_at(*id).ok().and_then(|it| Key::of(it.board()));
    let mut nodes = study.main_line().into_iter();
    if let Some((id, symmetry)) = nodes.find_map(|id| Some((id, stones(&id)?.symmetry_to(key)?))) {
        study.transform(symmetry);
        study.go(id).ok();
    }
    study
}
