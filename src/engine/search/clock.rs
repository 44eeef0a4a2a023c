//! How much of the clock one move gets.

use std::time::Duration;

use super::{Limits, Settings};
use crate::game::{Board, Clock};

/// How far past its target a sharp or troubled move may run.
const MAX_STRETCH: u32 = 2;
/// Held back for each move that the game could still last, since even an instant reply takes time.
const RESERVE_PER_MOVE: Duration = Duration::from_millis(1);

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// What an ordinary position gets of the match's time. A limit on the turn may come first.
    pub target: Duration,
    /// When the search ends, whatever the position.
    pub deadline: Duration,
}

impl Allowance {
    /// `None` if no time limit applies.
    pub fn plan(limits: &Limits, board: &Board, settings: &Settings) -> Option<Self> {
        let overhead = Duration::from_millis(settings.move_overhead_ms);
        let by_turn = limits.turn_time.map(|turn| Self::for_turn(turn, overhead));
        let by_match =
            limits.clock.map(|clock| Self::for_match(clock, overhead, board, settings.moves_to_go));
        let mut plan = by_turn.into_iter().chain(by_match).reduce(|a, b| Self {
            target: a.target.min(b.target),
            deadline: a.deadline.min(b.deadline),
        })?;
        if !settings.clock_by_position {
            plan.deadline = plan.deadline.min(plan.target);
        }
        Some(plan)
    }

    /// The seconds for a position that deserves `stretch` times what an ordinary one gets.
    pub fn effort(self, stretch: f32) -> f32 {
        (self.target.as_secs_f32() * stretch).min(self.deadline.as_secs_f32())
    }

    /// What a turn leaves unused is lost, so even a quiet position aims at all of it.
    fn for_turn(turn: Duration, overhead: Duration) -> Self {
        let deadline = turn - overhead.min(turn / 3 * 2).max(turn / 50);
        Self { target: Duration::MAX, deadline }
    }

    /// `target = usable / moves_to_go + increment / 2`, and no move takes over half of what is usable.
    ///
    /// Most games are decided within a dozen searched moves a side, and a clear choice ends well
    /// short of its aim. So `moves_to_go` is small, which is part of a bundle worth 40 Elo.
    fn for_match(clock: Clock, overhead: Duration, board: &Board, moves_to_go: u32) -> Self {
        let moves_left = board.empty_points().len().div_ceil(2) as u32;
        let reserve = RESERVE_PER_MOVE.saturating_sub(clock.increment) * moves_left;
        let made = board.ply() as u32 / 2;
        let usable = clock.for_thought(made, moves_left).saturating_sub(overhead + reserve);
        // The lag may leave little, which has to last a game that goes on for as long again.
        let moves =
            if clock.lag.is_zero() { moves_to_go.min(moves_left + 1) } else { moves_to_go + made };
        let share = usable / moves;
        let target = share.saturating_add(clock.increment / 2).min(usable / 2);
        Self { target, deadline: target.saturating_mul(MAX_STRETCH).min(usable / 2) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Bitboard, Rule, Size};

    const MS: Duration = Duration::from_millis(1);

    fn settings() -> Settings {
        Settings {
            move_overhead_ms: 30,
            moves_to_go: 8,
            clock_by_position: true,
            ..Settings::default()
        }
    }

    fn deadline(limits: Limits) -> Duration {
        let board = Board::new(Rule::Freestyle, Size::default(), Bitboard::EMPTY);
        Allowance::plan(&limits, &board, &settings()).unwrap().deadline
    }

    #[test]
    fn the_tighter_limit_binds() {
        let both = |turn: u32, left: u32| {
            deadline(Limits::default().turn_time(MS * turn).match_time(MS * left, Duration::ZERO))
        };
        assert!(both(30_000, 500) < MS * 100);
        assert_eq!(both(1000, 2_147_483_647), MS * 970);
        assert_eq!(both(0, 10_000), Duration::ZERO);
        assert_eq!(both(1000, 0), Duration::ZERO);
    }

    #[test]
    fn a_quiet_position_saves_time_only_if_the_match_can_use_it() {
        let board = Board::new(Rule::Freestyle, Size::default(), Bitboard::EMPTY);
        let effort = |limits: Limits| {
            Allowance::plan(&limits, &board, &settings()).unwrap().effort(0.5).round()
        };
        let turn = Limits::default().turn_time(MS * 5000);
        let with_match = |left: u32| turn.clone().match_time(MS * left, Duration::ZERO);
        assert_eq!(
            [turn.clone(), with_match(120_000), with_match(32_000)].map(effort),
            [5.0, 5.0, 2.0]
        );
    }

    #[test]
    #[cfg(feature = "cli")]
    fn main_time_runs_into_overtime_which_renews_itself() {
        let overtime = Some(crate::game::Overtime { time: MS * 30_000, stones: 3 });
        let mut clock = Clock { overtime, ..Clock::new(MS * 60_000) };
        for (spent, share) in [(64, 13), (6, 20), (19, 10), (12, 9)] {
            clock.charge(MS * 1000 * spent);
            assert_eq!(
                Limits::default().on_clock(clock),
                Limits::default().turn_time(MS * 1000 * share)
            );
        }
    }

    #[test]
    fn a_clock_too_short_for_a_full_boards_lag_keeps_back_a_likely_games() {
        let mut board = Board::new(Rule::Freestyle, Size::default(), Bitboard::EMPTY);
        let mut clock = Clock { lag: MS * 5000, ..Clock::new(MS * 360_000) };
        for (ply, point) in Size::default().points().enumerate().take(90) {
            if ply % 2 == 0 {
                let spent = Allowance::for_match(clock, MS * 30, &board, 9).deadline;
                assert!(spent > if ply < 10 { MS * 5000 } else { MS * 50 }, "{ply}: {spent:?}");
                clock.charge(spent);
            }
            board.make(point);
            assert!(!clock.left.is_zero(), "{ply}");
        }
    }

    #[test]
    fn the_longest_limits_do_not_overflow() {
        let limits = Limits::default().turn_time(Duration::MAX);
        assert!(deadline(limits.match_time(Duration::MAX, Duration::MAX)) > MS * 1_000_000);
    }

    #[test]
    fn a_game_that_fills_the_board_at_every_deadline_keeps_time() {
        let size = Size::square(22).unwrap();
        let mut board = Board::new(Rule::Freestyle, size, Bitboard::EMPTY);
        let mut left = MS * 1000;
        for (ply, point) in size.points().enumerate() {
            if ply % 2 == 0 {
                let limits = Limits::default().match_time(left, Duration::ZERO);
                let spent = Allowance::plan(&limits, &board, &settings()).unwrap().deadline + MS;
                left = left.checked_sub(spent).expect("the flag fell");
            }
            board.make(point);
        }
        assert!(left >= MS * 25, "{left:?}");
    }
}
