//! The engine.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;
use std::time::Duration;

use mizi::{Action, Limits, OptionError, Options, Query, StopSignal};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict};

use crate::game::Game;
use crate::record::Recorded;
use crate::results::{self, Object};
use crate::running::{GLANCE, Length};
use crate::values::{Moves, invalid, record_error};

const USUAL_SECONDS: f64 = 1.0;

/// A player and an analyst. It keeps its tree from one search to the next.
#[pyclass(module = "mizi", frozen)]
pub struct Engine {
    engine: Box<Mutex<mizi::Engine>>,
    /// Of the latest search.
    stop: Mutex<StopSignal>,
}

fn limits(time: Option<f64>, nodes: Option<u64>) -> PyResult<Limits> {
    let limits = nodes.into_iter().fold(Limits::default(), Limits::nodes);
    match time.or(nodes.is_none().then_some(USUAL_SECONDS)) {
        None | Some(f64::INFINITY) => Ok(limits),
        Some(seconds) => Ok(limits.turn_time(
            Duration::try_from_secs_f64(seconds)
                .map_err(|_| invalid("time is a number of seconds from 0"))?,
        )),
    }
}

fn query(game: &mizi::Game, only: Option<Moves>, exclude: &Moves) -> PyResult<Query> {
    let position = game.position();
    let query = Query::default().exclude(exclude.points(position.size())?);
    let Some(only) = only.map(|it| it.points(position.size())).transpose()? else {
        return Ok(query);
    };
    let legal = position.legal_moves();
    match only.iter().find(|point| !legal.contains(point)) {
        Some(point) => Err(invalid(format!("{point} is not a legal move"))),
        None => Ok(query.only(only)),
    }
}

/// A copy, so that another thread may go on with the game.
fn unfinished(game: &Bound<'_, Game>) -> PyResult<mizi::Game> {
    let game = *game.try_borrow()?.0.clone();
    game.ending().map_or(Ok(game), |(_, words)| Err(invalid(format!("the game is over. {words}"))))
}

impl Engine {
    /// Waits for any other thread's search.
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, mizi::Engine>> {
        loop {
            match self.engine.try_lock() {
                Ok(engine) => return Ok(engine),
                Err(TryLockError::Poisoned(engine)) => return Ok(engine.into_inner()),
                Err(TryLockError::WouldBlock) => py.detach(|| thread::sleep(GLANCE / 10)),
            }
            py.check_signals()?;
        }
    }

    fn search<T: Send>(
        &self,
        py: Python<'_>,
        variant: mizi::Variant,
        length: Length,
        work: impl FnOnce(&mut mizi::Engine, &StopSignal) -> T + Send,
    ) -> PyResult<T> {
        let (engine, stop) = (&mut *self.lock(py)?, &StopSignal::default());
        *self.stop.lock().unwrap_or_else(PoisonError::into_inner) = stop.clone();
        engine.options_mut().set_opening(variant.opening);
        let found = py.detach(|| length.run(stop, || work(engine, stop)));
        found.inspect_err(|_| engine.clear())
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut chosen = Options::default();
        for (name, value) in options.into_iter().flatten() {
            let name: String = name.extract()?;
            let set = match (&*name, value.cast::<PyBytes>(), value.cast::<PyBool>()) {
                ("opening", ..) => {
                    return Err(PyTypeError::new_err("the opening rule is the game's"));
                }
                ("net", Ok(bytes), _) => chosen.load_net(bytes.as_bytes()),
                ("book", Ok(bytes), _) => chosen.load_book(bytes.as_bytes()),
                (_, _, Ok(switch)) => {
                    chosen.set(&name, if switch.is_true() { "on" } else { "off" })
                }
                _ => chosen.set(&name, &value.str()?.to_cow()?),
            };
            set.map_err(|error| match error {
                OptionError::Unknown(_) => PyTypeError::new_err(error.to_string()),
                error => invalid(error),
            })?;
        }
        Ok(Self { engine: Box::new(mizi::Engine::new(chosen).into()), stop: Mutex::default() })
    }

    /// The actions of the next turn, as `Game.play` takes them. After any opening, that is one move.
    #[pyo3(signature = (game, *, time = None, nodes = None))]
    fn play(
        &self,
        game: &Bound<'_, Game>,
        time: Option<f64>,
        nodes: Option<u64>,
    ) -> PyResult<Vec<String>> {
        let (py, game, limits) = (game.py(), unfinished(game)?, limits(time, nodes)?);
        let turn = self.search(py, game.variant(), Length::of(nodes), |engine, stop| {
            engine.decide(&game, &limits, stop, |_| {})
        })?;
        Ok(Action::words(turn.actions, game.position().side_to_move()))
    }

    /// The best `lines` moves, best first. Mirror images count once.
    #[pyo3(signature = (game, *, lines = 3, time = None, nodes = None, only = None, exclude = Moves::default()))]
    fn analyze<'py>(
        &self,
        game: &Bound<'py, Game>,
        lines: usize,
        time: Option<f64>,
        nodes: Option<u64>,
        only: Option<Moves>,
        exclude: Moves,
    ) -> Object<'py> {
        let (py, game, limits) = (game.py(), unfinished(game)?, limits(time, nodes)?);
        let query = query(&game, only, &exclude)?.lines(lines);
        let report = self.search(py, game.variant(), Length::of(nodes), |engine, stop| {
            engine.study(game.position(), &limits, &query, stop, |_| {})
        })?;
        results::analysis(py, &report.map_err(invalid)?)
    }

    /// A line that proves a win or a loss for the side to move, or `None` if that is still unknown.
    #[pyo3(signature = (game, *, time = None, nodes = None, fours = false, shortest = false))]
    fn solve<'py>(
        &self,
        game: &Bound<'py, Game>,
        time: Option<f64>,
        nodes: Option<u64>,
        fours: bool,
        shortest: bool,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (py, game, limits) = (game.py(), unfinished(game)?, limits(time, nodes)?);
        let query = if fours { Query::default().by_fours() } else { Query::default() };
        let query = if shortest { query.shortest() } else { query };
        let proved = self.search(py, game.variant(), Length::of(nodes), |engine, stop| {
            engine.prove(game.position(), &limits, &query, stop)
        })?;
        proved.map_err(invalid)?.map(|it| results::line(py, &(&it).into())).transpose()
    }

    /// Judges each move from number `start` on, or each after any imposed opening. The limits are for one move.
    #[pyo3(signature = (game, *, start = None, time = None, nodes = None))]
    fn review<'py>(
        &self,
        py: Python<'py>,
        game: Recorded,
        start: Option<usize>,
        time: Option<f64>,
        nodes: Option<u64>,
    ) -> Object<'py> {
        let (record, limits) = (&game.0, limits(time, nodes)?);
        let review = self.search(py, record.variant(), Length::Long, |engine, stop| {
            engine.review(record, start, &limits, stop)
        })?;
        results::review(py, review.map_err(record_error)?)
    }

    /// The net's raw value and policy, with no search.
    fn opinion<'py>(&self, game: &Bound<'py, Game>) -> Object<'py> {
        let (py, game) = (game.py(), unfinished(game)?);
        let engine = &mut *self.lock(py)?;
        results::opinion(py, &py.detach(move || engine.opinion(game.position())).map_err(invalid)?)
    }

    /// Has another thread's search return now, with what it has.
    fn stop(&self) {
        self.stop.lock().unwrap_or_else(PoisonError::into_inner).stop();
    }

    /// Forgets every earlier search.
    fn clear(&self, py: Python<'_>) -> PyResult<()> {
        self.lock(py).map(|mut engine| engine.clear())
    }
}
