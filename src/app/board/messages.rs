//! All that passes between the page and the engine. `pages/board/messages.d.ts` is generated from it.

use serde::{Deserialize, Serialize};

use crate::app::explorer::Explored;
use crate::app::message::{Message, say};
use crate::app::table::Level;
use crate::engine::Balance;
use crate::game::{Action, Color, Game, Point, Size, Variant};
use crate::records::findings::Line;
pub use crate::records::study::NodeId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Room {
    #[default]
    Play,
    Analyse,
    Operate,
    Puzzles,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
        flip: bool,
        encoding: Option<String>,
    },
    Paste {
        text: String,
    },
    /// Goes to another game of what was opened or pasted, from 1.
    Pick {
        game: usize,
    },
    /// Asks for the finished games and the earlier studies.
    List,
    /// Opens one of those.
    Recall {
        name: String,
        review: bool,
    },
    NewStudy {
        rule: Variant,
        size: Size,
    },
    /// Stops the warnings of files that were set aside.
    Dismiss,
    /// Asks for the room's game or study as SGF.
    Save,
    /// Copies the room's game to the study.
    Examine {
        review: bool,
    },
    /// Opens a game of the explorer, at the present position.
    StoredGame {
        number: u32,
    },
    /// Poses the marked moves of the study's line.
    Retry,
    #[serde(untagged)]
    Puzzle(PuzzleRequest),
    #[serde(untagged)]
    Game(GameRequest),
    #[serde(untagged)]
    Study(StudyRequest),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum GameRequest {
    NewGame(NewGame),
    /// A click on the board, which showed this many steps of the game.
    Stone {
        at: Point,
        steps: usize,
    },
    /// Anything that can be typed in the terminal.
    Command {
        text: String,
    },
    /// Each is a time as it is typed, or empty to leave that clock alone.
    Clocks {
        mizis: String,
        persons: String,
    },
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NewGame {
    pub rule: Variant,
    pub size: Size,
    /// The person's seat.
    pub color: Color,
    pub level: Level,
    pub swap2: bool,
    /// Each side's clock, or 0 for none.
    pub minutes: u16,
    pub event: String,
    pub opponent: String,
    /// Whether an event's game that is not over is given up for it.
    pub gives_up: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum StudyRequest {
    Rule {
        rule: Variant,
    },
    /// Plays moves or an opening's decisions as they are typed, and goes to the last, or with `stay` only adds them.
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
    Undo,
    Redo,
    Comment {
        /// As the view gave it.
        place: String,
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
        #[cfg_attr(test, ts(type = r#""one" | "two""#))]
        stones: Balance,
    },
    Review,
    /// Ends a search other than the analysis, or clears its result.
    Stop,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PuzzleRequest {
    /// Goes to another, or with 0 starts this one again.
    Puzzle {
        by: isize,
    },
    /// Poses the shipped puzzles or the person's own, of one grade or of all.
    Choose {
        is_own: bool,
        grade: Option<u8>,
    },
    /// A move as it is typed.
    Try {
        at: String,
    },
    Back,
    Hint,
    /// Has Mizi play the win, against any defence.
    Defend,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Turning {
    Rotate,
    Mirror,
    Flip,
}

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
