//! The engine on a thread of its own, so that the table can go on listening.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::Turns;
use crate::brain::safety_net;
use crate::engine::search::{Limits, StopSignal, Variation, searching_thread};
use crate::engine::{Engine, Options};
use crate::game::{Decision, Phase, Position};
use crate::records::Step;

/// What Mizi does, or would do, with a turn.
pub struct Answer {
    pub steps: Vec<Step>,
    /// What the search made of it, if it is one move and was searched for.
    pub best: Option<Variation>,
}

#[derive(Default)]
struct Findings {
    leader: Option<Variation>,
    answer: Option<Answer>,
}

#[derive(Default)]
struct Job {
    stop: StopSignal,
    findings: Mutex<Findings>,
}

pub struct Thinker {
    engine: Arc<Mutex<Engine>>,
    running: Option<(Arc<Job>, JoinHandle<()>)>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Thinker {
    /// `wake` is called from the other thread, whenever an answer is ready.
    pub fn new(options: Options, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        Self { engine: Arc::new(Mutex::new(Engine::new(options))), running: None, wake }
    }

    /// Starts on the turn that is next. Other `options` get an engine of their own, so that
    /// Mizi's own play learns nothing from them.
    pub fn think(
        &mut self,
        turns: &Turns,
        limits: Limits,
        options: Option<Options>,
    ) -> io::Result<()> {
        let (position, is_play) = (turns.position().clone(), turns.phase() == Phase::Play);
        let wake = self.wake.clone();
        self.start(move |engine, job| {
            let mut other = options.map(Engine::new);
            let engine = other.as_mut().unwrap_or(engine);
            let answer = match is_play {
                true => find_move(engine, &position, &limits, job),
                false => find_swap2(engine, &position, &limits, job),
            };
            lock(&job.findings).answer = Some(answer);
            wake();
        })
    }

    /// Thinks on the person's time, if the options allow it and nothing else is running.
    pub fn ponder(&mut self, position: &Position) -> io::Result<()> {
        if self.running.is_some() || !lock(&self.engine).would_ponder(position) {
            return Ok(());
        }
        let position = position.clone();
        self.start(move |engine, job| {
            if safety_net::catch(&position, || engine.ponder(&position, &job.stop)).is_err() {
                engine.clear();
            }
        })
    }

    fn start(&mut self, work: impl FnOnce(&mut Engine, &Job) + Send + 'static) -> io::Result<()> {
        self.cancel();
        let (engine, job) = (self.engine.clone(), Arc::new(Job::default()));
        let shared = job.clone();
        let thread = searching_thread().spawn(move || work(&mut lock(&engine), &shared))?;
        self.running = Some((job, thread));
        Ok(())
    }

    /// The best move so far.
    pub fn leader(&self) -> Option<Variation> {
        lock(&self.running.as_ref()?.0.findings).leader.clone()
    }

    pub fn take_answer(&mut self) -> Option<Answer> {
        let answer = lock(&self.running.as_ref()?.0.findings).answer.take()?;
        self.cancel();
        Some(answer)
    }

    pub fn hurry(&self) {
        self.running.iter().for_each(|(job, _)| job.stop.stop());
    }

    pub fn cancel(&mut self) {
        self.hurry();
        if let Some((_, thread)) = self.running.take() {
            thread.join().ok();
        }
    }

    /// Starts afresh with these options.
    pub fn reset(&mut self, options: Options) {
        self.cancel();
        *lock(&self.engine) = Engine::new(options);
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn find_move(engine: &mut Engine, position: &Position, limits: &Limits, job: &Job) -> Answer {
    let search = || {
        let report = engine.analyze(position, limits, 1, &job.stop, |report| {
            lock(&job.findings).leader = Some(report.best().clone());
        });
        report.expect("the game goes on").best().clone()
    };
    match safety_net::catch(position, search) {
        Ok(best) => Answer { steps: vec![Step::Stone(best.best_move())], best: Some(best) },
        Err(emergency_move) => {
            engine.clear();
            Answer { steps: vec![Step::Stone(emergency_move)], best: None }
        }
    }
}

fn find_swap2(engine: &mut Engine, position: &Position, limits: &Limits, job: &Job) -> Answer {
    let answer = match safety_net::catch(position, || engine.swap2(position, limits, &job.stop)) {
        Ok(Ok((answer, _))) => answer,
        _ => {
            engine.clear();
            safety_net::emergency_swap2(position)
        }
    };
    let (phase, stones) = (Phase::of_swap2(position.board().ply()), answer.stones());
    let choice = match phase.and_then(|phase| phase.decision(stones.len())) {
        Some(Decision::Take(color)) => Some(Step::Take(color)),
        Some(Decision::AddTwo) => Some(Step::AddTwo),
        Some(Decision::Offer) | None => None,
    };
    let steps = choice.into_iter().chain(stones.iter().copied().map(Step::Stone)).collect();
    Answer { steps, best: None }
}
