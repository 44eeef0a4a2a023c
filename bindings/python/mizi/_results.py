"""What the engine answers. Every rate is from 0 to 1, and in a win rate a draw counts a half."""

from dataclasses import dataclass
from typing import Literal

from ._mizi import Record


@dataclass(frozen=True)
class Proof:
    """A result that holds against every legal move, within `plies` stones by both sides."""

    result: Literal["win", "loss"]
    plies: int
    by: Literal["fours", "threats"] | None


@dataclass(frozen=True)
class Line:
    """A move, the play that starts with it, and its worth to its player. An unsearched move has no rates."""

    move: str
    moves: list[str]
    win_rate: float | None
    draw_rate: float | None
    visits: int
    proof: Proof | None


@dataclass(frozen=True)
class Analysis:
    """The best lines, best first. There is at least one."""

    lines: list[Line]
    nodes: int
    seconds: float

    @property
    def best(self) -> Line:
        return self.lines[0]


@dataclass(frozen=True)
class Opinion:
    """The net's raw outputs for the side to move. The policy has each legal move's prior, the likeliest first."""

    win_rate: float
    draw_rate: float
    policy: dict[str, float]


@dataclass(frozen=True)
class Remark:
    """One move of a review. It has no lines if it was not judged, and no mark if it was sound."""

    number: int
    color: Literal["black", "white"]
    move: str
    played: Line | None
    best: Line | None
    mark: Literal["mistake", "blunder", "missed win"] | None
    reason: str | None
    advice: str


@dataclass(frozen=True)
class Decision:
    """A swap, a declaration, a set of offers or a pick, made after so many moves by the player who held `color`."""

    after: int
    color: Literal["black", "white"]
    made: list[str]
    best: list[str]
    score: float
    best_score: float
    is_mistake: bool


@dataclass(frozen=True)
class Review:
    """What Mizi makes of a game. `record` is the game with these findings as comments and variations."""

    moves: list[Remark]
    decisions: list[Decision]
    ending: str | None
    record: Record

    @property
    def mistakes(self) -> list[Remark]:
        """The moves that have any mark."""
        return [remark for remark in self.moves if remark.mark]
