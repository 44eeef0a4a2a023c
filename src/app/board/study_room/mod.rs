//! The analysis board: a study, its history, and the searches that are run on it.

mod advice;
mod edits;
mod explorer;
mod findings;
mod searches;
mod view;

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::messages::{Collection, NodeId, SearchKind, SearchView, StudyRequest, Update};
use crate::app::explorer::Explored;
use crate::app::jobs::{Job, Jobs, Order, Task};
use crate::app::message::say;
use crate::engine::store::Store;
use crate::engine::{Options, Query};
use crate::game::{Game, Point, Size, Step, Variant};
use crate::records::study::Study;
use crate::records::{Record, Terms};

const MAX_NODES: usize = 1_000_000;
const USUAL_LINES: usize = 5;
const MAX_LINES: usize = 20;
/// The most that a crash can cost of the study.
const SAVE_DELAY: Duration = Duration::from_millis(700);
/// A study that is only being looked through changes by its win rates, which can wait longer.
const RATE_SAVE_DELAY: Duration = Duration::from_secs(5);

pub struct StudyRoom {
    study: Study,
    /// The study before each edit, and after each that was undone. They share what is unchanged.
    past: Vec<Study>,
    future: Vec<Study>,
    /// The node whose comment is being typed, which is all one edit.
    commented: Option<NodeId>,
    /// Where the study is among the games of its file.
    pub collection: Option<Collection>,
    save_at: Option<Duration>,
    options: Options,
    jobs: Jobs,
    lines: usize,
    excluded: Vec<Point>,
    /// What is to be asked next, and the search that is shown.
    wanted: Option<Task>,
    search: SearchView,
    /// The node of each move under review, and how many have been judged, and faulted.
    reviewed: Vec<NodeId>,
    judged: [usize; 2],
    pub store: Option<Store>,
    /// The position that the explorer last showed, when that was, and what it could read of it.
    explored: Option<((u64, NodeId), Duration, Option<Explored>)>,
    notices: Vec<Update>,
    is_study_changed: bool,
    is_search_changed: bool,
}

impl StudyRoom {
    /// Takes up `record`, if there is one, at its `node`th node.
    pub fn open(record: Option<&Record>, node: NodeId, chosen: &[String]) -> Result<Self> {
        let empty = Record::empty(Terms::stated(Variant::default(), Size::default()))?;
        let mut study = Study::new(record.unwrap_or(&empty));
        study.go(node).ok();
        Ok(Self {
            study,
            past: Vec::new(),
            future: Vec::new(),
            commented: None,
            collection: None,
            save_at: None,
            options: Options::chosen(Variant::default(), chosen)?,
            jobs: Jobs::default(),
            lines: USUAL_LINES,
            excluded: Vec::new(),
            wanted: None,
            search: SearchView::default(),
            reviewed: Vec::new(),
            judged: [0; 2],
            store: None,
            explored: None,
            notices: Vec::new(),
            is_study_changed: true,
            is_search_changed: true,
        })
    }

    pub fn study_of(record: &Record) -> Result<Study> {
        ensure!(record.tree.nodes().len() <= MAX_NODES, say!("tree-full", most = MAX_NODES));
        Ok(Study::new(record))
    }

    pub fn study(&self) -> &Study {
        &self.study
    }

    pub fn is_edited(&self) -> bool {
        !self.past.is_empty() || !self.future.is_empty()
    }

    pub fn show_again(&mut self) {
        (self.is_study_changed, self.is_search_changed, self.explored) = (true, true, None);
    }

    /// Another study, with a history of its own.
    pub fn replace(&mut self, study: Study, now: Duration) {
        (self.past, self.future, self.commented, self.collection) = Default::default();
        self.study = study;
        self.leave_position(now);
    }

    /// For when the stones have changed under the searches.
    fn leave_position(&mut self, now: Duration) {
        if self.is_reviewing() {
            self.notices.push(Update::Notice { message: say!("review-stopped"), is_error: false });
        }
        self.drop_search();
        self.excluded.clear();
        self.note_change(now + SAVE_DELAY);
    }

    fn note_change(&mut self, due: Duration) {
        (self.save_at, self.is_study_changed) =
            (Some(self.save_at.map_or(due, |at| at.min(due))), true);
    }

    fn is_analysing(&self) -> bool {
        matches!(self.search.kind, SearchKind::Analysis | SearchKind::Opening)
    }

    /// The game at the current node, if that is in the middle of its opening rule.
    fn opening(&self) -> Option<Game> {
        self.study.main_line_to(self.study.current()).ok()?.opening_at(usize::MAX)
    }

    fn is_reviewing(&self) -> bool {
        self.search.kind == SearchKind::Review && self.search.is_running
    }

    fn drop_search(&mut self) {
        self.jobs.cancel();
        (self.search, self.wanted, self.is_search_changed) = (SearchView::default(), None, true);
    }

    /// A review goes on, whatever is looked at meanwhile.
    fn search_afresh(&mut self) {
        self.is_study_changed = true;
        if !self.is_reviewing() {
            self.drop_search();
        }
    }

    pub fn obey(&mut self, request: StudyRequest, now: Duration) -> Result<()> {
        let before = self.study.current();
        match request {
            StudyRequest::Analyse { lines } => {
                self.lines = lines.min(MAX_LINES);
                self.search_afresh();
            }
            StudyRequest::Exclude { at } => {
                match self.excluded.iter().position(|&it| it == at) {
                    Some(index) => drop(self.excluded.remove(index)),
                    None => self.excluded.extend(self.study.terms.size.contains(at).then_some(at)),
                }
                self.search_afresh();
            }
            StudyRequest::Solve { fours, shortest } => {
                let query = if fours { self.query().by_fours() } else { self.query() };
                self.ask(Task::Prove(if shortest { query.shortest() } else { query }));
            }
            StudyRequest::Defences => self.ask(Task::Defences(self.query())),
            StudyRequest::Balance { stones } => self.ask(Task::Balance(stones, self.query())),
            StudyRequest::Review => {
                let nodes = self.study.line();
                let line = self.study.main_line_to(nodes[nodes.len() - 1])?;
                ensure!(line.plies() > 0, say!("nothing-to-review"));
                self.remember(self.study.clone());
                self.ask(Task::Review(Box::new(line)));
                (self.reviewed, self.judged) = (self.study.move_nodes(&nodes), [0; 2]);
            }
            StudyRequest::Stop if self.search.is_running && !self.is_analysing() => {
                self.jobs.hurry()
            }
            StudyRequest::Stop => self.drop_search(),
            StudyRequest::Go { node } => self.study.go(node)?,
            StudyRequest::Step { by } => {
                self.study
                    .go_towards((self.study.path_to(before).len() - 1).saturating_add_signed(by));
            }
            StudyRequest::Variation { by } => self.go_to_sibling(by)?,
            StudyRequest::Mistake { by } => self.go_to_mistake(by)?,
            request => self.edit(request, now)?,
        }
        if self.study.current() != before {
            self.excluded.clear();
            self.note_change(now + RATE_SAVE_DELAY);
            self.search_afresh();
        }
        Ok(())
    }

    fn go_to_sibling(&mut self, by: isize) -> Result<()> {
        let current = self.study.current();
        let Some(parent) = self.study.nodes[current].parent else { return Ok(()) };
        let siblings = &self.study.nodes[parent].children;
        let place =
            siblings.iter().position(|&it| it == current).unwrap_or(0).saturating_add_signed(by);
        self.study.go(siblings[place.min(siblings.len() - 1)])
    }

    fn go_to_mistake(&mut self, by: isize) -> Result<()> {
        let (line, depth) = (self.study.line(), self.study.path_to(self.study.current()).len() - 1);
        let is_mistake = |&&id: &&NodeId| self.study.nodes[id].is_mistake();
        let found = if by < 0 {
            line[..depth].iter().rfind(is_mistake)
        } else {
            line[depth + 1..].iter().find(is_mistake)
        };
        self.study.go(*found.context(say!("no-more-mistakes"))?)
    }

    fn query(&self) -> Query {
        Query::default().lines(self.lines).exclude(self.excluded.iter().copied())
    }

    fn ask(&mut self, task: Task) {
        self.drop_search();
        self.wanted = Some(task);
    }

    /// Starts the next search. Returns the updates, and the orders for its worker.
    pub fn settle(&mut self, is_watched: bool, now: Duration) -> (Vec<Update>, Vec<Order>) {
        // What was asked for goes on with no page, but an analysis has no end.
        if !is_watched && self.search.is_running && self.is_analysing() {
            self.drop_search();
        }
        if self.search.kind == SearchKind::None && (is_watched || self.wanted.is_some()) {
            self.start_search();
        }
        let mut updates = std::mem::take(&mut self.notices);
        if is_watched && std::mem::take(&mut self.is_search_changed) {
            updates.push(Update::Search(self.search.clone()));
        }
        let explored = is_watched.then(|| self.explore(now)).flatten();
        if is_watched && std::mem::take(&mut self.is_study_changed) {
            updates.push(self.view().map_or_else(
                |error| Update::refusal(&error),
                |view| Update::Study(Box::new(view)),
            ));
        }
        updates.extend(explored);
        (updates, std::mem::take(&mut self.jobs.orders))
    }

    fn start_search(&mut self) {
        let Ok(position) = self.study.position_at(self.study.current()) else { return };
        let is_due = self.lines > 0 && position.outcome().is_none();
        // The last choice of a colour needs only the ordinary analysis.
        let has_questions = |game: &Game| !matches!(game.steps(), [(_, Step::Choice(_))]);
        let opening = self.opening().filter(|game| {
            has_questions(game) && self.wanted.is_none() && self.excluded.is_empty()
        });
        let analysis =
            if opening.is_some() { Task::Advise(self.lines) } else { Task::Study(self.query()) };
        if let Some(task) = self.wanted.take().or(is_due.then_some(analysis)) {
            let ((kind, limits), options) = (searches::terms_of(&task), self.options_now());
            self.search = SearchView { kind, is_running: true, ..SearchView::default() };
            self.is_search_changed = true;
            self.jobs.start(Job {
                task,
                game: opening.unwrap_or(position.into()),
                limits,
                options,
            });
        }
    }

    fn options_now(&self) -> Options {
        let opening = Some(self.study.terms.variant.opening)
            .filter(|it| !it.with_swap2(false).steps().is_empty());
        let mut options = self.options.clone();
        opening.into_iter().for_each(|opening| options.set_opening(opening));
        options
    }

    /// The study's text and the current node's place in it, if they are due to be saved.
    pub fn take_unsaved(&mut self, now: Duration) -> Option<(String, NodeId)> {
        self.save_at.take_if(|at| *at <= now)?;
        let saved = self.study.to_record().map(|(record, node)| (record.to_sgf(), node));
        saved.inspect_err(|error| self.notices.push(Update::refusal(error))).ok()
    }
}
