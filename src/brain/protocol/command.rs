//! What a manager can say.

use std::time::Duration;

use super::{AtPosition, OnFile, Xy};
use crate::engine::Balance;
use crate::game::{Action, OpeningRule, Rule, Size};

/// Which kind of manager is speaking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Piskvork,
    /// Writes the row before the column, and means renju by rule 2.
    Yixin,
}

impl Dialect {
    /// Puts a column and a row in the order that they are written, or back again.
    pub fn order<T>(self, (first, second): (T, T)) -> (T, T) {
        match self {
            Self::Piskvork => (first, second),
            Self::Yixin => (second, first),
        }
    }
}

/// Whose a stone is. The protocol never says which colour that means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Own,
    Opponent,
    /// Part of a finished five in a continuous game.
    Neither,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Start(Size),
    Restart,
    Begin,
    Turn(Xy),
    Board(Vec<(Xy, Owner)>),
    /// `SWAP2BOARD`, with its stones in the order of play.
    Swap2(Vec<Xy>),
    Takeback(Xy),
    Play(Xy),
    Info(Info),
    About,
    End,
    /// `yxshowinfo`, by which Yixin-Board makes itself known.
    ShowInfo,
    /// `yxboard`: as `Board`, with no move asked for.
    SetBoard(Vec<(Xy, Owner)>),
    /// `yxswap2step1` to `3`, by the stones on the board: 0, 3 or 5.
    Swap2Step(usize),
    /// `yxsoosorvstep1` to `6`, with the number that was declared, and the stones and offers.
    SoosyrvStep {
        step: u8,
        count: u8,
        moves: Vec<Xy>,
    },
    /// `OPENING`, with all that has been done so far.
    Opening(OpeningRule, Vec<Action>),
    /// `OPENINGRULE`, which asks whether the brain knows one.
    OpeningRule(OpeningRule),
    /// `yxstop`, or `STOP`.
    Stop,
    /// `yxnbest`.
    BestMoves(usize),
    /// `yxsearchdefend`.
    SearchDefences,
    /// `yxbalanceone` or `yxbalancetwo`, with the evaluation to aim at.
    Balance(Balance, i32),
    /// `yxblock`: the search is not to play these.
    Block(Vec<Xy>),
    /// `yxblockundo`.
    Unblock(Vec<Xy>),
    /// `yxblockreset`.
    UnblockAll,
    /// `yxshowforbid`.
    ShowForbidden,
    /// `yxhashclear`.
    ClearHash,
    /// For the database, with the moves to a position, or with a file's name.
    AtPosition(AtPosition, Vec<Xy>),
    OnFile(OnFile, String),
    /// `yxsavedatabase`.
    SaveDatabase,
    /// A known command with a fault, and the reason.
    Invalid(String),
    Unknown(String),
}

impl Command {
    pub fn is_move_now(&self) -> bool {
        matches!(self, Self::Stop | Self::Info(Info::TurnTime(Duration::ZERO)))
    }
}

/// The content of an `INFO` line. `None` stands for no limit.
#[derive(Clone, Debug, PartialEq)]
pub enum Info {
    TurnTime(Duration),
    MatchTime(Option<Duration>),
    TimeLeft(Duration),
    Increment(Duration),
    MaxMemory(Option<u64>),
    MaxNodes(Option<u64>),
    MaxDepth(Option<u32>),
    Rule {
        rule: Rule,
        is_continuous: bool,
    },
    /// Yixin-Board's `hash_size`, in megabytes.
    HashSize(u64),
    /// Yixin-Board's `show_detail`.
    Detail(i64),
    /// Yixin-Board's `usedatabase` and `database_readonly`.
    UsesDatabase(bool),
    IsReadOnly(bool),
    /// Any other key, which may name an engine option.
    Option {
        key: String,
        value: String,
    },
    /// A key that managers send and Mizi has no use for.
    Ignored,
    /// A known key with a bad value, and the reason.
    Invalid(String),
}

/// Keys of the protocol and of Yixin-Board that change nothing here.
const IGNORED_KEYS: &[&str] = &[
    "folder",
    "game_type",
    "evaluate",
    "caution_factor",
    "thread_split_depth",
    "vcthread",
    "nbestsym",
];

impl Info {
    pub(super) fn parse(key: &str, value: &str, dialect: Dialect) -> Self {
        fn time(ms: i64) -> Duration {
            Duration::from_millis(ms.max(0).unsigned_abs())
        }
        fn limit<T: TryFrom<i64>>(number: i64) -> Option<T> {
            T::try_from(number).ok().filter(|_| number > 0)
        }
        let key = key.to_ascii_lowercase();
        let from_number: fn(i64) -> Self = match key.as_str() {
            "timeout_turn" => |ms| Self::TurnTime(time(ms)),
            "timeout_match" => |ms| Self::MatchTime((ms > 0).then(|| time(ms))),
            "time_left" => |ms| Self::TimeLeft(time(ms)),
            "time_increment" => |ms| Self::Increment(time(ms)),
            "max_memory" => |bytes| Self::MaxMemory(limit(bytes)),
            "max_node" => |nodes| Self::MaxNodes(limit(nodes)),
            "max_depth" => |plies| Self::MaxDepth(limit(plies)),
            "hash_size" => |kilobytes| Self::HashSize((kilobytes / 1024).max(1).unsigned_abs()),
            "show_detail" => Self::Detail,
            "usedatabase" => |on| Self::UsesDatabase(on != 0),
            "database_readonly" => |on| Self::IsReadOnly(on != 0),
            "rule" if dialect == Dialect::Yixin => {
                |code| Self::rule(if code == 2 { 4 } else { code })
            }
            "rule" => Self::rule,
            key if key.is_empty() || IGNORED_KEYS.contains(&key) => return Self::Ignored,
            _ => return Self::Option { key, value: value.to_owned() },
        };
        match value.parse::<i128>() {
            Ok(number) => from_number(number.clamp(i64::MIN.into(), i64::MAX.into()) as i64),
            Err(_) => Self::Invalid(format!("INFO {key} takes a whole number")),
        }
    }

    /// The code is a sum of flags: 1 exactly five, 2 continuous, 4 renju, 8 caro.
    fn rule(code: i64) -> Self {
        let rule = match code & !2 {
            0 => Rule::Freestyle,
            1 => Rule::Standard,
            4 | 5 | 12 | 13 => Rule::Renju,
            8 => Rule::Caro,
            9 => Rule::CaroExact,
            _ => return Self::Invalid("INFO rule takes a sum of 1, 2, 4 and 8".to_owned()),
        };
        Self::Rule { rule, is_continuous: code & 2 != 0 }
    }
}
