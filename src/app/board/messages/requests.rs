//! What the page asks for.

use serde::{Deserialize, Serialize};

use crate::app::table::Level;
use crate::engine::Balance;
use crate::game::{Color, Point, Size, Variant};
use crate::records::study::NodeId;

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
    /// Opens the game of a link.
    Visit(Link),
    /// Asks for a link to the room's game, or to the study's present line.
    Share,
    /// Asks for all the finished games and the studies, as one SGF.
    Export,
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

/// The fields of a link, each as it is typed.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Link {
    /// Any text that can be pasted.
    pub game: String,
    pub rule: Option<String>,
    pub size: Option<String>,
    /// The moves after which the game is shown, if not all.
    pub at: Option<String>,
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
