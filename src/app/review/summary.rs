//! Each player's moves, summed up over many reviews.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Remark;
use crate::game::Color;
use crate::records::findings::{Mark, rounded};
use crate::records::{GameResult, MainLine};

#[derive(Default, Serialize)]
pub struct PlayerSummary {
    pub player: String,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// Those that were judged.
    pub moves: u32,
    pub mistakes: u32,
    pub blunders: u32,
    pub missed_wins: u32,
    /// The win rate that a move gives up against the best one, on average.
    pub mean_loss: f64,
    #[serde(skip)]
    total_loss: f32,
}

/// By name, in any letter case. A player with no name goes by the colour.
#[derive(Default)]
pub struct Summaries(BTreeMap<String, PlayerSummary>);

impl Summaries {
    pub fn add(&mut self, line: &MainLine, remarks: &[Remark]) {
        for color in Color::BOTH {
            let name = Some(line.info.names[color.index()].clone()).filter(|it| !it.is_empty());
            let player = name.unwrap_or(color.to_string());
            let sum = self
                .0
                .entry(player.to_lowercase())
                .or_insert(PlayerSummary { player, ..Default::default() });
            sum.games += 1;
            match line.info.result {
                Some(GameResult::Draw) => sum.draws += 1,
                Some(result) if result == GameResult::won_by(color) => sum.wins += 1,
                Some(_) => sum.losses += 1,
                None => {}
            }
            for verdict in
                remarks.iter().filter_map(|it| it.verdict.as_ref()).filter(|it| it.mover == color)
            {
                let rates = verdict.best.win_rate().zip(verdict.played.win_rate());
                sum.total_loss += rates.map_or(0.0, |(best, played)| (best - played).max(0.0));
                sum.moves += 1;
                sum.mean_loss = rounded(sum.total_loss / sum.moves as f32);
                match verdict.fault.map(|it| it.mark()) {
                    Some(Mark::Mistake) => sum.mistakes += 1,
                    Some(Mark::Blunder) => sum.blunders += 1,
                    Some(Mark::MissedWin) => sum.missed_wins += 1,
                    None => {}
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &PlayerSummary> {
        self.0.values()
    }
}
