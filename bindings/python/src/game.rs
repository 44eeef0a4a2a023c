//! A game, with each action checked.

use std::collections::BTreeMap;

use mizi::{Action, Color, Format, GameResult, Point, Position, Setup, Step, Variant, Writing};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::values::{BoardSize, Moves, invalid, parsed, record_error, word, words};

/// A game from its first action to its last, under a rule and perhaps an opening rule.
#[pyclass(module = "mizi")]
#[derive(Clone)]
pub struct Game(pub Box<mizi::Game>);

impl<T: Into<mizi::Game>> From<T> for Game {
    fn from(game: T) -> Self {
        Self(Box::new(game.into()))
    }
}

/// The name of the point in column `x` and row `y`, both from 0 at a1.
#[pyfunction]
pub fn point(x: usize, y: usize) -> PyResult<String> {
    Point::new(x, y).map(|it| it.to_string()).ok_or_else(|| invalid("no board is that large"))
}

/// The column and the row of a point, both from 0 at a1.
#[pyfunction]
pub fn xy(point: &str) -> PyResult<(usize, usize)> {
    parsed::<Point>(point).map(|it| (it.x(), it.y()))
}

pub fn diagram(record: &mizi::Record) -> PyResult<String> {
    let writing = Writing { format: Format::Svg, is_lossy: true, ..Writing::default() };
    let bytes = mizi::Record::to_bytes(std::slice::from_ref(record), &writing);
    String::from_utf8(bytes.map_err(record_error)?).map_err(invalid)
}

impl Game {
    fn by_point<T>(&self, value: impl Fn(&Position, Point) -> Option<T>) -> BTreeMap<String, T> {
        let position = self.0.position();
        position
            .size()
            .points()
            .filter_map(|at| Some((at.to_string(), value(position, at)?)))
            .collect()
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (moves = Moves::default(), *, rule = "freestyle", size = BoardSize::default(), swap2 = false, black = Moves::default(), white = Moves::default(), side = None))]
    fn new(
        moves: Moves,
        rule: &str,
        size: BoardSize,
        swap2: bool,
        black: Moves,
        white: Moves,
        side: Option<&str>,
    ) -> PyResult<Self> {
        let (mut variant, BoardSize(size)): (Variant, _) = (parsed(rule)?, size);
        if swap2 {
            variant = variant.add_swap2().map_err(invalid)?;
        }
        let named = |name: &str| {
            serde_json::from_value(name.to_lowercase().into())
                .map_err(|_| invalid("a side is black or white"))
        };
        let setup =
            Setup::of(black.points(size)?, white.points(size)?, side.map(named).transpose()?);
        let mut game = Self::from(match setup == Setup::default() {
            true => mizi::Game::new(variant, size),
            false if variant != variant.rule.into() => {
                return Err(invalid("a game that is set up has no opening rule"));
            }
            false => Position::from_setup(variant.rule, size, &setup).map_err(invalid)?.into(),
        });
        game.play(moves, true).map(|()| game)
    }

    /// Makes one action or several, or else none. A foul is refused unless it is allowed, and then loses.
    #[pyo3(signature = (moves, *, allow_foul = false))]
    fn play(&mut self, moves: Moves, allow_foul: bool) -> PyResult<()> {
        let actions =
            Action::parse_all(&moves.0, self.0.position().side_to_move()).map_err(invalid)?;
        for (made, &action) in actions.iter().enumerate() {
            let is_asked_for = matches!(self.0.expected(), Some((_, Step::Offers(_) | Step::Pick)));
            let action = match action {
                Action::Stone(_, at) if is_asked_for => self.0.action_at(at),
                Action::Stone(_, at) if made > 0 && !moves.0.contains('+') => self.0.stone(at),
                action => action,
            };
            let outcome = if allow_foul { self.0.apply(action) } else { self.0.enter(action) };
            outcome.inspect_err(|_| (0..made).for_each(|_| _ = self.0.undo())).map_err(invalid)?;
        }
        Ok(())
    }

    /// Takes back the latest action, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        let action =
            self.0.undo().ok_or_else(|| PyIndexError::new_err("there is nothing to undo"))?;
        Ok(Action::words([action], self.0.position().side_to_move()).concat())
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    /// Every action that answers the present step, without a foul.
    fn legal_moves(&self) -> Vec<String> {
        words(self.0.legal_actions())
    }

    /// Black's forbidden points, each with its kind: `3-3`, `4-4` or `6+`.
    fn fouls(&self) -> BTreeMap<String, &'static str> {
        self.by_point(Position::foul_at)
    }

    /// The colour on each point that has a stone.
    fn stones(&self) -> BTreeMap<String, String> {
        self.by_point(|position, at| position.stone_at(at).map(word))
    }

    #[getter]
    fn rule(&self) -> String {
        self.0.variant().to_string()
    }

    #[getter]
    fn swap2(&self) -> bool {
        self.0.variant().opening.has_swap2()
    }

    /// The width and the height.
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.0.position().size().width(), self.0.position().size().height())
    }

    /// Every action so far, as `play` takes them.
    #[getter]
    fn moves(&self) -> Vec<String> {
        Action::words(self.0.actions(), self.0.start().side_to_move())
    }

    /// The colour of the next stone.
    #[getter]
    fn side(&self) -> String {
        word(self.0.position().side_to_move())
    }

    /// Who is to act, by the colour that they started with. It is `None` once the game is over.
    #[getter]
    fn mover(&self) -> Option<String> {
        self.0.mover().map(word)
    }

    /// What the game expects next. It is `None` once the game is over.
    #[getter]
    fn step(&self) -> Option<&'static str> {
        Some(match self.0.expected()?.1 {
            Step::Choice(_) => "choice",
            Step::Declaration(_) => "declaration",
            Step::Offers(_) => "offer",
            Step::Pick => "pick",
            _ => "stone",
        })
    }

    /// It is `None` while the game goes on.
    #[getter]
    fn result(&self) -> Option<String> {
        self.0.ending().map(|(winner, _)| word(GameResult::from(winner)))
    }

    /// How the game ended, in words.
    #[getter]
    fn ending(&self) -> Option<String> {
        self.0.ending().map(|(_, words)| words)
    }

    #[getter]
    fn winning_line(&self) -> Vec<String> {
        words(self.0.position().winning_line())
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((String,), Bound<'py, PyDict>)> {
        let (terms, start) = (PyDict::new(py), Self::from(self.0.start()));
        terms.set_item("rule", self.rule())?;
        terms.set_item("size", self.size())?;
        self.swap2().then(|| terms.set_item("swap2", true)).transpose()?;
        if !start.stones().is_empty() || start.0.position().side_to_move() == Color::White {
            for color in ["black", "white"] {
                let own = start.stones().into_iter().filter(|it| it.1 == color);
                terms.set_item(color, words(own.map(|it| it.0)).join(" "))?;
            }
            terms.set_item("side", start.side())?;
        }
        Ok(((self.moves().join(" "),), terms))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let ((moves,), terms) = self.__getnewargs_ex__(py)?;
        let terms = terms.iter().map(|(name, value)| Ok(format!(", {name}={}", value.repr()?)));
        Ok(format!("Game('{moves}'{})", terms.collect::<PyResult<String>>()?))
    }

    fn __eq__(&self, other: &Self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.__repr__(py)? == other.__repr__(py)?)
    }

    fn __str__(&self) -> String {
        self.0.position().to_string()
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        diagram(&mizi::Record::of_game(&self.0).map_err(record_error)?)
    }
}
