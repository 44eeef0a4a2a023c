//! Python's values as the library's, and the library's errors as Python's.

use std::fmt::Display;
use std::io;
use std::str::FromStr;

use mizi::{Point, RecordError, Size};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn record_error(error: RecordError) -> PyErr {
    match error {
        RecordError::Io(kind, text) => io::Error::new(kind, text).into(),
        error => invalid(in_keywords(&error.to_string())),
    }
}

/// The readers' advice names the command line's flags, for which Python has keywords.
pub fn in_keywords(advice: &str) -> String {
    let flags = [
        ("--to sgf", "the format sgf"),
        ("--lossy", "lossy=True"),
        ("--encoding", "encoding="),
        ("--rule", "rule="),
        ("--size", "size="),
    ];
    flags.iter().fold(advice.to_owned(), |text, (flag, keyword)| text.replace(flag, keyword))
}

pub fn parsed<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(invalid)
}

/// The word that the command line's JSON has for `value`.
pub fn word(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

pub fn words(values: impl IntoIterator<Item: Display>) -> Vec<String> {
    values.into_iter().map(|it| it.to_string()).collect()
}

/// A text, or any iterable of them.
#[derive(Default)]
pub struct Moves(pub String);

impl FromPyObject<'_, '_> for Moves {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let joined = || {
            let each = value.try_iter()?.map(|it| it?.extract::<String>());
            each.collect::<PyResult<Vec<_>>>().map(|words| words.join(" "))
        };
        value.extract().or_else(|_: PyErr| joined()).map(Self)
    }
}

impl Moves {
    pub fn points(&self, size: Size) -> PyResult<Vec<Point>> {
        let points = mizi::parse_moves(&self.0).map_err(invalid)?;
        match points.iter().find(|&&point| !size.contains(point)) {
            Some(&point) => Err(invalid(mizi::IllegalMove::OffBoard(point))),
            None => Ok(points),
        }
    }
}

/// A side, or a width and a height.
#[derive(Default)]
pub struct BoardSize(pub Size);

impl FromPyObject<'_, '_> for BoardSize {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let sides = value.extract::<i64>().map(|side| (side, side)).or_else(|_| value.extract());
        let (width, height) = sides
            .map_err(|_| PyTypeError::new_err("a size is a number, or a width and a height"))?;
        parsed(&format!("{width}x{height}")).map(Self)
    }
}
