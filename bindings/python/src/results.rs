//! The engine's answers, as the data classes of `mizi/_results.py`.

use mizi::{Action, Line, Opinion, Report, Review, ReviewedMove, Ruling, Worth};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::record::Record;
use crate::values::{word, words};

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

fn make<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Object<'py> {
    py.import("mizi._results")?.getattr(class)?.call1(fields)
}

pub fn line<'py>(py: Python<'py>, line: &Line) -> Object<'py> {
    let (proof, draw_rate) = match line.worth {
        Worth::Proved(proof, by) => {
            let result = if proof.is_win() { "win" } else { "loss" };
            (Some(make(py, "Proof", (result, proof.plies(), by.map(word)))?), Some(0.0))
        }
        Worth::Searched { draw_rate, .. } => (None, Some(draw_rate)),
        Worth::Unsearched => (None, None),
    };
    make(
        py,
        "Line",
        (
            line.point().to_string(),
            words(&line.moves),
            line.win_rate(),
            draw_rate,
            line.visits,
            proof,
        ),
    )
}

pub fn analysis<'py>(py: Python<'py>, report: &Report) -> Object<'py> {
    let lines = report.variations.iter().map(|it| line(py, &it.into()));
    make(
        py,
        "Analysis",
        (lines.collect::<PyResult<Vec<_>>>()?, report.nodes, report.elapsed.as_secs_f64()),
    )
}

pub fn opinion<'py>(py: Python<'py>, opinion: &Opinion) -> Object<'py> {
    let policy = opinion.priors.iter().map(|(point, prior)| (point.to_string(), prior));
    make(py, "Opinion", (opinion.win_rate, opinion.draw_rate, policy.into_py_dict(py)?))
}

pub fn review(py: Python<'_>, review: Review) -> Object<'_> {
    let remark = |it: &ReviewedMove| {
        let (verdict, fault) = (it.verdict.as_ref(), it.verdict.as_ref().and_then(|it| it.fault));
        let [played, best] = [verdict.map(|it| &it.played), verdict.map(|it| &it.best)]
            .map(|it| it.map(|it| line(py, it)).transpose());
        let (mark, advice) = (
            fault.map(|it| it.mark().to_string()),
            verdict.map(|it| it.advice()).unwrap_or_default(),
        );
        make(
            py,
            "Remark",
            (
                it.number,
                word(it.color),
                it.point.to_string(),
                played?,
                best?,
                mark,
                fault.map(word),
                advice,
            ),
        )
    };
    let decision = |it: &Ruling| {
        let [made, best] = [&it.made, &it.best].map(|it: &Vec<Action>| words(it));
        make(
            py,
            "Decision",
            (it.after, word(it.holder), made, best, it.score, it.best_score, it.is_mistake()),
        )
    };
    let moves = review.moves.iter().map(remark).collect::<PyResult<Vec<_>>>()?;
    let decisions = review.rulings.iter().map(decision).collect::<PyResult<Vec<_>>>()?;
    make(py, "Review", (moves, decisions, review.ending, Record(review.annotated)))
}
