//! A game against Mizi, casual or at an event, on the same table as the terminal's.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::messages::{Choice, ClockView, GameRequest, GameView, NewGame, Room, Update, Whose};
use super::scene::{ending_of, scene, standing};
use super::storage::{GAMES, Saves};
use crate::app::jobs::{News, Order};
use crate::app::message::{Message, say};
use crate::app::table::command::{self, Command};
use crate::app::table::{
    EVENT_MATCH_TIME, Event, Level, OPERATOR_LAG, Player, Request, ScoreSheet, Table, Turns,
    timeline,
};
use crate::engine::store::Store;
use crate::engine::{Options, Turn};
use crate::game::{Action, Color, Point, Rule, Size, Step, Variant, Zone, format_moves};
use crate::records::saved::milliseconds;
use crate::records::{MainLine, Record};
use crate::sys::recipe::{Recipe, Rerun};

/// A larger number can be typed.
const MOST_CHOICES: usize = 10;

#[derive(Default)]
pub struct Settings {
    /// The engine's, each as `KEY=VALUE`.
    pub options: Vec<String>,
    /// For a game that is not under way.
    pub level: Option<Level>,
    /// For the explorer. The host gives the engines the same one.
    pub store: Option<Store>,
}

pub struct GameRoom {
    table: Table,
    room: Room,
    /// The board's options, which each new game gets.
    recipe: Recipe,
    /// What has happened since the person last acted, and the points of a hint.
    remarks: Vec<Message>,
    hint: Vec<Point>,
    is_changed: bool,
}

impl GameRoom {
    pub fn file_of(room: Room) -> &'static str {
        if room == Room::Operate { "operate.json" } else { "play.json" }
    }

    pub fn open(
        room: Room,
        saved: Option<ScoreSheet>,
        settings: &Settings,
        now: Duration,
    ) -> Result<Self> {
        let is_event = room == Room::Operate;
        let mut sheet = saved.unwrap_or_else(|| {
            let variant = if is_event { Variant::OUTER_OPEN } else { Variant::default() };
            let turns = Turns::new(variant, Size::default(), Color::Black);
            let mut sheet = ScoreSheet::new(turns, is_event.then_some(EVENT_MATCH_TIME), now);
            (sheet.lag, sheet.level) = (
                is_event.then_some(OPERATOR_LAG),
                if is_event { Level::TOP } else { Level::FIRST },
            );
            sheet
        });
        let (mut fresh, mut rerun) = (Rerun::default(), Rerun::of(sheet.recipe.clone()));
        Options::resumed(&settings.options, &mut fresh)?;
        // The board has other rooms to serve, so a game that cannot go on as it began only says so.
        let is_under_way = sheet.turns.has_begun() && sheet.turns.mover().is_some();
        let resumed = Options::resumed(&settings.options, &mut rerun);
        let fault = resumed.and_then(|_| rerun.check("or play on")).err();
        sheet.recipe =
            if is_under_way && fault.is_none() { rerun.recipe } else { fresh.recipe.clone() };
        sheet.level = settings.level.filter(|_| !is_under_way).unwrap_or(sheet.level);
        let remark = fault
            .filter(|_| is_under_way)
            .map(|it| say!("other-options", reason = format!("{it:#}")));
        let (table, remarks) = (Table::open(sheet, false, now)?, Vec::from_iter(remark));
        Ok(Self { table, room, recipe: fresh.recipe, remarks, hint: Vec::new(), is_changed: true })
    }

    pub fn show_again(&mut self) {
        self.is_changed = true;
    }

    pub fn record(&self) -> Result<Record> {
        self.table.sheet().to_saved().record()
    }

    pub fn hear(&mut self, news: News, now: Duration) {
        self.is_changed |= news.is_final;
        self.table.hear(news, now);
    }

    pub fn obey(&mut self, request: GameRequest, now: Duration) -> Result<()> {
        // Even a refusal redraws the page, which may have been behind.
        self.is_changed = true;
        match request {
            GameRequest::NewGame(terms) => self.start(terms, now)?,
            GameRequest::Stone { at, steps } => {
                ensure!(
                    steps == self.table.sheet().turns.game.actions().len(),
                    say!("moved-on", point = at)
                );
                self.table.act(Request::Stone(at), now)?;
            }
            GameRequest::Command { text } => match Command::parse(text.trim())? {
                Command::Act(request) => self.table.act(request, now)?,
                _ => bail!(say!("type-a-move")),
            },
            GameRequest::Clocks { mizis, persons } => {
                let given = [(Player::Mizi, mizis), (Player::Person, persons)].into_iter();
                let given = given.filter(|(_, text)| !text.trim().is_empty());
                let set = |(player, text): (Player, String)| {
                    Ok(Request::SetClock(player, command::time(text.trim())?))
                };
                let requests: Vec<Request> = given.map(set).collect::<Result<_>>()?;
                requests.into_iter().try_for_each(|request| self.table.act(request, now))?;
            }
        }
        (self.remarks, self.hint) = Default::default();
        Ok(())
    }

    fn start(&mut self, terms: NewGame, now: Duration) -> Result<()> {
        let NewGame { rule, size, color, level, swap2, minutes, event, opponent, gives_up } = terms;
        rule.check_swap2(swap2)?;
        let time = (minutes > 0).then(|| Duration::from_secs(60 * u64::from(minutes)));
        let mut sheet = ScoreSheet::new(Turns::new(rule.with_swap2(swap2), size, color), time, now);
        (sheet.level, sheet.recipe, sheet.event, sheet.opponent) =
            (level, self.recipe.clone(), event, opponent);
        sheet.lag = (self.room == Room::Operate).then_some(OPERATOR_LAG);
        self.table.start(sheet, gives_up, now)
    }

    /// Carries out what the table asks for. Returns the updates, and the orders for its worker.
    pub fn settle(
        &mut self,
        saves: &mut Saves,
        is_watched: bool,
        now: Duration,
    ) -> (Vec<Update>, Vec<Order>) {
        let (mut updates, mut orders) = (Vec::new(), Vec::new());
        for event in self.table.take_events(now) {
            match event {
                Event::Moved(turn) => self.remarks = self.told(&turn, false),
                Event::Hint(turn) => {
                    (self.remarks, self.hint) = (self.told(&turn, true), points(&turn.actions));
                }
                Event::RanOn(gap) => self.remarks.push(say!("ran-on", time = timeline::face(gap))),
                Event::Finished(game) => match game.record() {
                    Ok(record) => saves
                        .add(&format!("{GAMES}/{}", game.file_name(&game.moves)), record.to_sgf()),
                    Err(error) => updates.push(Update::refusal(&error)),
                },
                Event::Replaced(_) => {}
                Event::Order(order) => orders.push(order),
                Event::Changed => saves.add(Self::file_of(self.room), self.table.sheet().to_json()),
            }
        }
        if is_watched && std::mem::take(&mut self.is_changed) {
            updates.push(
                self.view(now).map_or_else(
                    |error| Update::refusal(&error),
                    |view| Update::Game(Box::new(view)),
                ),
            );
        }
        (updates, orders)
    }

    /// Only an operator hears what Mizi thinks of the game.
    fn told(&self, Turn { actions, report }: &Turn, is_hint: bool) -> Vec<Message> {
        let told = if is_hint {
            Message::of_hint(actions)
        } else {
            say!("mizi-turn", turn = Message::of_turn(actions))
        };
        let outlook = match (&actions[..], report) {
            ([Action::Stone(color, _)], Some(report)) if self.room == Room::Operate => {
                Some(say!("outlook", standing = standing(&report.best().into(), *color)))
            }
            _ => None,
        };
        [told].into_iter().chain(outlook).collect()
    }

    fn status(&self, whose: Whose) -> Vec<Message> {
        let (turns, is_event) = (&self.table.sheet().turns, self.room == Room::Operate);
        let game = &turns.game;
        let asked = match (whose, Message::of_step(game)) {
            (Whose::Over, _) => {
                let verdict =
                    game.ending().and_then(|(winner, _)| winner).map(|winner| {
                        match winner == turns.person() {
                            false => say!("mizi-wins"),
                            true if is_event => say!("opponent-wins"),
                            true => say!("you-win"),
                        }
                    });
                return verdict.into_iter().chain(ending_of(game)).collect();
            }
            (Whose::Thinking, _) => say!("mizi-thinks"),
            _ if self.table.thought().is_some() => say!("mizi-thinks-of-hint"),
            (Whose::Waiting, _) => say!("mizi-waits"),
            (_, Some(step)) if is_event => say!("for-opponent", step = step),
            (_, Some(step)) => step,
            _ if is_event => say!("opponents-move"),
            _ => say!("your-move"),
        };
        let is_outer =
            whose == Whose::Person && game.variant().opening.starts_outside() && !turns.has_begun();
        self.remarks
            .iter()
            .cloned()
            .chain([asked])
            .chain(is_outer.then(|| say!("first-stone-outside")))
            .collect()
    }

    fn view(&self, now: Duration) -> Result<GameView> {
        let (table, sheet) = (&self.table, self.table.sheet());
        let (turns, game) = (&sheet.turns, &sheet.turns.game);
        let turn = match table.mover() {
            None => Whose::Over,
            Some(Player::Person) => Whose::Person,
            Some(Player::Mizi) if table.is_waiting() => Whose::Waiting,
            Some(Player::Mizi) => Whose::Thinking,
        };
        let open = if turn == Whose::Thinking { Vec::new() } else { game.legal_actions() };
        let mut choices: Vec<Choice> =
            open.iter().filter_map(|&action| Choice::of(action, game)).collect();
        choices.truncate(MOST_CHOICES);
        let clock = |player| {
            table
                .clock(player, now)
                .map(|(left, is_running)| ClockView { ms: milliseconds(left), is_running })
        };
        let mut scene = scene(&MainLine::against_mizi(game, turns.seat), turns.position())?;
        (scene.ending, scene.offers) = (ending_of(game), game.offers().collect());
        if !game.is_settled() {
            let is_limited =
                matches!(game.expected(), Some((_, Step::Stone(zone))) if zone != Zone::Anywhere);
            scene.allowed = if is_limited { points(&open) } else { Vec::new() };
        }
        let has_won =
            self.room == Room::Play && game.ending().is_some_and(|it| it.0 == Some(turns.person()));
        Ok(GameView {
            scene,
            round: sheet.round(),
            terms: NewGame {
                rule: game.variant(),
                size: turns.position().size(),
                color: turns.seat,
                level: sheet.level,
                swap2: game.variant().opening.has_swap2(),
                minutes: sheet
                    .match_time
                    .map_or(0, |it| it.as_secs().div_ceil(60).try_into().unwrap_or(u16::MAX)),
                event: sheet.event.clone(),
                opponent: sheet.opponent.clone(),
                gives_up: false,
            },
            is_live: table.is_live(),
            person: turns.person(),
            steps: turns.words(),
            can_redo: !turns.undone.is_empty(),
            turn,
            choices,
            has_passes: game.position().rule() == Rule::Renju,
            can_pass: game.is_settled() && !open.is_empty(),
            status: self.status(turn),
            answer: in_large_type(&turns.mizis_latest()),
            hint: self.hint.clone(),
            next_level: sheet.level.next().filter(|_| has_won),
            mizis_clock: clock(Player::Mizi),
            persons_clock: clock(Player::Person),
        })
    }
}

fn points(actions: &[Action]) -> Vec<Point> {
    actions.iter().filter_map(|it| it.at()).collect()
}

fn in_large_type(actions: &[Action]) -> Option<Message> {
    let moves = format_moves(&points(actions), " ").to_uppercase();
    Some(match *actions.first()? {
        _ if actions.iter().any(|it| {
            matches!(it, Action::Declare(_) | Action::Offer(_) | Action::Pick(_) | Action::Pass(_))
        }) =>
        {
            Message::of_turn(actions)
        }
        Action::Take(color) => say!("answer-takes", color = color, moves = moves),
        Action::Decline => say!("answer-adds", moves = moves),
        _ => say!("answer-stones", moves = moves),
    })
}
