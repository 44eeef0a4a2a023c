//! One line of play with its facts: all that most formats hold, and all that a replay needs.

use anyhow::{Context, Result, bail, ensure};

use super::{GameResult, Step, WonBy, rule_name};
use crate::game::{
    Bitboard, Color, IllegalMove, OFFER_STONES, Phase, Point, Position, Rule, Setup, Size, Variant,
};

/// No five can be made with fewer stones.
const FEWEST_TO_WIN: usize = 5;
/// Renju's opening rules end with the fifth stone.
const RENJU_OPENING_STONES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// With the milliseconds that it took, or 0 if those are not known.
    Move(Color, Point, u64),
    Pass(Color),
    /// A stone that is set up rather than played, or with no colour one that is taken off.
    Setup(Option<Color>, Point),
    /// Who is to move after a setup.
    ToMove(Color),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameInfo {
    /// Black's, then White's.
    pub names: [String; 2],
    pub event: String,
    pub round: String,
    pub date: String,
    pub place: String,
    pub result: Option<GameResult>,
    pub won_by: WonBy,
    /// How the game ended, or any other remark on all of it.
    pub comment: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MainLine {
    pub size: Size,
    pub variant: Option<Variant>,
    /// What the record calls its rule, if it has a name of its own for it.
    pub rule_name: String,
    pub info: GameInfo,
    /// The moves that the record marks as given to the players.
    pub opening: usize,
    pub entries: Vec<Entry>,
}

impl Entry {
    /// The player of a move or a pass.
    pub fn mover(self) -> Option<Color> {
        match self {
            Self::Move(color, ..) | Self::Pass(color) => Some(color),
            Self::Setup(..) | Self::ToMove(_) => None,
        }
    }
}

impl MainLine {
    /// Moves in turn from Black's.
    pub fn of_moves(size: Size, moves: &[Point]) -> Self {
        let entry = |(ply, &point)| Entry::Move(Color::after(ply), point, 0);
        Self { size, entries: moves.iter().enumerate().map(entry).collect(), ..Self::default() }
    }

    /// The stones of `position` as a setup.
    pub fn of_position(position: &Position) -> Self {
        let stones = |color| {
            position
                .board()
                .stones(color)
                .iter()
                .map(|at| Entry::Setup(Some(color), at))
                .collect::<Vec<_>>()
        };
        let entries = Color::BOTH
            .into_iter()
            .flat_map(stones)
            .chain([Entry::ToMove(position.side_to_move())]);
        let variant = Some(position.rule().into());
        Self { size: position.size(), variant, entries: entries.collect(), ..Self::default() }
    }

    /// The line as steps at a table, which has no passes and no taking off of stones.
    pub fn steps(&self) -> Result<Vec<Step>> {
        let (mut steps, mut turn) = (Vec::new(), Color::Black);
        for &entry in &self.entries {
            match entry {
                Entry::Move(color, point, _) | Entry::Setup(Some(color), point) => {
                    steps.push(if color == turn {
                        Step::Stone(point)
                    } else {
                        Step::OutOfTurn(point)
                    });
                    turn = !color;
                }
                Entry::Setup(None, point) => {
                    bail!("the record takes the stone on {point} off again")
                }
                Entry::Pass(_) | Entry::ToMove(_) => {}
            }
        }
        Ok(steps)
    }

    /// Adds a move, or with no point a pass, by the side that did not move last.
    pub fn push(&mut self, point: Option<Point>, milliseconds: u64) {
        let color = self.next_mover();
        let entry = point.map_or(Entry::Pass(color), |at| Entry::Move(color, at, milliseconds));
        self.entries.push(entry);
    }

    /// Adds a step of a game whose names are so far by seat, and leaves them by colour.
    pub fn push_step(&mut self, step: Step) {
        match step {
            Step::Stone(point) => self.push(Some(point), 0),
            Step::OutOfTurn(point) => self.entries.push(Entry::Move(!self.next_mover(), point, 0)),
            Step::Take(color) => {
                if Phase::of_swap2(self.entries.len()).and_then(Phase::seat) == Some(!color) {
                    self.info.names.reverse();
                    self.info.result = self.info.result.map(GameResult::swapped);
                }
            }
            Step::AddTwo => {}
            Step::Resign(color) => self.forfeit(color, WonBy::Resignation),
        }
    }

    pub fn forfeit(&mut self, loser: Color, how: WonBy) {
        (self.info.result, self.info.won_by) = (Some(GameResult::won_by(!loser)), how);
    }

    /// The side that did not move last.
    pub fn next_mover(&self) -> Color {
        self.entries.iter().rev().find_map(|entry| entry.mover()).map_or(Color::Black, |last| !last)
    }

    /// The moves and passes.
    pub fn plies(&self) -> usize {
        self.entries.iter().filter_map(|entry| entry.mover()).count()
    }

    /// The first moves, which were not chosen for their strength: given to the players, or placed
    /// under an opening rule that lets the other side swap.
    pub fn imposed_moves(&self) -> usize {
        let has_no_time = |entry: &&Entry| matches!(entry, Entry::Move(.., 0));
        // Managers give such stones no time, and no program takes none over every move.
        let untimed = self.entries.iter().take_while(has_no_time).count();
        let is_timed = self.entries.iter().any(|entry| matches!(entry, Entry::Move(.., 1..)));
        match self.variant {
            _ if self.opening > 0 => self.opening,
            Some(variant) if variant.opening.has_swap2() => OFFER_STONES,
            _ if rule_name::has_renju_opening(&self.rule_name) => RENJU_OPENING_STONES,
            _ => {
                if is_timed {
                    untimed
                } else {
                    0
                }
            }
        }
    }

    /// The points that were played, by either colour.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Move(_, point, _) => Some(*point),
            _ => None,
        })
    }

    /// Refuses a stone that cannot be placed. Judges record the move that forfeits, so one such
    /// move may end a game that was forfeited, and is then taken off.
    pub(super) fn check(&mut self) -> Result<()> {
        let (mut taken, mut number) = (Bitboard::EMPTY, 0);
        for (index, &entry) in self.entries.iter().enumerate() {
            number += usize::from(entry.mover().is_some());
            match entry {
                Entry::Setup(color, point) => {
                    ensure!(self.size.contains(point), "a setup stone, {}", self.off_board(point));
                    if color.is_some() { taken.insert(point) } else { taken.remove(point) }
                }
                Entry::Move(color, point, _) => {
                    let fault = if !self.size.contains(point) {
                        self.off_board(point)
                    } else if taken.contains(point) {
                        IllegalMove::Occupied(point).to_string()
                    } else {
                        taken.insert(point);
                        continue;
                    };
                    let is_forfeited = matches!(self.info.won_by, WonBy::Forfeit | WonBy::Time);
                    let is_last = index + 1 == self.entries.len();
                    ensure!(is_last && is_forfeited, "move {number}: {fault}");
                    self.forfeit(color, self.info.won_by);
                    self.info.comment = format!("{color} forfeits: {fault}");
                    self.entries.pop();
                    break;
                }
                Entry::Pass(_) | Entry::ToMove(_) => {}
            }
        }
        Ok(())
    }

    fn off_board(&self, point: Point) -> String {
        format!("{point} is off the {} board", self.size)
    }

    /// The result that the stones themselves show. With no rule to go by, it takes the one whose
    /// fives win under every rule.
    pub(super) fn result_on_board(&self) -> Option<GameResult> {
        if self.entries.len() < FEWEST_TO_WIN {
            return None;
        }
        let rule = self.variant.map_or(Rule::CaroExact, |variant| variant.rule);
        Some(self.replay(rule, usize::MAX, |_, _, _| {}).ok()?.outcome()?.winner().into())
    }

    /// The position after `plies` moves and passes, under the line's rule.
    pub fn position(&self, plies: usize) -> Result<Position> {
        self.replay(self.variant.unwrap_or_default().rule, plies, |_, _, _| {})
    }

    /// Plays up to `plies` moves and passes, and shows `before_move` each move's number, position
    /// and point.
    /// A study may go on past a five, but the replay ends there.
    pub fn replay(
        &self,
        rule: Rule,
        plies: usize,
        mut before_move: impl FnMut(usize, &Position, Point),
    ) -> Result<Position> {
        let mut position = Position::new(rule, self.size);
        // Whatever is not a move in turn is gathered here, and starts a position of its own.
        let mut edits: Option<Edits> = None;
        let mut number = 0;
        for &entry in &self.entries {
            if position.outcome().is_some() {
                break;
            }
            if let Some(color) = entry.mover() {
                if color != position.side_to_move() || edits.is_some() {
                    edits.get_or_insert_with(|| Edits::of(&position)).side = Some(color);
                }
                if number == plies {
                    break;
                }
                number += 1;
            }
            if let Entry::Move(_, point, _) = entry {
                if let Some(edits) = edits.take() {
                    position = edits.position(rule, self.size)?;
                }
                before_move(number, &position, point);
                position.play(point).with_context(|| format!("move {number}"))?;
            } else {
                edits.get_or_insert_with(|| Edits::of(&position)).apply(entry);
            }
        }
        edits.map_or(Ok(position), |edits| edits.position(rule, self.size))
    }
}

struct Edits {
    stones: [Bitboard; 2],
    side: Option<Color>,
}

impl Edits {
    fn of(position: &Position) -> Self {
        Self { stones: Color::BOTH.map(|color| position.board().stones(color)), side: None }
    }

    fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Setup(color, point) => {
                self.stones.iter_mut().for_each(|stones| stones.remove(point));
                color.into_iter().for_each(|color| self.stones[color.index()].insert(point));
            }
            Entry::ToMove(color) => self.side = Some(color),
            Entry::Pass(color) => self.side = Some(!color),
            Entry::Move(..) => {}
        }
    }

    /// If nothing names the side to move, it is White when Black has more stones.
    fn position(self, rule: Rule, size: Size) -> Result<Position> {
        let [black, white] = self.stones.map(|stones| stones.iter().collect::<Vec<_>>());
        let side = self.side.unwrap_or(Color::after(usize::from(black.len() > white.len())));
        Ok(Position::from_setup(rule, size, &Setup { black, white, blocked: Vec::new(), side })?)
    }
}
