//! Reading and writing records.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mizi::{Format, Reading, Records, Writing};
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::game::{Game, diagram};
use crate::values::{BoardSize, in_keywords, invalid, parsed, record_error, word};

const FACTS: [(&str, &str); 7] = [
    ("black", "PB"),
    ("white", "PW"),
    ("event", "EV"),
    ("round", "RO"),
    ("date", "DT"),
    ("place", "PC"),
    ("comment", "GC"),
];

/// One game or study as a file holds it, with all of its variations and comments.
#[pyclass(module = "mizi", eq, frozen)]
#[derive(Clone, PartialEq)]
pub struct Record(pub mizi::Record);

/// A record, or a game as its record.
pub struct Recorded(pub mizi::Record);

impl FromPyObject<'_, '_> for Recorded {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(record) = value.cast::<Record>() {
            return Ok(Self(record.get().0.clone()));
        }
        let game = value
            .cast::<Game>()
            .map_err(|_| PyTypeError::new_err("a Record or a Game is needed"))?;
        mizi::Record::of_game(&game.try_borrow()?.0).map(Self).map_err(record_error)
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game, **facts))]
    fn new(game: Recorded, facts: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut record = Self(game.0);
        for (name, value) in facts.into_iter().flatten() {
            let (name, value): (String, Option<String>) = (name.extract()?, value.extract()?);
            let found = FACTS.into_iter().find(|it| it.0 == name);
            let (_, property) = found
                .ok_or_else(|| PyTypeError::new_err(format!("a record has no fact {name:?}")))?;
            record.0.set_property(property, value.as_deref()).map_err(record_error)?;
        }
        Ok(record)
    }

    /// The game after `moves` moves of the main line, or after all of them.
    #[pyo3(signature = (moves = None))]
    fn game(&self, moves: Option<usize>) -> PyResult<Game> {
        self.0.game(moves.unwrap_or(usize::MAX)).map(Game::from).map_err(record_error)
    }

    #[getter]
    fn rule(&self) -> String {
        self.0.variant().to_string()
    }

    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.0.size().width(), self.0.size().height())
    }

    /// Whichever of `rule` and `size` the record does not give.
    #[getter]
    fn assumed(&self) -> Vec<&'static str> {
        self.0.assumed()
    }

    #[getter]
    fn result(&self) -> Option<String> {
        self.0.result().map(word)
    }

    /// Whichever it has of `black`, `white`, `event`, `round`, `date`, `place` and `comment`.
    #[getter]
    fn facts(&self) -> BTreeMap<&'static str, String> {
        FACTS
            .into_iter()
            .filter_map(|(name, property)| Some((name, self.0.property(property)?)))
            .collect()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let writing = Writing { is_lossy: true, ..Writing::default() };
        let bytes = mizi::Record::to_bytes(std::slice::from_ref(&self.0), &writing)
            .map_err(record_error)?;
        Ok((py.import("mizi")?.getattr("_unpickle_record")?, (bytes,)))
    }

    fn __repr__(&self) -> String {
        let [black, white] = ["PB", "PW"].map(|it| self.0.property(it).unwrap_or("?".into()));
        format!(
            "<Record {black:?} against {white:?}, {} on {}>",
            self.0.variant().title(),
            self.0.size()
        )
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        diagram(&self.0)
    }
}

fn reading(
    rule: Option<&str>,
    size: Option<BoardSize>,
    encoding: Option<String>,
    flip: bool,
    skips_bad: bool,
) -> PyResult<Reading> {
    let (variant, size) = (rule.map(parsed).transpose()?, size.map(|it| it.0));
    Ok(Reading { variant, size, encoding, flip, skips_bad })
}

fn games(py: Python<'_>, Records { games, notes, .. }: Records) -> PyResult<Vec<Record>> {
    for note in notes {
        py.import("warnings")?
            .call_method1("warn", (in_keywords(&note), py.get_type::<PyUserWarning>()))?;
    }
    Ok(games.into_iter().map(Record).collect())
}

/// Every game of a file, whose content tells its format.
#[pyfunction]
#[pyo3(signature = (path, *, rule = None, size = None, encoding = None, flip = false, skip_bad = false))]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    rule: Option<&str>,
    size: Option<BoardSize>,
    encoding: Option<String>,
    flip: bool,
    skip_bad: bool,
) -> PyResult<Vec<Record>> {
    let reading = reading(rule, size, encoding, flip, skip_bad)?;
    games(py, py.detach(|| mizi::Record::read(&path, &reading)).map_err(record_error)?)
}

#[derive(FromPyObject)]
pub enum Data {
    #[pyo3(annotation = "str")]
    Text(String),
    #[pyo3(annotation = "bytes")]
    Bytes(PyBackedBytes),
}

/// Every game in the bytes of a file, or in text, where a list of moves is one game.
#[pyfunction]
#[pyo3(signature = (data, *, rule = None, size = None, encoding = None, flip = false, skip_bad = false))]
pub fn parse(
    py: Python<'_>,
    data: Data,
    rule: Option<&str>,
    size: Option<BoardSize>,
    encoding: Option<String>,
    flip: bool,
    skip_bad: bool,
) -> PyResult<Vec<Record>> {
    let reading = reading(rule, size, encoding, flip, skip_bad)?;
    let parsed = py.detach(|| match &data {
        Data::Text(text) => mizi::Record::parse_text(text, &reading),
        Data::Bytes(bytes) => mizi::Record::parse(bytes, &reading),
    });
    games(py, parsed.map_err(record_error)?)
}

fn one_or_many(records: &Bound<'_, PyAny>) -> PyResult<Vec<mizi::Record>> {
    let one = |it: &Bound<'_, PyAny>| it.extract::<Recorded>().map(|it| it.0);
    records
        .try_iter()
        .map_or_else(|_| Ok(vec![one(records)?]), |each| each.map(|it| one(&it?)).collect())
}

/// The bytes of a file that holds `records`.
#[pyfunction]
#[pyo3(signature = (records, format = "sgf", *, lossy = false))]
pub fn to_bytes(
    py: Python<'_>,
    records: &Bound<'_, PyAny>,
    format: &str,
    lossy: bool,
) -> PyResult<Vec<u8>> {
    let (records, writing) = (
        one_or_many(records)?,
        Writing { format: parsed(format)?, is_lossy: lossy, ..Writing::default() },
    );
    py.detach(|| mizi::Record::to_bytes(&records, &writing)).map_err(record_error)
}

/// Writes `records` in `format`, or in the one that the file's extension names.
#[pyfunction]
#[pyo3(signature = (records, path, format = None, *, lossy = false, overwrite = false))]
pub fn write(
    py: Python<'_>,
    records: &Bound<'_, PyAny>,
    path: PathBuf,
    format: Option<&str>,
    lossy: bool,
    overwrite: bool,
) -> PyResult<()> {
    let named = format.or(path.extension().and_then(|it| it.to_str()));
    let format: Format =
        parsed(named.ok_or_else(|| invalid("the file has no extension: give a format"))?)?;
    let (records, writing) =
        (one_or_many(records)?, Writing { format, is_lossy: lossy, overwrites: overwrite });
    py.detach(|| mizi::Record::write(&records, &path, &writing)).map_err(record_error)
}
