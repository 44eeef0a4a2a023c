//! The engine on a thread of its own, so that its caller can go on listening.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::review::{Remark, Reviewer};
use crate::engine::search::{Defence, Limits, StopSignal, Variation, searching_thread};
use crate::engine::{Balance, Engine, Options, Query, Report, Turn};
use crate::game::Game;
use crate::records::MainLine;

const REPORT_INTERVAL: Duration = Duration::from_millis(90);

/// Called from the worker's thread whenever there is news.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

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
    Prove(Query),
    Defences(Query),
    Balance(Balance, Query),
    /// The limits are for each move.
    Review(Box<MainLine>),
}

pub enum Answer {
    Lines(Report),
    Turn(Turn),
    Proof(Option<Variation>),
    Defences(Vec<Defence>),
    Balanced(Balance, Report),
    /// With the number of moves that are left to review.
    Remark(Box<Remark>, usize),
    Done,
    Failed(String),
}

pub struct News {
    pub answer: Answer,
    pub is_final: bool,
}

pub struct Worker {
    /// A running job has the engine, and gives it back when it is joined.
    engine: Engine,
    running: Option<(StopSignal, Receiver<News>, JoinHandle<Engine>)>,
    wake: Wake,
}

impl Worker {
    pub fn new(wake: Wake) -> Self {
        Self { engine: Engine::default(), running: None, wake }
    }

    /// Cancels any earlier job.
    pub fn start(&mut self, job: Job) -> Result<()> {
        self.cancel();
        let (stop, (sender, news), wake) = (StopSignal::default(), channel(), self.wake.clone());
        let (mut engine, heard) = (std::mem::take(&mut self.engine), stop.clone());
        let thread = searching_thread().spawn(move || {
            let send =
                |answer, is_final| sender.send(News { answer, is_final }).map(|()| wake()).ok();
            let run = |engine: &mut Engine| job.run(engine, &heard, |it| _ = send(it, false));
            let found =
                engine.guarded(run).unwrap_or_else(|| Err(anyhow::anyhow!("the search failed")));
            send(found.unwrap_or_else(|error| Answer::Failed(format!("{error:#}"))), true);
            engine
        })?;
        self.running = Some((stop, news, thread));
        Ok(())
    }

    /// Whether a job has been started and not cancelled, though it may have ended.
    pub fn has_job(&self) -> bool {
        self.running.is_some()
    }

    pub fn take_news(&self) -> Vec<News> {
        self.running.iter().flat_map(|(_, news, _)| news.try_iter()).collect()
    }

    /// Has the job end with what it has.
    pub fn hurry(&self) {
        self.running.iter().for_each(|(stop, ..)| stop.stop());
    }

    /// Ends the job, and drops its news.
    pub fn cancel(&mut self) {
        self.hurry();
        if let Some((.., thread)) = self.running.take() {
            self.engine = thread.join().unwrap_or_default();
        }
    }

    /// Forgets every earlier search too.
    pub fn clear(&mut self) {
        self.cancel();
        self.engine.clear();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Job {
    fn run(self, engine: &mut Engine, stop: &StopSignal, send: impl Fn(Answer)) -> Result<Answer> {
        let (Self { task, game, limits, options }, mut apart) = (self, Engine::default());
        let engine = if matches!(task, Task::Hint) { &mut apart } else { engine };
        *engine.options_mut() = options;
        let (position, limits, mut due) = (game.position(), &limits, Instant::now());
        let mut send_if_due = |answer: &dyn Fn() -> Answer| {
            if Instant::now() >= due {
                due = Instant::now() + REPORT_INTERVAL;
                send(answer());
            }
        };
        let lines = |report: &Report| send_if_due(&|| Answer::Lines(report.clone()));
        Ok(match task {
            Task::Decide | Task::Hint => Answer::Turn(engine.decide(&game, limits, stop, lines)),
            Task::Ponder => {
                engine.ponder(position, stop);
                Answer::Done
            }
            Task::Study(query) => {
                Answer::Lines(engine.study(position, limits, &query, stop, lines)?)
            }
            Task::Prove(query) => Answer::Proof(engine.prove(position, limits, &query, stop)?),
            Task::Defences(query) => {
                let observe = |all: &[Defence]| send_if_due(&|| Answer::Defences(all.to_vec()));
                Answer::Defences(engine.defences(position, limits, &query, stop, observe)?)
            }
            Task::Balance(stones, query) => Answer::Balanced(
                stones,
                engine.balance(position, limits, (stones, 0.5), &query, stop)?,
            ),
            Task::Review(line) => {
                let observe =
                    |remark: &Remark, left| send(Answer::Remark(remark.clone().into(), left));
                Reviewer { engine, limits, stop }.review(
                    &line,
                    line.imposed_moves() + 1,
                    observe,
                )?;
                Answer::Done
            }
        })
    }
}
