//! The engine as a library: it plays both sides of a game of renju.

use std::time::Duration;

use mizi::{Engine, Limits, Position, Rule, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let opening = mizi::parse_moves("h8 h9 j10")?;
    let mut position = Position::from_moves(Rule::Renju, Size::square(15)?, &opening)?;
    let mut engine = Engine::default();
    let limits = Limits::default().turn_time(Duration::from_millis(100));
    while position.outcome().is_none() {
        let report = engine.search(&position, &limits)?;
        let (side, best) = (position.side_to_move(), report.best());
        println!("{side} plays {} and expects {:.0}%", best.best_move(), best.win_rate * 100.0);
        position.play(best.best_move())?;
    }
    position.outcome().inspect(|outcome| println!("{outcome}"));
    Ok(())
}
