//! A game as a list of actions, each checked against the rules and the opening rule.

use super::step::{Step, Steps, Zone};
use super::{Action, Color, Point, Position, RefusedMove, Rule, Size, Symmetry, Variant};

/// More offers than this are seldom declared.
const USUAL_OFFERS: u8 = 12;

/// A game from its first action to its last: whose turn it is, and what they may do.
///
/// A player's *seat* is the colour that they started with, which a swap does not change.
#[derive(Clone, Debug)]
pub struct Game {
    variant: Variant,
    position: Position,
    state: State,
    /// Each action, with the state before it.
    history: Vec<(Action, State)>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    /// What is left of the opening rule.
    steps: Steps,
    side: Color,
    is_swapped: bool,
    declared: u8,
}

impl State {
    fn next(self) -> (Color, Step) {
        self.steps.first().copied().unwrap_or((self.side, Step::Stone(Zone::Anywhere)))
    }

    fn is_open(self) -> bool {
        self.steps
            .iter()
            .any(|(_, step)| !matches!(step, Step::Stone(Zone::Anywhere | Zone::Outer)))
    }

    fn seat_of(self, color: Color) -> Color {
        if self.is_swapped { !color } else { color }
    }
}

impl Game {
    /// A game on an empty board.
    pub fn new(variant: Variant, size: Size) -> Self {
        let empty = Position::new(variant.rule, size);
        Self { variant, ..Self::by_steps(empty, variant.opening.steps()) }
    }

    pub(crate) fn by_steps(position: Position, steps: Steps) -> Self {
        let state = State { steps, side: position.side_to_move(), is_swapped: false, declared: 0 };
        Self { variant: position.rule().into(), position, state, history: Vec::new() }
    }

    /// The game in which `moves` have been placed in turn, and nobody has yet taken a colour.
    pub fn after(variant: Variant, size: Size, moves: &[Point]) -> Result<Self, RefusedMove> {
        let mut game = Self::new(variant, size);
        for &point in moves {
            if game.state.next().1.other_way() == Some(Action::Decline) {
                game.apply(Action::Decline)?;
            }
            game.apply(game.stone(point))?;
        }
        Ok(game)
    }

    /// The rule and the opening rule.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The board as it stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Every action so far.
    pub fn actions(&self) -> impl DoubleEndedIterator<Item = Action> + ExactSizeIterator {
        self.history.iter().map(|&(action, _)| action)
    }

    /// For each action, the seat that made it.
    pub fn actors(&self) -> impl DoubleEndedIterator<Item = Color> + ExactSizeIterator {
        self.history.iter().map(|&(action, state)| {
            state.seat_of(match action {
                Action::Stone(color, _) if !state.is_open() => color,
                Action::Pass(color) | Action::Resign(color) | Action::Timeout(color) => color,
                _ => state.next().0,
            })
        })
    }

    /// The seat that holds `color`, and likewise the colour that the seat `color` holds.
    pub fn seat_of(&self, color: Color) -> Color {
        self.state.seat_of(color)
    }

    /// The colour whose holder is to act, and what they are to do. `None` once the game is over.
    pub fn expected(&self) -> Option<(Color, Step)> {
        self.ending().is_none().then(|| self.state.next())
    }

    /// The seat that is to act. `None` once the game is over.
    pub fn mover(&self) -> Option<Color> {
        self.expected().map(|(holder, _)| self.seat_of(holder))
    }

    pub(crate) fn steps(&self) -> Steps {
        self.state.steps
    }

    pub(crate) fn declared(&self) -> u8 {
        self.state.declared
    }

    /// How many more moves have to be offered, if that is the present step.
    pub fn offers_due(&self) -> usize {
        let (_, Step::Offers(count)) = self.state.next() else { return 0 };
        // A tiny board may not have that many distinct points.
        let (board, symmetries) = (self.position.board(), Symmetry::keeping(self.position.board()));
        let is_least = |&at: &Point| symmetries.iter().all(|it| it.apply(at, board.size()) >= at);
        let distinct = board.empty_points().iter().filter(is_least).count();
        distinct.min(count.unwrap_or(self.state.declared).into()) - self.offers().count()
    }

    /// How many offers the rest of the opening is likely to call for at most, and at least 1.
    pub(crate) fn likely_offers(&self) -> usize {
        let count = |&(_, step): &(Color, Step)| match step {
            Step::Declaration(most) => most.min(USUAL_OFFERS),
            Step::Offers(count) | Step::Choice(&[(_, Step::Offers(count)), ..]) => {
                count.unwrap_or(self.state.declared)
            }
            _ => 0,
        };
        self.state.steps.iter().map(count).fold(1, u8::max).into()
    }

    /// What a click on `point` means: an offer, a pick or a stone.
    pub fn action_at(&self, point: Point) -> Action {
        match self.state.next().1 {
            Step::Offers(_) => Action::Offer(point),
            Step::Pick => Action::Pick(point),
            _ => self.stone(point),
        }
    }

    /// Whether [`Game::enter`] would take `action`.
    pub fn allows(&self, action: Action) -> bool {
        self.clone().enter(action).is_ok()
    }

    /// Every action that answers the present step, without a foul.
    pub fn legal_actions(&self) -> Vec<Action> {
        let Some((_, step)) = self.expected() else { return Vec::new() };
        let tries: Vec<Action> = match step {
            Step::Choice(_) => {
                Color::BOTH.map(Action::Take).into_iter().chain(step.other_way()).collect()
            }
            Step::Declaration(most) => (1..=most).map(Action::Declare).collect(),
            _ => self.position.board().empty_points().iter().map(|at| self.action_at(at)).collect(),
        };
        let mut game = self.clone();
        tries.into_iter().filter(|&it| game.enter(it).is_ok() && game.undo().is_some()).collect()
    }

    /// Whether the opening rule is over, or asks for no more than a first stone near the edge.
    pub fn is_settled(&self) -> bool {
        !self.state.is_open()
    }

    /// The moves that are on offer.
    pub fn offers(&self) -> impl Iterator<Item = Point> {
        let offer = |action| if let Action::Offer(point) = action { Some(point) } else { None };
        self.actions().rev().map_while(offer)
    }

    /// The winner, if there is one, and the ending in words. `None` while the game goes on.
    pub fn ending(&self) -> Option<(Option<Color>, String)> {
        Some(match self.actions().next_back() {
            Some(Action::Resign(it)) => (Some(!it), format!("{} wins: {it} resigns", !it)),
            Some(Action::Timeout(loser)) => (Some(!loser), format!("{} wins on time", !loser)),
            Some(Action::Draw) => (None, "Draw by agreement".to_owned()),
            _ if self.is_passed_out() => (None, "Draw: both players pass".to_owned()),
            _ => self.position.outcome().map(|outcome| (outcome.winner(), outcome.to_string()))?,
        })
    }

    /// In renju, a pass by each player in turn is a draw.
    pub(crate) fn is_passed_out(&self) -> bool {
        let is_on = self.position.rule() == Rule::Renju && self.position.outcome().is_none();
        matches!(self.history[..], [.., (Action::Pass(first), _), (Action::Pass(second), _)] if is_on && first != second)
    }

    /// A stone of the side to move.
    pub fn stone(&self, point: Point) -> Action {
        Action::Stone(self.state.side, point)
    }

    /// As [`Game::apply`], but it refuses a foul, which a person or a relay never means to make.
    pub fn enter(&mut self, action: Action) -> Result<(), RefusedMove> {
        match action {
            Action::Stone(color, point)
                if self.ending().is_none() && self.position.board().is_forbidden(point, color) =>
            {
                Err(RefusedMove::Forbidden(point))
            }
            _ => self.apply(action),
        }
    }

    /// Makes an action, or else changes nothing. A foul can be played, and loses. Once the game
    /// [is settled](Game::is_settled), a colour may pass or move out of turn, as records and GTP have it.
    pub fn apply(&mut self, action: Action) -> Result<(), RefusedMove> {
        let (holder, step) = self.state.next();
        let mut next = State { side: action.side_after(self.state.side), ..self.state };
        let mut later = self.state.steps.get(1..).unwrap_or_default();
        // On the board, the position refuses a stone, and Go's controllers end a game by passing.
        let is_left_to_board = matches!(action, Action::Stone(..) | Action::Pass(_));
        if self.ending().is_some() && !(is_left_to_board && self.position.outcome().is_some()) {
            return Err(RefusedMove::Over);
        }
        match (action, step) {
            (Action::Stone(color, point), Step::Stone(zone))
                if color == self.state.side || self.is_settled() =>
            {
                zone.check(point, self.position.size())?;
                self.position.play_as(color, point)?;
            }
            (Action::Pass(_), _) if self.is_settled() => later = self.state.steps,
            (Action::Take(color), Step::Choice(_)) => next.is_swapped ^= color != holder,
            (_, Step::Choice(other)) if step.other_way() == Some(action) => later = other,
            (Action::Declare(count), Step::Declaration(most)) if (1..=most).contains(&count) => {
                next.declared = count;
            }
            (Action::Offer(point), Step::Offers(_)) => {
                self.position.clone().play(point)?;
                let images = Symmetry::keeping(self.position.board()).into_iter();
                let mut images = images.map(|it| it.apply(point, self.position.size()));
                if let Some(twin) = images.find(|&image| self.offers().any(|it| it == image)) {
                    return Err(RefusedMove::Offered(point, twin));
                }
                if self.offers_due() > 1 {
                    later = self.state.steps;
                }
            }
            (Action::Pick(point), Step::Pick) if self.offers().any(|it| it == point) => {
                self.position.play(point)?;
            }
            (Action::Resign(_) | Action::Draw | Action::Timeout(_), _) => later = self.state.steps,
            (_, Step::Stone(_)) if action.is_decision() || self.is_settled() => {
                return Err(RefusedMove::NoChoice);
            }
            _ => return Err(RefusedMove::Unexpected(step)),
        }
        self.history.push((action, self.state));
        self.state = State { steps: later, ..next };
        self.position.give_move_to(next.side);
        Ok(())
    }

    /// Takes back the latest action and returns it.
    pub fn undo(&mut self) -> Option<Action> {
        let action;
        (action, self.state) = self.history.pop()?;
        action.point().and_then(|_| self.position.undo());
        self.position.give_move_to(self.state.side);
        Some(action)
    }

    /// The position before any action.
    pub fn start(&self) -> Position {
        let mut game = self.clone();
        while game.undo().is_some() {}
        game.position
    }
}

impl From<Position> for Game {
    /// A game that starts from `position`, with no opening rule.
    fn from(position: Position) -> Self {
        Self::by_steps(position, &[])
    }
}

impl From<Game> for Position {
    fn from(game: Game) -> Self {
        game.position
    }
}
