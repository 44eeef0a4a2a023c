//! The trials, each as one of the real managers would conduct it.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use self::Grade::{Forfeit, Warning};
use super::session::{Failure, Session, TOLERANCE, Terms, Trial, require};
use crate::arena::brain::start_line;
use crate::arena::chatter::is_about;
use crate::arena::host::GRACE;
use crate::engine::search::Limits;
use crate::engine::{Engine, Options};
use crate::game::{Color, Outcome, Point, Position, Rule, Size, parse_moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Pass,
    /// It breaks a rule, or troubles some manager, but costs no game at Gomocup.
    Warning,
    /// It loses a game under Gomocup's judge or in a Piskvork tournament.
    Forfeit,
}

type Conduct = fn(&mut Session<'_>) -> Trial;

/// Each with what its failure costs.
pub const ALL: [(&str, Grade, Conduct); 14] = [
    ("The judge's start, on an empty board", Forfeit, judges_start),
    ("Piskvork's start, with no stray line", Forfeit, piskvorks_start),
    ("An opening at the edge, as White", Forfeit, opening_at_the_edge),
    ("A game on a short match clock", Forfeit, short_match),
    ("A move with the clock nearly gone", Forfeit, clock_nearly_gone),
    ("The least memory that Gomocup gives", Forfeit, least_memory),
    ("A nearly full board", Forfeit, nearly_full_board),
    ("A lost position", Forfeit, lost_position),
    ("Renju's forbidden points", Forfeit, forbidden_points),
    ("Saved files within 20 MB", Forfeit, saved_files),
    ("No thinking on the opponent's time", Warning, no_pondering),
    ("ABOUT, which c-gomoku-cli waits for", Warning, about),
    ("A second game in one process", Warning, second_game),
    ("Leaving at END", Warning, leaves_at_end),
];

/// The turn of Gomocup's fastest league, which has to cover the brain's start-up too.
const FASTGAME_TURN: Duration = Duration::from_secs(5);
const MAX_SAVED_BYTES: u64 = 20 << 20;
const OPPONENT_NODES: u64 = 300;

fn position(session: &Session<'_>, moves: &[Point]) -> Trial<Position> {
    let position = Position::from_moves(session.league.rule, session.league.size, moves);
    position.map_err(|error| Failure(format!("the trial does not fit this board: {error}")))
}

fn position_after(session: &Session<'_>, moves: &str) -> Trial<Position> {
    position(session, &parse_moves(moves).expect("these are points"))
}

/// Waits for `OK`, so that a slow start is not held against the trial that follows.
fn start(session: &mut Session<'_>) -> Trial {
    session.send([start_line(session.league.size)]);
    session.expect_ok(FASTGAME_TURN + TOLERANCE)?;
    session.send_settings(if session.is_piskvork { 2 } else { 3 });
    Ok(())
}

/// Has the brain make up to `moves` moves against Mizi. The first request has the whole board.
fn play(session: &mut Session<'_>, mut game: Position, moves: usize) -> Trial {
    let mut opponent = Engine::new(Options::default().with_small_tables(OPPONENT_NODES));
    for turn in 0..moves {
        let sends_board = turn == 0 && !(session.is_piskvork && game.moves().len() < 2);
        session.ask(&mut game, sends_board)?;
        let Ok(answer) = opponent.search(&game, &Limits::default().nodes(OPPONENT_NODES)) else {
            break;
        };
        if game.play(answer.best_move()).is_err() || game.outcome().is_some() {
            break;
        }
    }
    Ok(())
}

/// The judge does not wait for `OK`, and suspends the brain until its first move.
fn judges_start(session: &mut Session<'_>) -> Trial {
    session.terms.turn = FASTGAME_TURN;
    session.process.set_suspended(true);
    session.send([start_line(session.league.size)]);
    session.send_settings(3);
    session.ask(&mut position(session, &[])?, true).map(drop)
}

fn piskvorks_start(session: &mut Session<'_>) -> Trial {
    session.is_piskvork = true;
    start(session)?;
    play(session, position(session, &[])?, 4)
}

fn opening_at_the_edge(session: &mut Session<'_>) -> Trial {
    start(session)?;
    let (right, top) = (session.league.size.width() - 1, session.league.size.height() - 1);
    let moves = [(0, 0), (right, top), (right, 1), (1, top), (right - 1, top - 1)];
    play(session, position(session, &moves.map(|(x, y)| Point::at(x, y)))?, 3)
}

fn short_match(session: &mut Session<'_>) -> Trial {
    session.terms = Terms { turn: FASTGAME_TURN, game: Duration::from_secs(3), ..session.terms };
    start(session)?;
    play(session, position_after(session, "c3 d4 e2 b5")?, 40)
}

fn clock_nearly_gone(session: &mut Session<'_>) -> Trial {
    session.terms.turn = Duration::from_secs(30);
    start(session)?;
    session.clock.left = Duration::from_millis(100);
    play(session, position_after(session, "c3 d4 e2")?, 2)
}

fn least_memory(session: &mut Session<'_>) -> Trial {
    session.terms = Terms { turn: Duration::from_secs(1), memory: 70 << 20, ..session.terms };
    start(session)?;
    play(session, position_after(session, "c3 d4 e2 b5")?, 3)
}

/// Stripes two stones wide, in which neither side has three in a row.
fn nearly_full_board(session: &mut Session<'_>) -> Trial {
    let size: Size = session.league.size;
    let [black, white] = [0, 1].map(|color| {
        size.points().filter(|at| (at.x() / 2 + at.y()) % 2 == color).collect::<Vec<_>>()
    });
    // The judge ends a game of renju 25 points short of a full board.
    let left = if session.league.rule == Rule::Renju { 28 } else { 4 };
    let pairs = black.iter().zip(&white).take(size.area().saturating_sub(left) / 2);
    let mut game = position(session, &[])?;
    for point in pairs.flat_map(|(&black, &white)| [black, white]) {
        if game.is_forbidden(point) || game.play(point).is_err() {
            break;
        }
    }
    start(session)?;
    play(session, game, 2)
}

/// Some brains find no move worth making, and make none.
fn lost_position(session: &mut Session<'_>) -> Trial {
    start(session)?;
    play(session, position_after(session, "a1 b3 e1 c3 a5 d3 e5 e3")?, 1)
}

/// Black's most tempting point, h8, makes two threes.
fn forbidden_points(session: &mut Session<'_>) -> Trial {
    let Ok(mut game) = position_after(session, "f8 a1 g8 a3 h6 k1 h7 k3") else { return Ok(()) };
    if session.league.rule != Rule::Renju {
        return Ok(());
    }
    start(session)?;
    let point = session.ask(&mut game, true)?;
    require(game.outcome() != Some(Outcome::Foul), || {
        format!("it played {},{}, which is forbidden to {}", point.x(), point.y(), Color::Black)
    })
}

/// All the trials before this one have shared the folder.
fn saved_files(session: &mut Session<'_>) -> Trial {
    let bytes = session.launcher.folder.as_deref().map_or(0, bytes_in);
    require(bytes <= MAX_SAVED_BYTES, || format!("it has saved {} MB in its folder", bytes >> 20))
}

fn bytes_in(folder: &Path) -> u64 {
    let size = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => bytes_in(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    folder.read_dir().into_iter().flatten().flatten().map(size).sum()
}

fn no_pondering(session: &mut Session<'_>) -> Trial {
    const WATCHED: Duration = Duration::from_millis(600);
    start(session)?;
    session.ask(&mut position_after(session, "c3 d4 e2")?, true)?;
    session.process.set_suspended(false);
    let before = session.process.cpu_time();
    std::thread::sleep(WATCHED);
    let used = session.process.cpu_time().saturating_sub(before);
    require(used < WATCHED / 3, || {
        format!(
            "it worked for {} of the {} ms after its move",
            used.as_millis(),
            WATCHED.as_millis()
        )
    })
}

fn about(session: &mut Session<'_>) -> Trial {
    session.send(["ABOUT"]);
    session.expect("answer with name=\"...\"", 3 * TOLERANCE, |line| is_about(line).then_some(()))
}

/// c-gomoku-cli sends `START` again. Piskvork sends `RESTART`, but can do without it.
fn second_game(session: &mut Session<'_>) -> Trial {
    for _ in 0..2 {
        session.process.set_suspended(false);
        start(session)?;
        play(session, position_after(session, "c3 d4 e2")?, 1)?;
    }
    Ok(())
}

fn leaves_at_end(session: &mut Session<'_>) -> Trial {
    start(session)?;
    play(session, position_after(session, "c3 d4 e2")?, 1)?;
    session.process.set_suspended(false);
    session.send(["END"]);
    require(session.process.exit_status(GRACE).is_some(), || {
        format!("it was still running {} ms after END, when the judge kills it", GRACE.as_millis())
    })
}
