//! Lines to commands. A command may span lines, so the parser keeps state.

use super::database::unquote;
use super::{AtPosition, Command, Dialect, Info, LineReader, OnFile, Owner, RawLine, Xy, actions};
use crate::engine::Balance;
use crate::game::{Color, Size, SizeError};

#[derive(Default)]
pub struct Parser {
    dialect: Dialect,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// Between `BOARD` and `DONE`. The first fault is kept for the end, so that it gets one reply.
    Board { stones: Result<Vec<(Xy, Owner)>, String>, kind: BoardKind },
    /// After a command that we do not support, whose data lines may follow.
    Skipping,
    /// Inside a person's comment, which may have any number of lines. It says whether any was cut.
    Quoted(String, bool),
    /// The next line is a file's name, for a command that we may not support.
    Path(Option<OnFile>),
}

/// The most that Yixin-Board sends of a comment. A quote that is never closed ends there.
const MAX_COMMENT_BYTES: usize = 1 << 16;
const TAKES_COMMENT: &str = "YXEDITTEXTDATABASE";
const MAX_MOVE_CHARS: usize = 12;
const OTHERS_TAKE_PATH: [&str; 4] = ["YXTXTTODB", "YXDBTOPOS", "YXHASHDUMP", "YXHASHLOAD"];

#[derive(Clone, PartialEq)]
enum BoardKind {
    Move,
    Silent,
    /// Its lines name no owner, and nor do those of the rest.
    Swap2,
    Soosyrv {
        step: u8,
        count: u8,
    },
    Block,
    Unblock,
    Database(AtPosition),
}

impl BoardKind {
    fn command(self, stones: Vec<(Xy, Owner)>) -> Command {
        let points = || stones.iter().map(|&(xy, _)| xy).collect();
        match self {
            Self::Move => Command::Board(stones),
            Self::Silent => Command::SetBoard(stones),
            Self::Swap2 => Command::Swap2(points()),
            Self::Soosyrv { step, count } => Command::SoosyrvStep { step, count, moves: points() },
            Self::Block => Command::Block(points()),
            Self::Unblock => Command::Unblock(points()),
            Self::Database(command) => Command::AtPosition(command, points()),
        }
    }
}

/// What a line is when read by itself.
enum Line {
    Whole(Command),
    Opens(State),
    Unsupported(String, State),
    Done,
    Other(String),
}

impl Parser {
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Reads one line, and passes on the commands that it completes.
    pub fn feed(&mut self, raw: &RawLine, emit: &mut dyn FnMut(Command)) {
        match std::mem::take(&mut self.state) {
            State::Quoted(text, is_cut) => {
                return self.quote(text, is_cut, raw, raw.has_odd_quotes, emit);
            }
            State::Path(command) => {
                return command
                    .into_iter()
                    .for_each(|it| emit(Command::OnFile(it, raw.text.clone())));
            }
            state if split_word(&raw.text).0.eq_ignore_ascii_case(TAKES_COMMENT) => {
                if let State::Board {
                    stones: Ok(stones),
                    kind: kind @ BoardKind::Database(AtPosition::SetComment(_)),
                } = state
                {
                    emit(kind.command(stones));
                }
                return self.quote(String::new(), false, raw, !raw.has_odd_quotes, emit);
            }
            state => self.state = state,
        }
        let line = self.classify(raw);
        match (std::mem::take(&mut self.state), &line) {
            (State::Board { stones, kind }, Line::Done) => {
                return emit(stones.map_or_else(Command::Invalid, |stones| kind.command(stones)));
            }
            (State::Board { stones, kind }, Line::Other(_)) => {
                let stones = stones.and_then(|stones| self.add_stone(stones, raw, &kind));
                self.state = State::Board { stones, kind };
                return;
            }
            // The GUI's console sends no DONE after a comment.
            (
                State::Board {
                    stones: Ok(stones),
                    kind: kind @ BoardKind::Database(AtPosition::SetComment(_)),
                },
                _,
            ) => {
                emit(kind.command(stones));
            }
            // "Move now" may cut in anywhere.
            (state @ State::Board { .. }, Line::Whole(Command::Info(_))) => self.state = state,
            (State::Board { .. }, Line::Whole(Command::End)) => {}
            (State::Board { .. }, _) => emit(Command::Invalid("BOARD has no DONE".to_owned())),
            (State::Skipping, Line::Done) => return,
            (State::Skipping, Line::Other(_)) => return self.state = State::Skipping,
            _ => {}
        }
        match line {
            Line::Whole(command) => {
                if command == Command::ShowInfo {
                    self.dialect = Dialect::Yixin;
                }
                emit(command);
            }
            Line::Opens(state) => self.state = state,
            Line::Unsupported(word, state) => {
                self.state = state;
                emit(Command::Unknown(word));
            }
            Line::Done => emit(Command::Invalid("DONE without BOARD".to_owned())),
            Line::Other(word) => emit(Command::Unknown(word)),
        }
    }

    /// Takes in a line of a comment. The first move may follow the closing quote with no line end.
    fn quote(
        &mut self,
        text: String,
        is_cut: bool,
        raw: &RawLine,
        is_last: bool,
        emit: &mut dyn FnMut(Command),
    ) {
        let (text, is_cut) = (text + &raw.verbatim, is_cut || raw.is_cut);
        let closed = unquote(&text).filter(|_| is_last && !is_cut);
        if let Some((comment, rest)) = closed {
            let kind = BoardKind::Database(AtPosition::SetComment(Some(comment)));
            self.state = State::Board { stones: Ok(Vec::new()), kind };
            // It is a move or DONE, and nothing that could start another comment.
            let rest = rest.trim().chars().take(MAX_MOVE_CHARS).collect::<String>();
            LineReader(rest.as_bytes()).for_each(|line| self.feed(&line, emit));
        } else if is_last || text.len() > MAX_COMMENT_BYTES + TAKES_COMMENT.len() {
            self.state = State::Skipping;
            emit(Command::AtPosition(AtPosition::SetComment(None), Vec::new()));
        } else {
            self.state = State::Quoted(text, is_cut);
        }
    }

    fn classify(&self, raw: &RawLine) -> Line {
        let (word, rest) = split_word(&raw.text);
        let keyword = word.to_ascii_uppercase();
        let invalid = |expected: &str| Command::Invalid(format!("{keyword} takes {expected}"));
        let at = |command: fn(Xy) -> Command| self.xy(rest).map_or_else(|| invalid("x,y"), command);
        let board = |kind| Line::Opens(State::Board { stones: Ok(Vec::new()), kind });
        let unsupported = |state| Line::Unsupported(excerpt(word), state);
        Line::Whole(match keyword.as_str() {
            "INFO" if raw.is_cut => Command::Info(Info::Invalid("INFO is too long".to_owned())),
            _ if raw.is_cut => return Line::Other(excerpt(word)),
            "START" | "RECTSTART" => {
                parse_size(rest).map_or_else(|e| Command::Invalid(e.to_string()), Command::Start)
            }
            "RESTART" => Command::Restart,
            "BEGIN" => Command::Begin,
            "TURN" => at(Command::Turn),
            "TAKEBACK" => at(Command::Takeback),
            "PLAY" => at(Command::Play),
            "BOARD" => return board(BoardKind::Move),
            "DONE" => return Line::Done,
            "INFO" => {
                let (key, value) = split_word(rest);
                Command::Info(Info::parse(key, value, self.dialect))
            }
            "ABOUT" => Command::About,
            "END" => Command::End,
            "YXSHOWINFO" => Command::ShowInfo,
            "YXBOARD" => return board(BoardKind::Silent),
            "STOP" | "YXSTOP" => Command::Stop,
            "YXSWAP2STEP1" => Command::Swap2Step(0),
            "YXSWAP2STEP2" => Command::Swap2Step(3),
            "YXSWAP2STEP3" => Command::Swap2Step(5),
            "YXSOOSORVSTEP1" => Command::SoosyrvStep { step: 1, count: 0, moves: Vec::new() },
            "YXSOOSORVSTEP2" | "YXSOOSORVSTEP3" | "YXSOOSORVSTEP4" | "YXSOOSORVSTEP5"
            | "YXSOOSORVSTEP6" => {
                let step = keyword.as_bytes()[keyword.len() - 1] - b'0';
                return board(BoardKind::Soosyrv { step, count: rest.parse().unwrap_or(0) });
            }
            "OPENINGRULE" => rest.parse().map_or_else(Command::Invalid, Command::OpeningRule),
            "OPENING" => {
                match (split_word(rest).0.parse(), actions::read(split_word(rest).1, Color::Black))
                {
                    (Ok(rule), Some(actions)) => Command::Opening(rule, actions),
                    (Err(reason), _) => Command::Invalid(reason),
                    _ => invalid(
                        "a rule, and then actions such as 7,7 takes-white declares-2 offers-6,8",
                    ),
                }
            }
            "YXNBEST" => match rest.parse() {
                Ok(lines @ 1..) => Command::BestMoves(lines),
                _ => invalid("a number of moves"),
            },
            "YXSEARCHDEFEND" => Command::SearchDefences,
            // The GUI waits for a move, so a bias that is missing or garbled is none.
            "YXBALANCEONE" => Command::Balance(Balance::One, rest.parse().unwrap_or(0)),
            "YXBALANCETWO" => Command::Balance(Balance::Two, rest.parse().unwrap_or(0)),
            "YXBLOCK" => return board(BoardKind::Block),
            "YXBLOCKUNDO" => return board(BoardKind::Unblock),
            "YXBLOCKRESET" => Command::UnblockAll,
            "YXSHOWFORBID" => Command::ShowForbidden,
            "YXHASHCLEAR" => Command::ClearHash,
            "YXSAVEDATABASE" => Command::SaveDatabase,
            "SWAP2BOARD" => return board(BoardKind::Swap2),
            other if let Some(command) = OnFile::parse(other) => match rest {
                "" => return Line::Opens(State::Path(Some(command))),
                name => Command::OnFile(command, name.to_owned()),
            },
            other if let Some(command) = AtPosition::parse(other, rest, |it| self.xy(it)) => {
                let stones = command
                    .as_ref()
                    .map(|_| Vec::new())
                    .ok_or(format!("{keyword} does not take {}", excerpt(rest)));
                let kind = BoardKind::Database(command.unwrap_or(AtPosition::Result));
                return Line::Opens(State::Board { stones, kind });
            }
            other if OTHERS_TAKE_PATH.contains(&other) && rest.is_empty() => {
                return unsupported(State::Path(None));
            }
            other if other.starts_with("YX") => return unsupported(State::Skipping),
            _ => return Line::Other(excerpt(word)),
        })
    }

    fn xy(&self, text: &str) -> Option<Xy> {
        let Xy(first, second) = Xy::parse(text)?;
        let (x, y) = self.dialect.order((first, second));
        Some(Xy(x, y))
    }

    fn add_stone(
        &self,
        mut stones: Vec<(Xy, Owner)>,
        raw: &RawLine,
        kind: &BoardKind,
    ) -> Result<Vec<(Xy, Owner)>, String> {
        if stones.len() == Size::MAX_AREA {
            return Err(format!("BOARD has more than {} stones", Size::MAX_AREA));
        }
        if !matches!(kind, BoardKind::Move | BoardKind::Silent) {
            let name = match kind {
                BoardKind::Swap2 => "SWAP2BOARD",
                BoardKind::Soosyrv { .. } => "YXSOOSORVSTEP",
                BoardKind::Database(_) => "the database",
                _ => "YXBLOCK",
            };
            let fault = || format!("{name} takes x,y, not {}", excerpt(&raw.text));
            stones.push((self.xy(&raw.text).ok_or_else(fault)?, Owner::Neither));
            return Ok(stones);
        }
        let stone = raw.text.rsplit_once(',').filter(|_| !raw.is_cut).and_then(|(xy, field)| {
            let owner = match field.trim() {
                "1" => Owner::Own,
                "2" => Owner::Opponent,
                "3" => Owner::Neither,
                _ => return None,
            };
            Some((self.xy(xy)?, owner))
        });
        let fault = || format!("BOARD takes x,y and then 1, 2 or 3, not {}", excerpt(&raw.text));
        stones.push(stone.ok_or_else(fault)?);
        Ok(stones)
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// `15`, `20,15` or, from Yixin-Board, `15 15`.
fn parse_size(text: &str) -> Result<Size, SizeError> {
    let sides = text.split([',', ' ', '\t']).filter(|side| !side.is_empty());
    sides.collect::<Vec<_>>().join("x").parse()
}

fn excerpt(text: &str) -> String {
    text.chars().take(24).collect()
}
