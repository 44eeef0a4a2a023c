//! A game against Mizi, casual or at an event, on the same table as the terminal's.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};

use super::messages::{ClockView, GameRequest, GameView, Update};
use super::scene::scene;
use crate::app::table::command::{self, Command};
use crate::app::table::{
    Action, EVENT_MATCH_TIME, Event, GameClock, GameTerms, Host, OPERATOR_LAG, Player, ScoreSheet,
    Table, Task, wording,
};
use crate::game::{Color, Phase, Point, Size, Variant, format_moves};
use crate::records::{MainLine, Step};

pub struct GameRoom {
    table: Table,
    file: PathBuf,
    is_event: bool,
    options: Vec<String>,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// Mizi's latest move or hint in words, and the points of a hint.
    remark: Option<String>,
    hint: Vec<Point>,
    notices: Vec<Update>,
    is_changed: bool,
    is_resting: bool,
}

impl GameRoom {
    pub fn open(
        file: PathBuf,
        is_event: bool,
        options: &[String],
        wake: Arc<dyn Fn() + Send + Sync>,
    ) -> Result<Self> {
        let sheet = if file.exists() {
            ScoreSheet::read(&file)?
        } else {
            let variant = if is_event { Variant::OUTER_OPEN } else { Variant::default() };
            let terms = GameTerms { variant, size: Size::default(), person: Color::Black };
            new_sheet(terms, is_event.then_some(EVENT_MATCH_TIME), is_event)
        };
        let table = Table::open(sheet, host(&file, options, &wake))?;
        let (options, hint, notices) = (options.to_vec(), Vec::new(), Vec::new());
        Ok(Self {
            table,
            file,
            is_event,
            options,
            wake,
            remark: None,
            hint,
            notices,
            is_changed: true,
            is_resting: false,
        })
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
        let action = match request {
            GameRequest::NewGame { rule, size, color, level, swap2, minutes } => {
                let terms = GameTerms { variant: rule.with_swap2(swap2), size, person: color };
                let time = (minutes > 0).then(|| Duration::from_secs(60 * u64::from(minutes)));
                let sheet = ScoreSheet { level, ..new_sheet(terms, time, self.is_event) };
                self.keep_last_game()?;
                self.table = Table::open(sheet, host(&self.file, &self.options, &self.wake))?;
                (self.remark, self.hint) = Default::default();
                return Ok(());
            }
            GameRequest::Stone { at, steps } => {
                ensure!(
                    steps == self.table.sheet().turns.steps().count(),
                    "the game had moved on, so {at} was not played"
                );
                Action::Make(Step::Stone(at))
            }
            GameRequest::Command { text } => match Command::parse(text.trim())? {
                Command::Act(action) => action,
                _ => bail!("type a move such as h8, or one of the commands under Help"),
            },
            GameRequest::OpponentsClock { text } => Action::SetPersonsClock(
                command::time(text.trim()).context("give the time as 12:30")?,
            ),
        };
        let is_thinking = self.table.thought().is_some_and(|thought| thought.task == Task::Move);
        // An operator may have to enter Mizi's stone, but nobody does so by a second click.
        ensure!(
            self.is_event || !is_thinking || !matches!(action, Action::Make(_)),
            "it is Mizi's turn"
        );
        if matches!(action, Action::NewGame(_)) {
            self.keep_last_game()?;
        }
        self.table.act(action)?;
        (self.remark, self.hint) = Default::default();
        Ok(())
    }

    /// A new game is one click away, so the one before it stays beside it.
    fn keep_last_game(&self) -> Result<()> {
        if self.table.sheet().turns.steps().next().is_some() {
            std::fs::copy(&self.file, self.file.with_extension("last.json"))
                .context("cannot keep the last game")?;
        }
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
                Event::Moved(answer) => {
                    self.remark = Some(wording::answer(&answer, &self.table.sheet().turns))
                }
                Event::Hint(answer) => {
                    self.hint = answer.steps.iter().filter_map(|step| step.point()).collect();
                    self.remark = Some(wording::hint(&answer));
                }
                Event::RanOn(gap) => {
                    self.remark = Some(format!(
                        "Mizi's clock ran on for {} while the board was down.",
                        wording::time(gap)
                    ));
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
        let GameTerms { variant, size, person } = turns.terms();
        let mut line = MainLine { size, variant: Some(variant), ..MainLine::default() };
        line.info.names[(!person).index()] = "Mizi".to_owned();
        turns.steps().for_each(|step| line.push_step(step));
        if let Some(outcome) = turns.position().outcome() {
            line.info.result = Some(outcome.winner().into());
        }
        line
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
        let (turns, thought) = (&sheet.turns, table.thought());
        let turn = match table.mover() {
            None => "over",
            Some(Player::Person) => "person",
            Some(Player::Mizi) if table.is_paused() => "waiting",
            Some(Player::Mizi) => "thinking",
        };
        let choices = match turns.phase() {
            _ if turn == "thinking" || turn == "over" => Vec::new(),
            Phase::Choice => vec!["black", "white", "add"],
            Phase::LastChoice => vec!["black", "white"],
            _ => Vec::new(),
        };
        let whose = if self.is_event { "The opponent's move." } else { "Your move." };
        let request = match (turn, turns.phase()) {
            ("over", _) => turns.ending().unwrap_or_default() + ".",
            ("waiting", _) => "Mizi waits. Enter its turn yourself, or let it think.".to_owned(),
            ("thinking", _) => "Mizi is thinking.".to_owned(),
            (_, Phase::Offer | Phase::Addition) => {
                format!("Swap2: place a {} stone.", turns.position().side_to_move())
            }
            (_, Phase::Play) => whose.to_owned(),
            _ => "Swap2: choose.".to_owned(),
        };
        let status = match (&thought, &self.remark) {
            (Some(thought), _) => wording::thinking(thought, turns),
            (None, remark) => {
                remark.iter().chain([&request]).cloned().collect::<Vec<_>>().join(" ")
            }
        };
        let clock = |(left, is_running): (Duration, bool)| ClockView {
            ms: left.as_millis() as u64,
            is_running,
        };
        let mut scene = scene(&self.main_line(), turns.position())?;
        scene.ending = turns.ending();
        Ok(GameView {
            scene,
            person: turns.person(),
            level: sheet.level,
            swap2: turns.terms().variant.opening.has_swap2(),
            steps: turns.steps().map(|step| step.to_string()).collect(),
            can_redo: turns.undone().next().is_some(),
            turn,
            choices,
            status,
            answer: in_large_type(&turns.mizis_latest()),
            hint: self.hint.clone(),
            mizis_clock: table.time_left().map(|left| (left, table.is_clock_running())).map(clock),
            persons_clock: table.persons_clock().map(clock),
        })
    }
}

fn in_large_type(steps: &[Step]) -> Option<String> {
    let points: Vec<Point> = steps.iter().filter_map(|step| step.point()).collect();
    let stones = format_moves(&points, " ").to_uppercase();
    Some(match steps.first()? {
        Step::Take(color) => format!("{color} {stones}").trim_end().to_owned(),
        Step::AddTwo => format!("Adds {stones}"),
        _ => stones,
    })
}

fn new_sheet(terms: GameTerms, time: Option<Duration>, is_event: bool) -> ScoreSheet {
    let (clock, lag) = (time.map(GameClock::new), is_event.then_some(OPERATOR_LAG));
    ScoreSheet { clock, persons_clock: clock, lag, ..ScoreSheet::new(terms) }
}

fn host(file: &Path, options: &[String], wake: &Arc<dyn Fn() + Send + Sync>) -> Host {
    let now = Box::new(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
    Host {
        file: Some(file.to_owned()),
        options: options.to_vec(),
        is_watching: false,
        now,
        wake: wake.clone(),
    }
}
