//! What is asked of the engine and what it answers, for logic that has no thread of its own.

use super::message::Message;
use super::puzzles::{Aim, Tried};
use super::review::Remark;
use crate::engine::search::{Defence, Limits, Variation};
use crate::engine::{Balance, Options, Query, Question, Report, Turn};
use crate::game::{Game, Point};
use crate::records::MainLine;
use crate::records::findings::Ruling;

pub struct Job {
    pub task: Task,
    pub game: Game,
    pub limits: Limits,
    pub options: Options,
}

pub enum Task {
    Decide,
    /// The same on an engine of its own, so that Mizi's play learns nothing from it.
    Hint,
    Ponder,
    Study(Query),
    /// The questions of an opening rule, with this many stones.
    Advise(usize),
    Prove(Query),
    Defences(Query),
    Balance(Balance, Query),
    /// The limits are for each move.
    Review(Box<MainLine>),
    /// A move in a puzzle, or with none a call for the best.
    Try(Option<Point>, Aim),
}

/// Each has the job before it end with what it has.
pub enum Order {
    /// With the number that its news is to carry.
    Start(u64, Box<Job>),
    Hurry,
    /// Forget every earlier search.
    Clear,
}

pub enum Answer {
    Lines(Report),
    Advice(Vec<Question>),
    Turn(Turn),
    Proof(Option<Variation>),
    Defences(Vec<Defence>),
    Balanced(Balance, Report),
    /// With the number of moves that are left to review.
    Remark(Box<Remark>, usize),
    Rulings(Vec<Ruling>),
    Tried(Tried),
    Done,
    Failed(Message),
}

pub struct News {
    pub job: u64,
    pub answer: Answer,
    pub is_final: bool,
}

/// The orders for one worker, and which of its jobs is still wanted.
#[derive(Default)]
pub struct Jobs {
    pub orders: Vec<Order>,
    wanted: Option<u64>,
    started: u64,
}

impl Jobs {
    pub fn start(&mut self, job: Job) {
        self.started += 1;
        self.wanted = Some(self.started);
        self.orders.push(Order::Start(self.started, Box::new(job)));
    }

    pub fn hurry(&mut self) {
        self.orders.extend(self.wanted.map(|_| Order::Hurry));
    }

    /// Any news of the job is ignored from now on.
    pub fn cancel(&mut self) {
        self.hurry();
        self.wanted = None;
    }

    pub fn clear(&mut self) {
        self.orders.push(Order::Clear);
        self.wanted = None;
    }

    /// Whether a job has been started and not cancelled, though it may have ended.
    pub fn has_job(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn wants(&self, news: &News) -> bool {
        self.wanted == Some(news.job)
    }
}
