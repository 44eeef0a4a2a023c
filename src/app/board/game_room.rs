//! A game against Mizi, casual or at an event, on the same table as the terminal's.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::messages::{ClockView, GameRequest, GameView, Update};
use super::scene::scene;
use crate::app::table::command::{self, Command};
use crate::app::table::{
    EVENT_MATCH_TIME, Event, Host, OPERATOR_LAG, Player, Request, ScoreSheet, Table, Turns, wording,
};
use crate::engine::Options;
use crate::game::{Action, Clock, Color, Point, Size, Step, Variant, format_moves};
use crate::records::MainLine;
use crate::sys::recipe::{Recipe, Rerun};

pub struct GameRoom {
    table: Table,
    is_event: bool,
    /// The board's options, which each new game gets.
    recipe: Recipe,
    /// Mizi's latest move or hint in words, and the points of a hint.
    remark: Option<String>,
    hint: Vec<Point>,
    notices: Vec<Update>,
    is_changed: bool,
    is_resting: bool,
}

impl GameRoom {
    pub fn open(host: Host, is_event: bool, options: &[String]) -> Result<Self> {
        let file = host.file.as_ref().filter(|file| file.holds_something());
        let saved = file.map(|file| ScoreSheet::read(file.path())).transpose()?;
        let variant = if is_event { Variant::OUTER_OPEN } else { Variant::default() };
        let turns = Turns::new(variant, Size::default(), Color::Black);
        let mut sheet =
            saved.unwrap_or(new_sheet(turns, is_event.then_some(EVENT_MATCH_TIME), is_event));
        let (mut fresh, mut rerun) = (Rerun::default(), Rerun::of(sheet.recipe));
        Options::resumed(options, &mut fresh)?;
        // The board has other rooms to serve, so a game that cannot go on as it began only says so.
        let is_under_way = sheet.turns.game.actions().len() > 0 && sheet.turns.mover().is_some();
        let resumed = Options::resumed(options, &mut rerun);
        let fault = resumed.and_then(|_| rerun.check("or play on with these")).err();
        let keeps_own = is_under_way && fault.is_none();
        sheet.recipe = if keeps_own { rerun.recipe } else { fresh.recipe.clone() };
        let remark = fault.filter(|_| is_under_way).map(|it| format!("About this game: {it:#}"));
        let (table, hint, notices) = (Table::open(sheet, host)?, Vec::new(), Vec::new());
        let (recipe, is_changed, is_resting) = (fresh.recipe, true, false);
        Ok(Self { table, is_event, recipe, remark, hint, notices, is_changed, is_resting })
    }

    pub fn close(self) {
        self.table.close();
    }

    pub fn show_again(&mut self) {
        self.is_changed = true;
    }

    pub fn obey(&mut self, request: GameRequest) -> Result<()> {
        // Even a refusal redraws the page, which may have been behind.
        self.is_changed = true;
        let request = match request {
            GameRequest::NewGame { rule, size, color, level, swap2, minutes } => {
                let turns = Turns::new(rule.with_swap2(swap2), size, color);
                let time = (minutes > 0).then(|| Duration::from_secs(60 * u64::from(minutes)));
                let (sheet, recipe) = (new_sheet(turns, time, self.is_event), self.recipe.clone());
                self.table.start(ScoreSheet { level, recipe, ..sheet })?;
                (self.remark, self.hint) = Default::default();
                return Ok(());
            }
            GameRequest::Stone { at, steps } => {
                let made = self.table.sheet().turns.game.actions().len();
                ensure!(steps == made, "the game had moved on, so {at} was not played");
                Request::Stone(at)
            }
            GameRequest::Command { text } => match Command::parse(text.trim())? {
                Command::Act(request) => request,
                _ => bail!("type a move such as h8, or one of the commands under Help"),
            },
            GameRequest::OpponentsClock { text } => Request::SetPersonsClock(
                command::time(text.trim()).context("give the time as 12:30")?,
            ),
        };
        let is_move = matches!(request, Request::Stone(_) | Request::Choose(_));
        // An operator may have to enter Mizi's stone, but nobody does so by a second click.
        ensure!(self.is_event || !self.table.is_moving() || !is_move, "it is Mizi's turn");
        self.table.act(request)?;
        (self.remark, self.hint) = Default::default();
        Ok(())
    }

    /// With no page to watch it, Mizi does not think.
    pub fn advance(&mut self, is_watched: bool) -> Result<()> {
        if std::mem::replace(&mut self.is_resting, !is_watched) == is_watched {
            self.table.set_resting(!is_watched);
            self.is_changed = true;
        }
        while let Some(event) = self.table.poll()? {
            self.is_changed = true;
            match event {
                Event::Moved(turn) => self.remark = Some(wording::answer(&turn)),
                Event::Hint(turn) => {
                    self.hint = turn.actions.iter().filter_map(|it| it.point()).collect();
                    self.remark = Some(wording::hint(&turn));
                }
                Event::Kept(_) => {}
                Event::RanOn(gap) => {
                    let gap = wording::time(gap);
                    self.remark =
                        Some(format!("Mizi's clock ran on for {gap} while the board was down."));
                }
                Event::NotSaved(error) => {
                    self.notices.push(Update::Notice { text: format!("{error:#}"), is_error: true })
                }
            }
        }
        self.is_changed |= self.table.thought().is_some();
        Ok(())
    }

    pub fn main_line(&self) -> MainLine {
        let turns = &self.table.sheet().turns;
        MainLine::against_mizi(&turns.game, turns.seat)
    }

    pub fn take_updates(&mut self) -> Result<Vec<Update>> {
        let mut updates = std::mem::take(&mut self.notices);
        if std::mem::take(&mut self.is_changed) {
            updates.push(Update::Game(Box::new(self.view()?)));
        }
        Ok(updates)
    }

    fn view(&self) -> Result<GameView> {
        let (table, sheet) = (&self.table, self.table.sheet());
        let (turns, step) = (&sheet.turns, sheet.turns.game.expected().map(|(_, step)| step));
        let ending = turns.game.ending().map(|(_, words)| words);
        let turn = match table.mover() {
            None => "over",
            Some(Player::Person) => "person",
            Some(Player::Mizi) if table.is_paused() => "waiting",
            Some(Player::Mizi) => "thinking",
        };
        let choices = match step.filter(|_| turn != "thinking") {
            Some(Step::Choice([])) => vec!["black", "white"],
            Some(Step::Choice(_)) => vec!["black", "white", "add"],
            _ => Vec::new(),
        };
        let whose = if self.is_event { "The opponent's move." } else { "Your move." };
        let request = match (turn, step) {
            ("over", _) => ending.clone().unwrap_or_default() + ".",
            ("waiting", _) => "Mizi waits. Enter its turn yourself, or let it think.".to_owned(),
            ("thinking", _) => "Mizi is thinking.".to_owned(),
            _ if turns.game.is_settled() => whose.to_owned(),
            (_, Some(Step::Choice(_))) => "Swap2: choose.".to_owned(),
            _ => format!("Swap2: place a {} stone.", turns.position().side_to_move()),
        };
        let remark = self.remark.as_ref().map_or(String::new(), |remark| format!("{remark} "));
        let status = wording::thinking(table).unwrap_or(remark + &request);
        let clock = |it: Clock| ClockView {
            ms: it.left.as_millis() as u64,
            is_running: it.running_since.is_some(),
        };
        let [mizis_clock, persons_clock] = table.clocks().map(|it| it.map(clock));
        let mut scene = scene(&self.main_line(), turns.position())?;
        scene.ending = ending;
        Ok(GameView {
            scene,
            person: turns.person(),
            level: sheet.level,
            swap2: turns.game.variant().opening.has_swap2(),
            steps: turns.words(),
            can_redo: !turns.undone.is_empty(),
            turn,
            choices,
            status,
            answer: in_large_type(&turns.mizis_latest()),
            hint: self.hint.clone(),
            mizis_clock,
            persons_clock,
        })
    }
}

fn in_large_type(actions: &[Action]) -> Option<String> {
    let points: Vec<Point> = actions.iter().filter_map(|it| it.point()).collect();
    let stones = format_moves(&points, " ").to_uppercase();
    Some(match actions.first()? {
        Action::Take(color) => format!("{color} {stones}").trim_end().to_owned(),
        Action::Decline => format!("Adds {stones}"),
        _ => stones,
    })
}

fn new_sheet(turns: Turns, time: Option<Duration>, is_event: bool) -> ScoreSheet {
    let (persons_clock, lag) = (time.map(Clock::new), is_event.then_some(OPERATOR_LAG));
    ScoreSheet { persons_clock, lag, ..ScoreSheet::new(turns, time) }
}
