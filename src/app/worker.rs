//! The engine on a thread of its own, which takes orders and gives news, both as plain data.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::jobs::{Answer, Job, News, Order, Task};
use super::puzzles;
use super::review::{Remark, Reviewer};
use crate::engine::search::{Defence, STACK_BYTES, StopSignal};
use crate::engine::store::Store;
use crate::engine::{Engine, Report};
use crate::sys::platform::{Instant, JoinHandle, spawn};

const REPORT_INTERVAL: Duration = Duration::from_millis(90);

pub struct Worker {
    /// A running job has the engine, and gives it back when it is joined.
    engine: Engine,
    running: Option<(StopSignal, JoinHandle<Engine>)>,
    store: Option<Store>,
    tell: Arc<dyn Fn(News) + Send + Sync>,
}

impl Worker {
    /// `tell` is called from the worker's thread. Every job uses `store`.
    pub fn new(store: Option<Store>, tell: impl Fn(News) + Send + Sync + 'static) -> Self {
        Self { engine: Engine::default(), running: None, store, tell: Arc::new(tell) }
    }

    pub fn obey(&mut self, order: Order) -> Result<()> {
        self.running.iter().for_each(|(stop, _)| stop.stop());
        match order {
            Order::Hurry => {}
            Order::Clear => {
                self.join();
                self.engine.clear();
            }
            Order::Start(id, mut job) => {
                self.join();
                job.options.store = self.store.clone();
                let (stop, tell) = (StopSignal::default(), self.tell.clone());
                let (mut engine, heard) = (std::mem::take(&mut self.engine), stop.clone());
                let thread = spawn(STACK_BYTES, move || {
                    let send = |answer, is_final| tell(News { job: id, answer, is_final });
                    let found =
                        engine.guarded(|engine| run(*job, engine, &heard, |it| send(it, false)));
                    let found = found.unwrap_or_else(|| Err(anyhow::anyhow!("the search failed")));
                    send(found.unwrap_or_else(|error| Answer::Failed((&error).into())), true);
                    engine.save_if_free();
                    engine
                })?;
                self.running = Some((stop, thread));
            }
        }
        Ok(())
    }

    fn join(&mut self) {
        if let Some((_, thread)) = self.running.take() {
            self.engine = thread.join().unwrap_or_default();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.obey(Order::Clear).ok();
    }
}

fn run(job: Job, engine: &mut Engine, stop: &StopSignal, send: impl Fn(Answer)) -> Result<Answer> {
    let (Job { task, game, limits, options }, mut apart) = (job, Engine::default());
    let engine = if matches!(task, Task::Hint) { &mut apart } else { engine };
    *engine.options_mut() = options;
    let (position, limits, mut sent) = (game.position(), &limits, None::<Instant>);
    let mut send_if_due = |answer: &dyn Fn() -> Answer| {
        if sent.is_none_or(|sent| sent.elapsed() >= REPORT_INTERVAL) {
            sent = Some(Instant::now());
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
        Task::Study(query) => Answer::Lines(engine.study(position, limits, &query, stop, lines)?),
        Task::Advise(lines) => Answer::Advice(
            engine.advise(&game, limits, lines, stop, |it| send(Answer::Advice(it.to_vec()))),
        ),
        Task::Prove(query) => Answer::Proof(engine.prove(position, limits, &query, stop)?),
        Task::Defences(query) => {
            let observe = |all: &[Defence]| send_if_due(&|| Answer::Defences(all.to_vec()));
            Answer::Defences(engine.defences(position, limits, &query, stop, observe)?)
        }
        Task::Balance(stones, query) => {
            Answer::Balanced(stones, engine.balance(position, limits, (stones, 0.5), &query, stop)?)
        }
        Task::Try(point, aim) => Answer::Tried(puzzles::judge(engine, position, point, aim, stop)?),
        Task::Review(line) => {
            let observe = |remark: &Remark, left| send(Answer::Remark(remark.clone().into(), left));
            let mut reviewer = Reviewer { engine, limits, stop };
            reviewer.review(&line, line.imposed_moves() + 1, observe)?;
            send(Answer::Rulings(reviewer.rulings(&line)));
            Answer::Done
        }
    })
}
