//! What the page is told, and draws.

use serde::Serialize;

use super::requests::{Link, NewGame, Room};
use crate::app::explorer::Explored;
use crate::app::message::{Message, say};
use crate::app::table::Level;
use crate::game::{Action, Color, Game, Point};
use crate::records::findings::Line;
use crate::records::study::NodeId;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Update {
    Room {
        room: Room,
    },
    Game(Box<GameView>),
    Study(Box<StudyView>),
    Search(SearchView),
    Explorer(Explored),
    Puzzle(Box<PuzzleView>),
    Notice {
        message: Message,
        is_error: bool,
    },
    /// What is wrong with the files. They stay on the screen until the next of these.
    Troubles {
        troubles: Vec<Message>,
    },
    Lists {
        games: Vec<Listed>,
        studies: Vec<Listed>,
    },
    /// It comes every second, so a page can tell that the desk has stopped.
    Beat,
    Link(Link),
    File {
        name: String,
        text: String,
    },
}

impl Update {
    pub fn refusal(error: &anyhow::Error) -> Self {
        Self::Notice { message: error.into(), is_error: true }
    }
}

/// A finished game, or an earlier study.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listed {
    pub name: String,
    pub title: String,
    pub event: String,
    pub date: String,
    pub moves: usize,
    pub result: Option<Message>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stone {
    pub at: Point,
    pub color: Color,
    /// A stone that was set up has none.
    pub number: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Label {
    pub at: Point,
    pub text: String,
}

/// A position, with all that the rules say of it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    pub rule: String,
    /// Which of the rule and the size are only assumed, if either is.
    pub assumed: Option<Message>,
    pub width: usize,
    pub height: usize,
    pub stones: Vec<Stone>,
    pub last: Option<Point>,
    pub five: Vec<Point>,
    /// Black's forbidden points, each with its kind.
    pub fouls: Vec<Label>,
    /// The only points that the opening rule allows, where it limits them.
    pub allowed: Vec<Point>,
    /// The fifth moves that are on offer.
    pub offers: Vec<Point>,
    /// Such as `D4 Kagetsu`.
    pub opening: Option<String>,
    pub side: Color,
    pub ending: Option<Message>,
    /// The position as text that `mizi solve` and the page take back.
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ClockView {
    pub ms: u64,
    pub is_running: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Whose {
    Person,
    Thinking,
    /// For leave to think.
    Waiting,
    Over,
}

/// A button for a decision of the opening.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    pub label: Message,
    pub command: String,
}

impl Choice {
    pub fn of(action: Action, game: &Game) -> Option<Self> {
        let (label, command) = match action {
            Action::Take(color) => (say!("take", color = color), color.to_string()),
            Action::Decline => (say!("add-two"), "add".to_owned()),
            Action::Propose => {
                (say!("offer-moves", count = game.likely_offers()), "offer".to_owned())
            }
            Action::Declare(count) => {
                (say!("number", count = usize::from(count)), format!("declare {count}"))
            }
            _ => return None,
        };
        Some(Self { label, command })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GameView {
    pub scene: Scene,
    /// It differs from game to game.
    pub round: u64,
    pub terms: NewGame,
    /// Whether it is an event's game, under way.
    pub is_live: bool,
    pub person: Color,
    pub steps: Vec<String>,
    pub can_redo: bool,
    pub turn: Whose,
    pub choices: Vec<Choice>,
    /// Whether the rule allows a pass, and whether one can be made now.
    pub has_passes: bool,
    pub can_pass: bool,
    pub status: Vec<Message>,
    /// Mizi's latest turn, if nothing has come after it.
    pub answer: Option<Message>,
    pub hint: Vec<Point>,
    /// The level to try, after a win.
    pub next_level: Option<Level>,
    pub mizis_clock: Option<ClockView>,
    pub persons_clock: Option<ClockView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NodeView {
    pub id: NodeId,
    pub at: Option<Point>,
    pub color: Option<Color>,
    /// Black's win rate, once it has been analysed.
    pub rate: Option<f32>,
    pub is_mistake: bool,
    pub has_comment: bool,
}

/// One ply of the line that is being looked at.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Column {
    /// The line's own node, and some of its siblings in their order.
    pub nodes: Vec<NodeView>,
    /// Which of those is the line's.
    pub chosen: usize,
    pub siblings: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StudyView {
    pub scene: Scene,
    pub title: String,
    pub collection: Option<Collection>,
    pub node: NodeId,
    /// The same node, in a form that outlasts a restart.
    pub place: String,
    /// From the root to the end of the line.
    pub line: Vec<Column>,
    pub depth: usize,
    pub comment: String,
    pub findings: Vec<FindingView>,
    /// The next moves that the tree has, and the record's own labels.
    pub next: Vec<Point>,
    pub labels: Vec<Label>,
    pub excluded: Vec<Point>,
    pub book: Vec<BookView>,
    pub lines: usize,
    /// Whether a review has marked any move of the line.
    pub can_retry: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

/// Which game of how many.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Collection {
    pub game: usize,
    pub games: usize,
}

/// What Mizi has found at the present node, and a line that shows it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FindingView {
    pub words: Message,
    pub from: NodeId,
    pub moves: Vec<Point>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookView {
    pub at: Point,
    pub score: f64,
    pub visits: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum SearchKind {
    #[default]
    None,
    Analysis,
    Solve,
    Defences,
    Balance,
    Review,
    /// An analysis of the opening rule's present step.
    Opening,
}

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SearchView {
    pub kind: SearchKind,
    pub is_running: bool,
    pub summary: Option<Message>,
    /// For the side to move.
    pub lines: Vec<Line>,
    /// The answers to the opening's questions that the lines do not show.
    pub advice: Vec<Message>,
    /// The defences that are still open.
    pub open: Vec<Point>,
    /// From 0 to 1, for a review.
    pub progress: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum PuzzleStage {
    Trying,
    Thinking,
    /// The answer to a wrong try is on the board.
    Wrong,
    Solved,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PuzzleView {
    pub scene: Scene,
    pub title: Message,
    pub progress: Option<Message>,
    pub grade: Option<u8>,
    /// Whether it has ever been won with no help.
    pub is_solved: bool,
    pub stage: PuzzleStage,
    pub status: Message,
    pub hint: Option<Point>,
    pub can_go_back: bool,
    /// Whether it is a marked move of a game, and no puzzle.
    pub is_mistake: bool,
    pub has_own: bool,
    pub is_own: bool,
    pub chosen_grade: Option<u8>,
}
