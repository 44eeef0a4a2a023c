//! Puzzles, and the mistakes of a reviewed game, posed one at a time.

mod attempt;

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use self::attempt::Attempt;
use super::messages::{PuzzleRequest, PuzzleStage, PuzzleView, Update};
use super::scene::scene;
use crate::app::jobs::{Answer, Job, Jobs, News, Order, Task};
use crate::app::message::say;
use crate::app::puzzles::{Aim, GRADES, Posed, SHIPPED};
use crate::engine::Options;
use crate::engine::search::Limits;
use crate::game::{Color, Game, Point};
use crate::records::{MainLine, Record, parse_points};

pub const PROGRESS_VERSION: u32 = 1;

/// What is kept across restarts.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    version: u32,
    /// The ids of the puzzles that were won with no help, and of the one on the board.
    solved: BTreeSet<String>,
    current: String,
    grade: Option<u8>,
    /// Whether the person's own file is posed, and not the shipped one.
    is_own: bool,
}

/// A position in which the game's move was marked, that move, and the review's better line.
pub struct Mistake {
    pub before: MainLine,
    pub mover: Color,
    pub played: Point,
    pub better: Vec<Point>,
}

pub struct PuzzleRoom {
    pub progress: Progress,
    shipped: Vec<Posed>,
    own: Vec<Posed>,
    /// While there are any, they are posed in place of the puzzles.
    mistakes: Vec<Mistake>,
    index: usize,
    attempt: Option<Attempt>,
    options: Options,
    jobs: Jobs,
    is_changed: bool,
}

impl PuzzleRoom {
    pub fn open(progress: Option<Progress>, own: Vec<Posed>, options: Options) -> Self {
        let progress = Progress { version: PROGRESS_VERSION, ..progress.unwrap_or_default() };
        let (shipped, mistakes, index, attempt, jobs) = Default::default();
        Self { progress, shipped, own, mistakes, index, attempt, options, jobs, is_changed: true }
    }

    pub fn show_again(&mut self) {
        self.is_changed = true;
    }

    pub fn take_own(&mut self, puzzles: Vec<Posed>) {
        (self.own, self.progress.is_own, self.progress.grade) = (puzzles, true, None);
        self.choose_afresh();
    }

    pub fn take_mistakes(&mut self, mistakes: Vec<Mistake>) {
        self.mistakes = mistakes;
        self.pose(0);
    }

    fn puzzles(&self) -> Vec<&Posed> {
        let all =
            if self.progress.is_own && !self.own.is_empty() { &self.own } else { &self.shipped };
        let graded: Vec<_> = all.iter().filter(|it| it.grade == self.progress.grade).collect();
        if self.progress.grade.is_none() || graded.is_empty() {
            all.iter().collect()
        } else {
            graded
        }
    }

    fn count(&self) -> usize {
        if self.mistakes.is_empty() { self.puzzles().len() } else { self.mistakes.len() }
    }

    /// The puzzle that was last on the board, or else the first that is not solved.
    fn choose_afresh(&mut self) {
        if self.shipped.is_empty() {
            self.shipped = Posed::read_all(SHIPPED).expect("the tests read the shipped puzzles");
        }
        self.mistakes.clear();
        let (puzzles, Progress { solved, current, .. }) = (self.puzzles(), &self.progress);
        let last = puzzles.iter().position(|it| it.id == *current);
        self.pose(last.or(puzzles.iter().position(|it| !solved.contains(&it.id))).unwrap_or(0));
    }

    fn pose(&mut self, index: usize) {
        let (start, aim, key_line, status) = match self.mistakes.get(index) {
            Some(Mistake { before, mover, played, better }) => {
                let status = say!("puzzle-improve", color = *mover, point = *played);
                (before.clone(), Aim::Improve, better.clone(), status)
            }
            None => {
                let Posed { id, terms, position, line, .. } = self.puzzles()[index].clone();
                self.progress.current = id;
                (
                    MainLine::of_position(terms, &position),
                    Aim::Win,
                    line,
                    say!("puzzle-win", color = position.side_to_move()),
                )
            }
        };
        let (moves, before_try, hint, is_helped) = Default::default();
        self.attempt = Some(Attempt {
            start,
            aim,
            key_line,
            moves,
            before_try,
            stage: PuzzleStage::Trying,
            status,
            hint,
            is_helped,
        });
        self.jobs.cancel();
        (self.index, self.is_changed) = (index, true);
    }

    pub fn obey(&mut self, request: PuzzleRequest) -> Result<()> {
        self.attempt.is_none().then(|| self.choose_afresh());
        self.is_changed = true;
        match request {
            PuzzleRequest::Puzzle { by } => {
                let count = self.count().max(1) as isize;
                self.pose((self.index as isize + by % count).rem_euclid(count) as usize);
            }
            PuzzleRequest::Choose { is_own, grade } => {
                ensure!(!is_own || !self.own.is_empty(), say!("no-own-puzzles"));
                let is_other = (is_own, grade) != (self.progress.is_own, self.progress.grade);
                (self.progress.is_own, self.progress.grade) =
                    (is_own, grade.filter(|it| (1..=GRADES).contains(it)));
                is_other.then(|| self.progress.current.clear());
                self.choose_afresh();
            }
            PuzzleRequest::Try { at } => {
                let [point] = parse_points(&at).unwrap_or_default()[..] else {
                    bail!(say!("type-a-move"))
                };
                self.try_move(point)?;
            }
            PuzzleRequest::Back => self.attempt()?.take_back(),
            PuzzleRequest::Hint => self.hint()?,
            PuzzleRequest::Defend => {
                let attempt = self.attempt()?;
                ensure!(attempt.aim != Aim::Improve, say!("wrong-room"));
                (attempt.aim, attempt.moves, attempt.is_helped, attempt.hint) =
                    (Aim::Resist, Vec::new(), true, None);
                match attempt.key_line.first().copied() {
                    Some(first) => attempt.attack(first),
                    None => self.ask(None)?,
                }
            }
        }
        if self.attempt.as_ref().is_none_or(|it| it.stage != PuzzleStage::Thinking) {
            self.jobs.cancel();
        }
        Ok(())
    }

    fn attempt(&mut self) -> Result<&mut Attempt> {
        self.attempt.as_mut().context(say!("wrong-room"))
    }

    fn try_move(&mut self, point: Point) -> Result<()> {
        let attempt = self.attempt()?;
        ensure!(attempt.stage == PuzzleStage::Trying, say!("puzzle-not-now"));
        let mut game = Game::from(attempt.position()?);
        game.enter(game.stone(point))?;
        let known = attempt
            .known()
            .filter(|it| it[0] == point && it.len() > 1 && attempt.aim == Aim::Win)
            .map(|it| it[1]);
        (attempt.before_try, attempt.hint) = (attempt.moves.len(), None);
        match (game.position().outcome(), known) {
            (Some(outcome), _) => {
                attempt.moves.push(point);
                let has_won = outcome.winner() == Some(!game.position().side_to_move());
                (attempt.stage, attempt.status) = if has_won {
                    (PuzzleStage::Solved, say!("puzzle-solved"))
                } else {
                    (PuzzleStage::Wrong, say!("ended-full"))
                };
            }
            (None, Some(reply)) => attempt.go_on(point, reply),
            (None, None) => return self.ask(Some(point)),
        }
        self.note_solved();
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        let attempt = self.attempt()?;
        (attempt.stage == PuzzleStage::Wrong).then(|| attempt.take_back());
        ensure!(attempt.stage == PuzzleStage::Trying, say!("puzzle-not-now"));
        (attempt.hint, attempt.is_helped) = (attempt.known().map(|it| it[0]), true);
        if attempt.hint.is_some() { Ok(()) } else { self.ask(None) }
    }

    /// Has the engine judge `point`, or with none find its own move.
    fn ask(&mut self, point: Option<Point>) -> Result<()> {
        let options = self.options.clone();
        let attempt = self.attempt()?;
        let (task, game) = (Task::Try(point, attempt.aim), attempt.position()?.into());
        (attempt.stage, attempt.before_try, attempt.status) =
            (PuzzleStage::Thinking, attempt.moves.len(), say!("puzzle-thinking"));
        attempt.moves.extend(point);
        self.jobs.start(Job { task, game, limits: Limits::default(), options });
        Ok(())
    }

    pub fn hear(&mut self, news: News) {
        let is_wanted = self.jobs.wants(&news);
        let Some(attempt) = self.attempt.as_mut().filter(|_| is_wanted) else { return };
        match news.answer {
            Answer::Tried(tried) => attempt.take(tried),
            Answer::Failed(reason) => {
                attempt.take_back();
                attempt.status = reason;
            }
            _ => return,
        }
        self.is_changed = true;
        self.note_solved();
    }

    fn note_solved(&mut self) {
        if self.attempt.as_ref().is_some_and(|it| {
            it.stage == PuzzleStage::Solved && it.aim == Aim::Win && !it.is_helped
        }) {
            self.progress.solved.insert(self.progress.current.clone());
        }
    }

    pub fn record(&mut self) -> Result<Record> {
        Record::from_line(&self.attempt()?.line())
    }

    /// Returns the updates, and the orders for its worker.
    pub fn settle(&mut self, is_watched: bool) -> (Vec<Update>, Vec<Order>) {
        if is_watched && self.attempt.is_none() {
            self.choose_afresh();
        }
        let is_due = is_watched && std::mem::take(&mut self.is_changed);
        let view =
            self.attempt.as_ref().filter(|_| is_due).map(|attempt| match self.view(attempt) {
                Ok(view) => Update::Puzzle(Box::new(view)),
                Err(error) => Update::refusal(&error),
            });
        (Vec::from_iter(view), std::mem::take(&mut self.jobs.orders))
    }

    fn view(&self, attempt: &Attempt) -> Result<PuzzleView> {
        let (puzzles, number, count) = (self.puzzles(), self.index + 1, self.count());
        let puzzle = puzzles.get(self.index).filter(|_| self.mistakes.is_empty());
        let is_solved = |it: &&Posed| self.progress.solved.contains(&it.id);
        let solved = puzzles.iter().filter(|it| is_solved(it)).count();
        Ok(PuzzleView {
            scene: scene(&attempt.line(), &attempt.position()?)?,
            title: match puzzle {
                Some(_) => say!("puzzle-title", number = number, count = count),
                None => say!("mistake-title", number = number, count = count),
            },
            progress: puzzle.map(|_| say!("puzzles-solved", solved = solved, count = count)),
            grade: puzzle.and_then(|it| it.grade),
            is_solved: puzzle.is_some_and(is_solved),
            stage: attempt.stage,
            status: attempt.status.clone(),
            hint: attempt.hint,
            can_go_back: attempt.moves.len() > usize::from(attempt.aim == Aim::Resist),
            is_mistake: puzzle.is_none(),
            has_own: !self.own.is_empty(),
            is_own: self.progress.is_own && !self.own.is_empty(),
            chosen_grade: self.progress.grade,
        })
    }
}
