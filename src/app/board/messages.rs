//! All that passes between the page and the engine. `pages/board/messages.js` has the same types.

use serde::{Deserialize, Serialize};

use crate::app::table::Level;
use crate::engine::Balance;
use crate::game::{Color, Point, Size, Variant};
use crate::records::findings::Line;
pub use crate::records::study::NodeId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Room {
    #[default]
    Play,
    Analyse,
    Operate,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Request {
    /// With no room, the one that was used last.
    Enter {
        room: Option<Room>,
    },
    /// Reads a file into the study. `data` is in base64.
    Open {
        name: String,
        data: String,
        game: usize,
        flip: bool,
        encoding: Option<String>,
    },
    Paste {
        text: String,
    },
    /// Asks for the room's game or study as SGF.
    Save,
    /// Copies the room's game to the study.
    Examine {
        review: bool,
    },
    #[serde(untagged)]
    Game(GameRequest),
    #[serde(untagged)]
    Study(StudyRequest),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum GameRequest {
    NewGame {
        rule: Variant,
        size: Size,
        color: Color,
        level: Level,
        swap2: bool,
        /// Each side's clock, or 0 for none.
        minutes: u16,
    },
    /// A click on the board, which showed this many steps of the game.
    Stone {
        at: Point,
        steps: usize,
    },
    /// Anything that can be typed in the terminal.
    Command {
        text: String,
    },
    OpponentsClock {
        text: String,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum StudyRequest {
    NewStudy {
        rule: Variant,
        size: Size,
    },
    Rule {
        rule: Variant,
    },
    /// Plays moves as they are typed, and goes to the last, or with `stay` only adds them.
    Play {
        moves: String,
        stay: bool,
    },
    /// Adds a finding's line, and goes to its first move that is not the present one.
    Follow {
        from: NodeId,
        moves: Vec<Point>,
    },
    Go {
        node: NodeId,
    },
    Step {
        by: isize,
    },
    Variation {
        by: isize,
    },
    Mistake {
        by: isize,
    },
    Remove,
    Promote,
    Restore,
    Comment {
        node: NodeId,
        text: String,
    },
    /// Puts a stone on the board outside of play, or with no colour takes one off.
    Edit {
        at: Point,
        color: Option<Color>,
    },
    ToMove {
        color: Color,
    },
    Transform {
        how: Turning,
    },
    /// Keeps this many lines under analysis, where 0 is none.
    Analyse {
        lines: usize,
    },
    /// Rules a move out of the analysis of this position, or back in.
    Exclude {
        at: Point,
    },
    Solve {
        fours: bool,
        shortest: bool,
    },
    Defences,
    Balance {
        stones: Balance,
    },
    Review,
    /// Ends a search other than the analysis, or clears its result.
    Stop,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Turning {
    Rotate,
    Mirror,
    Flip,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Update {
    Room {
        room: Room,
    },
    Game(Box<GameView>),
    Study(Box<StudyView>),
    Search(SearchView),
    Notice {
        text: String,
        is_error: bool,
    },
    /// A file has been opened, which holds this many games.
    Opened {
        game: usize,
        games: usize,
    },
    File {
        name: String,
        text: String,
    },
}

#[derive(Serialize)]
pub struct Stone {
    pub at: Point,
    pub color: Color,
    /// A stone that was set up has none.
    pub number: Option<usize>,
}

#[derive(Serialize)]
pub struct Label {
    pub at: Point,
    pub text: String,
}

/// A position, with all that the rules say of it.
#[derive(Serialize)]
pub struct Scene {
    pub rule: String,
    /// The rule and size in words, if either is assumed.
    pub assumed: Option<String>,
    pub width: usize,
    pub height: usize,
    pub stones: Vec<Stone>,
    pub last: Option<Point>,
    pub five: Vec<Point>,
    /// Black's forbidden points, each with its kind.
    pub fouls: Vec<Label>,
    pub side: Color,
    pub ending: Option<String>,
    /// The position as text that `mizi solve` and the page take back.
    pub text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClockView {
    pub ms: u64,
    pub is_running: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameView {
    pub scene: Scene,
    pub person: Color,
    pub level: Level,
    pub swap2: bool,
    pub steps: Vec<String>,
    pub can_redo: bool,
    /// `person`, `thinking`, `waiting` for leave to think, or `over`.
    pub turn: &'static str,
    /// The choices of Swap2 that are open, as commands.
    pub choices: Vec<&'static str>,
    pub status: String,
    /// Mizi's latest turn, if nothing has come after it.
    pub answer: Option<String>,
    pub hint: Vec<Point>,
    pub mizis_clock: Option<ClockView>,
    pub persons_clock: Option<ClockView>,
}

#[derive(Serialize)]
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
pub struct Column {
    /// The line's own node, and some of its siblings in their order.
    pub nodes: Vec<NodeView>,
    /// Which of those is the line's.
    pub chosen: usize,
    pub siblings: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StudyView {
    pub scene: Scene,
    pub title: String,
    pub node: NodeId,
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
    pub can_restore: bool,
}

/// What Mizi has found at the present node, and a line that shows it.
#[derive(Serialize)]
pub struct FindingView {
    pub words: String,
    pub from: NodeId,
    pub moves: Vec<Point>,
}

#[derive(Serialize)]
pub struct BookView {
    pub at: Point,
    pub score: f64,
    pub visits: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchKind {
    #[default]
    None,
    Analysis,
    Solve,
    Defences,
    Balance,
    Review,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchView {
    pub kind: SearchKind,
    pub is_running: bool,
    pub summary: String,
    /// For the side to move.
    pub lines: Vec<Line>,
    /// The defences that are still open.
    pub open: Vec<Point>,
    /// From 0 to 1, for a review.
    pub progress: Option<f32>,
}
