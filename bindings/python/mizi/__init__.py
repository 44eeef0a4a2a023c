"""Gomoku, Renju and Caro: games, records, and a strong engine."""

from ._mizi import Engine, Game, Record, __version__, parse, point, read, to_bytes, write, xy
from ._results import Analysis, Decision, Line, Opinion, Proof, Remark, Review

__all__ = [
    "Analysis",
    "Decision",
    "Engine",
    "Game",
    "Line",
    "Opinion",
    "Proof",
    "Record",
    "Remark",
    "Review",
    "__version__",
    "parse",
    "point",
    "read",
    "to_bytes",
    "write",
    "xy",
]


def _unpickle_record(sgf: bytes) -> Record:
    return parse(sgf)[0]
