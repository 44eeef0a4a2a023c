//! As much of each game as the page and the exports need.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::arena::Event;
use crate::arena::chatter::{self, without_folders};
use crate::arena::live::GameInProgress;
use crate::game::Position;
use crate::records::GameResult;
use crate::records::played::{Ending, Move, PlayedGame};

/// The page keeps the latest games, and the earliest games' messages, up to these limits.
pub const MAX_GAMES: usize = 20_000;
const MAX_MESSAGE_BYTES: usize = 2 << 20;

pub struct ResultRow {
    pub number: usize,
    pub seats: [usize; 2],
    /// The opening's index.
    pub opening: Option<usize>,
    pub result: GameResult,
    pub ending: Ending,
    pub moves: usize,
    pub is_repeat: bool,
    pub date: String,
}

#[derive(Default)]
pub struct Listing {
    pub results: Vec<ResultRow>,
    /// Each as the JSON of a `Game` of `report.js`.
    pub replays: VecDeque<String>,
    message_bytes: usize,
}

impl Listing {
    pub fn add(
        &mut self,
        game: &PlayedGame,
        event: &Event,
        opening: Option<usize>,
        is_repeat: bool,
    ) {
        let PlayedGame { number, seats, result, ending, .. } = *game;
        self.results.push(ResultRow {
            number,
            seats,
            opening,
            result,
            ending,
            moves: game.moves.len(),
            is_repeat,
            date: game.date.clone(),
        });
        self.message_bytes += game.moves.iter().map(|played| played.message.len()).sum::<usize>();

        let mut replay = replay(number, seats, game.opening, &game.moves, !self.lacks_messages());
        let points: Vec<_> = game.moves.iter().map(|played| played.at).collect();
        let end = Position::from_moves(event.rule.rule, event.size, &points);
        let five = end.map(|position| position.winning_line()).unwrap_or_default();
        let facts = [
            ("opening", json!(opening.map(|index| index + 1))),
            ("result", json!(["0-1", "½-½", "1-0"][game.half_points()[0]])),
            ("ending", json!(ending)),
            ("reason", json!(without_folders(&game.reason))),
            ("isForfeit", json!(ending.forfeit().is_some())),
            ("isRepeat", json!(is_repeat)),
            ("five", five.iter().map(ToString::to_string).collect()),
            ("log", game.last_lines.iter().map(|line| without_folders(line)).collect()),
        ];
        facts.into_iter().for_each(|(key, value)| replay[key] = value);
        if self.replays.len() == MAX_GAMES {
            self.replays.pop_front();
        }
        self.replays.push_back(replay.to_string());
    }

    pub fn lacks_messages(&self) -> bool {
        self.message_bytes > MAX_MESSAGE_BYTES
    }
}

pub fn live_replay(game: &GameInProgress) -> Value {
    replay(game.number, game.seats, game.opening, &game.moves, true)
}

fn replay(
    number: usize,
    seats: [usize; 2],
    given: usize,
    moves: &[Move],
    has_messages: bool,
) -> Value {
    let letters = moves.iter().flat_map(|played| [played.at.x(), played.at.y()]);
    let blacks_percent = |(ply, played): (usize, &Move)| {
        // Version 1 kept only the message.
        let rate = played.win_rate.or_else(|| chatter::win_rate(&played.message))?;
        Some((100.0 * if ply % 2 == 0 { rate } else { 1.0 - rate }).round() as u8)
    };
    let messages =
        moves.iter().filter(|_| has_messages).map(|played| without_folders(&played.message));
    json!({
        "number": number,
        "seats": seats,
        "given": given,
        "points": letters.map(|at| char::from(b'a' + at as u8)).collect::<String>(),
        "ms": moves.iter().map(|played| played.ms).collect::<Value>(),
        "rates": moves.iter().enumerate().map(blacks_percent).collect::<Value>(),
        "messages": messages.collect::<Value>(),
    })
}
