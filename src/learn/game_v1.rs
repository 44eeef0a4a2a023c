//! A game as version 1 of the data set holds it.

use anyhow::Result;
use serde::Deserialize;

use super::game::{Choice, PackedPoint, Rate, SelfPlayGame, Turn};
use crate::records::GameResult;
use crate::sys::files::checksum;

#[derive(Deserialize)]
struct GameV1 {
    number: u64,
    milliseconds: u32,
    rule: u8,
    size: (u8, u8),
    result: GameResult,
    opening: Vec<PackedPoint>,
    turns: Vec<TurnV1>,
}

#[derive(Deserialize)]
struct TurnV1 {
    played: PackedPoint,
    win_rate: Rate,
    /// Each with its visits and its win rate.
    choices: Vec<(PackedPoint, u16, Rate)>,
}

pub fn decode(bytes: &[u8]) -> Result<SelfPlayGame> {
    let GameV1 { number, milliseconds, rule, size, result, opening, turns } =
        postcard::from_bytes(bytes)?;
    let turns = turns.into_iter().map(|turn| turn.upgrade(result)).collect();
    let mut game =
        SelfPlayGame { number, family: 0, milliseconds, rule, size, result, opening, turns };
    game.check()?;
    // Each game had an opening of its own. This keeps it on the side of the split that it was on.
    let moves: Vec<u8> =
        game.moves_before(game.turns.len()).map(|point| point.index() as u8).collect();
    game.family = (checksum(&moves) % SelfPlayGame::FAMILIES) as u32;
    Ok(game)
}

impl TurnV1 {
    fn upgrade(self, result: GameResult) -> Turn {
        let Self { played, win_rate, choices } = self;
        let choice = |(at, visits, win_rate)| Choice { at, visits, is_chosen: true, win_rate };
        let choices: Box<[Choice]> = choices.into_iter().map(choice).collect();
        // No draw rate was stored, so the result stands in, as far as the win rate has room for it.
        let room = 2.0 * win_rate.get().min(1.0 - win_rate.get());
        let draw_rate = Rate::new(if result == GameResult::Draw { room } else { 0.0 });
        let visits = match choices.len() {
            0 | 1 if room == 0.0 => Turn::PROVED,
            _ => Turn::count(choices.iter().map(|choice| u64::from(choice.visits)).sum()),
        };
        Turn { played, win_rate, draw_rate, visits, choices }
    }
}
