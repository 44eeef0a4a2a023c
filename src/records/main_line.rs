//! One line of play with its facts: all that most formats hold, and all that a replay needs.

use anyhow::{Context, Result, ensure};

use super::decisions::{self, Decision};
use super::{Basis, GameResult, Terms, WonBy, rule_name};
use crate::game::{
    Action, Bitboard, Color, Game, IllegalMove, OFFER_STONES, OpeningRule, Point, Position, Rule,
    Setup, Size, Variant,
};

/// No five can be made with fewer stones.
const FEWEST_TO_WIN: usize = 5;
/// Renju's opening rules end with the fifth stone.
const RENJU_OPENING_STONES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// A stone or a pass, with the milliseconds that it took, or 0 if those are not known.
    Act(Action, u64),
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
    pub terms: Terms,
    /// What the record calls its rule, if it has a name of its own for it.
    pub rule_name: String,
    pub info: GameInfo,
    /// The moves that the record marks as given to the players.
    pub opening: usize,
    pub entries: Vec<Entry>,
    pub decisions: Vec<Decision>,
}

impl Entry {
    pub fn action(self) -> Option<Action> {
        if let Self::Act(action, _) = self { Some(action) } else { None }
    }

    /// The player of a move or a pass.
    pub fn mover(self) -> Option<Color> {
        match self {
            Self::Act(Action::Stone(color, _) | Action::Pass(color), _) => Some(color),
            _ => None,
        }
    }
}

impl MainLine {
    pub fn new(terms: Terms) -> Self {
        Self { terms, ..Self::default() }
    }

    /// Moves in turn from Black's.
    pub fn of_moves(terms: Terms, moves: &[Point]) -> Self {
        let entry = |(ply, &point)| Entry::Act(Action::Stone(Color::after(ply), point), 0);
        Self { terms, entries: moves.iter().enumerate().map(entry).collect(), ..Self::default() }
    }

    /// The stones of `position` as a setup.
    pub fn of_position(terms: Terms, position: &Position) -> Self {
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
        Self { terms, entries: entries.collect(), ..Self::default() }
    }

    /// A game between Mizi and the person who has the seat `person`.
    pub fn against_mizi(game: &Game, person: Color) -> Self {
        let mut line = Self::of_game(game);
        line.info.names[game.seat_of(!person).index()] = "Mizi".to_owned();
        line
    }

    pub fn of_game(game: &Game) -> Self {
        let terms = Terms::stated(game.variant(), game.position().size());
        let mut line = Self::of_position(terms, &game.start());
        if line.entries == [Entry::ToMove(Color::Black)] {
            line.entries.clear();
        }
        line.info.result = game.ending().map(|(winner, _)| winner.into());
        line.decisions = decisions::of(game.actions());
        for action in game.actions() {
            match action {
                Action::Stone(..) | Action::Pass(_) => line.entries.push(Entry::Act(action, 0)),
                Action::Pick(point) => line.push(Some(point), 0),
                Action::Resign(_) => line.info.won_by = WonBy::Resignation,
                Action::Timeout(_) => line.info.won_by = WonBy::Time,
                _ => {}
            }
        }
        line
    }

    /// The line as a game's stones, which cannot be taken off again.
    pub fn stones(&self) -> Result<Vec<Action>> {
        let stone = |entry: &Entry| match *entry {
            Entry::Act(action, _) => action.point().map(|_| Ok(action)),
            Entry::Setup(color, point) => {
                let fault = || format!("the record takes the stone on {point} off again");
                Some(color.map(|color| Action::Stone(color, point)).with_context(fault))
            }
            Entry::ToMove(_) => None,
        };
        self.entries.iter().filter_map(stone).collect()
    }

    /// Adds a move, or with no point a pass, by the side that did not move last.
    pub fn push(&mut self, point: Option<Point>, milliseconds: u64) {
        let color = self.next_mover();
        let action = point.map_or(Action::Pass(color), |at| Action::Stone(color, at));
        self.entries.push(Entry::Act(action, milliseconds));
    }

    /// Takes in a choice of Swap2, in a game whose names and result are so far by seat.
    pub fn take(&mut self, color: Color) -> Result<()> {
        let moves: Vec<Point> = self.points().collect();
        let mut game =
            Game::after(Variant::default().with_swap2(true), self.terms.size, &moves).ok();
        let game = game.take_if(|game| game.apply(Action::Take(color)).is_ok());
        if game.context("a colour is named where no colour is chosen")?.seat_of(color) != color {
            self.info.names.reverse();
            self.info.result = self.info.result.map(GameResult::swapped);
        }
        self.decide(Action::Take(color));
        Ok(())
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
        let has_no_time = |entry: &&Entry| matches!(entry, Entry::Act(Action::Stone(..), 0));
        // Managers give such stones no time, and no program takes none over every move.
        let untimed = self.entries.iter().take_while(has_no_time).count();
        let is_timed =
            self.entries.iter().any(|entry| matches!(entry, Entry::Act(Action::Stone(..), 1..)));
        match self.terms.variant {
            _ if self.opening > 0 => self.opening,
            variant if variant.opening.has_swap2() => OFFER_STONES,
            Variant {
                opening: OpeningRule::Swap | OpeningRule::Pro | OpeningRule::LongPro,
                ..
            } => OFFER_STONES,
            variant if variant.opening.has_swaps() => RENJU_OPENING_STONES,
            _ if rule_name::has_renju_opening(&self.rule_name) => RENJU_OPENING_STONES,
            _ if is_timed => untimed,
            _ => 0,
        }
    }

    /// The points that were played, by either colour.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.entries.iter().filter_map(|entry| entry.action()?.point())
    }

    /// The same, if the line is nothing but moves that take turns from Black's.
    pub fn moves_in_turn(&self) -> Option<Vec<Point>> {
        Some(self.first_moves_in_turn()).filter(|moves| moves.len() == self.entries.len())
    }

    /// As many of them as come first.
    pub(super) fn first_moves_in_turn(&self) -> Vec<Point> {
        let in_turn = |(ply, entry): (usize, &Entry)| {
            entry.action()?.point().filter(|_| entry.mover() == Some(Color::after(ply)))
        };
        self.entries.iter().enumerate().map_while(in_turn).collect()
    }

    /// Refuses a stone that cannot be placed. Judges record the move that forfeits, so one such
    /// move may end a game that was forfeited, and is then taken off.
    pub(super) fn check(&mut self) -> Result<()> {
        let (mut taken, mut number) = (Bitboard::EMPTY, 0);
        for (index, &entry) in self.entries.iter().enumerate() {
            number += usize::from(entry.mover().is_some());
            match entry {
                Entry::Setup(color, point) => {
                    ensure!(
                        self.terms.size.contains(point),
                        "a setup stone, {}",
                        self.off_board(point)
                    );
                    if color.is_some() { taken.insert(point) } else { taken.remove(point) }
                }
                Entry::Act(Action::Stone(color, point), _) => {
                    let fault = if !self.terms.size.contains(point) {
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
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn off_board(&self, point: Point) -> String {
        let advice =
            if self.terms.size_basis.is_assumed() { ", which is assumed: give --size" } else { "" };
        format!("{point} is off the {} board{advice}", self.terms.size)
    }

    /// The result that the stones themselves show. With no rule to go by, it takes the one whose
    /// fives win under every rule.
    pub(super) fn result_on_board(&self) -> Option<GameResult> {
        if self.entries.len() < FEWEST_TO_WIN {
            return None;
        }
        let is_unknown = self.terms.rule_basis == Basis::Assumed;
        let rule = if is_unknown { Rule::CaroExact } else { self.terms.variant.rule };
        Some(self.replay(rule, usize::MAX, |_, _, _| {}).ok()?.outcome()?.winner().into())
    }

    /// The position after `plies` moves and passes, under the line's rule.
    pub fn position(&self, plies: usize) -> Result<Position> {
        self.replay(self.terms.variant.rule, plies, |_, _, _| {})
    }

    /// The number of the move that ends the game under `rule`, if stones are played after it.
    pub fn early_end(&self, rule: Rule) -> Option<usize> {
        if self.entries.len() <= FEWEST_TO_WIN {
            return None;
        }
        let (mut played, mut last) = (0, 0);
        self.replay(rule, usize::MAX, |number, _, _| (played, last) = (played + 1, number)).ok()?;
        (played < self.points().count()).then_some(last)
    }

    /// Words for a record that goes on after its game has ended.
    pub fn overrun(&self) -> Option<String> {
        let (end, rule) = (self.early_end(self.terms.variant.rule)?, self.terms.variant);
        Some(format!(
            "Under {rule} the game ends at move {end}, but the record goes on to move {}",
            self.plies()
        ))
    }

    /// A rule under which the game goes on to its last stone, if under freestyle it does not.
    pub(super) fn deduced_rule(&self) -> Option<Rule> {
        self.early_end(Rule::Freestyle)?;
        [Rule::Standard, Rule::Caro, Rule::CaroExact]
            .into_iter()
            .find(|&it| self.early_end(it).is_none())
    }

    /// Plays up to `plies` moves and passes, and shows `before_move` each move's number, position
    /// and point.
    /// A study may go on past a five, but the replay ends there.
    pub fn replay(
        &self,
        rule: Rule,
        plies: usize,
        before_move: impl FnMut(usize, &Position, Point),
    ) -> Result<Position> {
        self.play_out(rule, plies, before_move).map(Position::from)
    }

    /// The same, as a game with no opening rule.
    pub(super) fn play_out(
        &self,
        rule: Rule,
        plies: usize,
        mut before_move: impl FnMut(usize, &Position, Point),
    ) -> Result<Game> {
        let (mut game, mut number) = (Game::new(rule.into(), self.terms.size), 0);
        // Stones that are set up are gathered here, and start a game of their own.
        let mut edits: Option<Edits> = None;
        for &entry in &self.entries {
            if game.position().outcome().is_some() {
                break;
            }
            let (Entry::Act(action, _), Some(mover)) = (entry, entry.mover()) else {
                edits.get_or_insert_with(|| Edits::of(&game)).apply(entry);
                continue;
            };
            if let Some(edits) = edits.take() {
                game = Edits { side: Some(mover), ..edits }.position(rule, self.terms.size)?.into();
            } else if mover != game.position().side_to_move() {
                game = Position::from(game).into();
                game.apply(Action::Pass(!mover))?;
            }
            // A record may go on after two passes, as one of Go's programs would have it.
            if game.is_passed_out() {
                game = Position::from(game).into();
            }
            if number == plies {
                break;
            }
            number += 1;
            action
                .point()
                .into_iter()
                .for_each(|point| before_move(number, game.position(), point));
            game.apply(action).with_context(|| format!("move {number}"))?;
        }
        edits.map_or(Ok(game), |edits| edits.position(rule, self.terms.size).map(Game::from))
    }
}

struct Edits {
    stones: [Bitboard; 2],
    side: Option<Color>,
}

impl Edits {
    fn of(game: &Game) -> Self {
        let (board, has_passed) =
            (game.position().board(), matches!(game.actions().next_back(), Some(Action::Pass(_))));
        Self {
            stones: Color::BOTH.map(|color| board.stones(color)),
            side: has_passed.then_some(board.side()),
        }
    }

    fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Setup(color, point) => {
                self.stones.iter_mut().for_each(|stones| stones.remove(point));
                color.into_iter().for_each(|color| self.stones[color.index()].insert(point));
            }
            Entry::ToMove(color) => self.side = Some(color),
            Entry::Act(..) => {}
        }
    }

    fn position(self, rule: Rule, size: Size) -> Result<Position> {
        let [black, white] = self.stones.map(|stones| stones.iter().collect::<Vec<_>>());
        Ok(Position::from_setup(rule, size, &Setup::of(black, white, self.side))?)
    }
}
