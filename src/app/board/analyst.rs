//! The study's searches, one at a time, on a thread of their own.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::messages::{SearchKind, SearchView};
use crate::app::review::{Remark, Reviewer, wording};
use crate::engine::search::{Defence, Limits, StopSignal, searching_thread};
use crate::engine::{Balance, Engine, Options, Query, Report};
use crate::game::{Position, format_moves};
use crate::records::MainLine;

const SOLVING_TIME: Duration = Duration::from_secs(60);
const SURVEY_TIME: Duration = Duration::from_secs(20);
const BALANCING_TIME: Duration = Duration::from_secs(4);
const REVIEW_TIME_A_MOVE: Duration = Duration::from_millis(400);
const REPORT_INTERVAL: Duration = Duration::from_millis(90);

pub enum Question {
    Analysis,
    Solve,
    Defences,
    Balance(Balance),
    Review(Box<MainLine>),
}

/// What a search has found since it was last asked.
#[derive(Default)]
pub struct Findings {
    pub view: Option<SearchView>,
    pub remarks: Vec<Remark>,
}

struct Job {
    kind: SearchKind,
    stop: StopSignal,
    findings: Mutex<Findings>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

pub struct Analyst {
    engine: Arc<Mutex<Engine>>,
    running: Option<(Arc<Job>, JoinHandle<()>)>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Question {
    pub fn kind(&self) -> SearchKind {
        match self {
            Self::Analysis => SearchKind::Analysis,
            Self::Solve => SearchKind::Solve,
            Self::Defences => SearchKind::Defences,
            Self::Balance(_) => SearchKind::Balance,
            Self::Review(_) => SearchKind::Review,
        }
    }
}

impl Analyst {
    pub fn new(wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        Self { engine: Arc::default(), running: None, wake }
    }

    pub fn start(
        &mut self,
        question: Question,
        position: Position,
        query: Query,
        options: Options,
    ) -> Result<()> {
        self.cancel();
        let (stop, findings, wake) = (StopSignal::default(), Mutex::default(), self.wake.clone());
        let job = Arc::new(Job { kind: question.kind(), stop, findings, wake });
        let (engine, shared) = (self.engine.clone(), job.clone());
        let thread = searching_thread().spawn(move || {
            let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
            *engine.options_mut() = options;
            let last = shared.answer(&question, &mut engine, &position, &query);
            shared.report(
                last.unwrap_or_else(|error| SearchView {
                    summary: format!("{error:#}"),
                    ..SearchView::default()
                }),
                false,
            );
        })?;
        self.running = Some((job, thread));
        Ok(())
    }

    /// Has the search end with what it has.
    pub fn hurry(&self) {
        self.running.iter().for_each(|(job, _)| job.stop.stop());
    }

    /// Ends the search, and drops its findings.
    pub fn cancel(&mut self) {
        self.hurry();
        if let Some((_, thread)) = self.running.take() {
            thread.join().ok();
        }
    }

    pub fn take_findings(&self) -> Findings {
        let take = |(job, _): &(Arc<Job>, _)| Some(std::mem::take(&mut *job.findings.lock().ok()?));
        self.running.as_ref().and_then(take).unwrap_or_default()
    }
}

impl Drop for Analyst {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Job {
    fn report(&self, view: SearchView, is_running: bool) {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner).view =
            Some(SearchView { kind: self.kind, is_running, ..view });
        (self.wake)();
    }

    fn answer(
        &self,
        question: &Question,
        engine: &mut Engine,
        position: &Position,
        query: &Query,
    ) -> Result<SearchView> {
        let (within, stop, side) =
            (|time| Limits::default().turn_time(time), &self.stop, position.side_to_move());
        let mut due = Instant::now();
        let mut report_if_due = |view: &dyn Fn() -> SearchView| {
            if Instant::now() >= due {
                due = Instant::now() + REPORT_INTERVAL;
                self.report(view(), true);
            }
        };
        let said = |summary: String| SearchView { summary, ..SearchView::default() };
        Ok(match question {
            Question::Analysis => {
                let observe = |report: &Report| report_if_due(&|| analysis(report));
                analysis(&engine.study(position, &Limits::default(), query, stop, observe)?)
            }
            Question::Solve => match engine.prove(position, &within(SOLVING_TIME), query, stop)? {
                Some(proved) => {
                    let summary =
                        format!("{side} to move: {}.", wording::proof(&proved).unwrap_or_default());
                    SearchView { lines: vec![proved], ..said(summary) }
                }
                None => said("No proof was found.".to_owned()),
            },
            Question::Defences => {
                let observe = |defences: &[Defence]| report_if_due(&|| survey(defences));
                survey(&engine.defences(position, &within(SURVEY_TIME), query, stop, observe)?)
            }
            Question::Balance(stones) => {
                let report = engine.balance(
                    position,
                    &within(BALANCING_TIME),
                    (*stones, 0.5),
                    query,
                    stop,
                )?;
                let placed = format_moves(&report.best().line[..stones.stones()], " ");
                SearchView {
                    lines: report.variations,
                    ..said(format!("The game is most even after {placed}."))
                }
            }
            Question::Review(line) => {
                let (limits, mut faults, mut done) = (&within(REVIEW_TIME_A_MOVE), 0, 0);
                Reviewer { engine, limits, stop }.review(
                    line,
                    line.imposed_moves() + 1,
                    |remark, left| {
                        (faults, done) = (faults + usize::from(remark.fault().is_some()), done + 1);
                        self.findings
                            .lock()
                            .unwrap_or_else(PoisonError::into_inner)
                            .remarks
                            .push(remark.clone());
                        let progress = Some(done as f32 / (done + left) as f32);
                        self.report(
                            SearchView {
                                progress,
                                ..said(format!("Reviewing: {left} moves to go."))
                            },
                            true,
                        );
                    },
                )?;
                said(format!("Reviewed {done} moves. Mistakes: {faults}."))
            }
        })
    }
}

fn analysis(report: &Report) -> SearchView {
    let (nodes, speed) = (report.nodes as f64 / 1e6, report.nodes_per_second() / 1000);
    let summary = format!("{nodes:.1}M nodes, {speed}k a second");
    SearchView { summary, lines: report.variations.clone(), ..SearchView::default() }
}

fn survey(defences: &[Defence]) -> SearchView {
    let lost = defences.iter().filter(|it| it.is_lost()).count();
    let mut lines: Vec<_> = defences.iter().filter_map(|it| it.proved.clone()).collect();
    lines.sort_by_key(|it| {
        it.proof.map(|proof| if proof.is_win() { (0, proof.plies()) } else { (1, !proof.plies()) })
    });
    SearchView {
        summary: format!("{lost} of {} moves lose.", defences.len()),
        lines,
        open: defences.iter().filter(|it| it.proved.is_none()).map(|it| it.point).collect(),
        ..SearchView::default()
    }
}
