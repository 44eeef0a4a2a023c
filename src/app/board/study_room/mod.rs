//! The analysis board: a study, and the searches that are run on it.

mod findings;
mod searches;
mod view;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::messages::{NodeId, SearchKind, SearchView, StudyRequest, Turning, Update};
use crate::app::worker::{Job, Task, Wake, Worker};
use crate::engine::{Options, Query};
use crate::game::{Point, Size, Symmetry, Variant};
use crate::records::study::{ROOT, Study};
use crate::records::{Hints, MainLine, Notes, Record, Source, Terms, limit_of, parse_points};
use crate::sys::files::Output;

const MAX_NODES: usize = 1_000_000;
const USUAL_LINES: usize = 5;
const MAX_LINES: usize = 20;
const MAX_COMMENT_BYTES: usize = 1 << 16;
/// The most that a crash can cost of the study.
const SAVE_DELAY: Duration = Duration::from_millis(700);
/// A study that is only being looked through changes by its win rates, which can wait longer.
const RATE_SAVE_DELAY: Duration = Duration::from_secs(5);

pub struct StudyRoom {
    study: Study,
    /// The study before the latest change that lost part of it.
    earlier: Option<Study>,
    file: Output,
    save_at: Option<Instant>,
    saved_node: usize,
    options: Options,
    worker: Worker,
    lines: usize,
    excluded: Vec<Point>,
    /// What is to be asked next, and the search that is shown.
    wanted: Option<Task>,
    search: SearchView,
    /// The node of each move under review, and how many moves have been judged, and faulted.
    reviewed: Vec<NodeId>,
    judged: [usize; 2],
    is_study_changed: bool,
    is_search_changed: bool,
}

fn empty(variant: Variant, size: Size) -> Result<Record> {
    Record::from_line(&MainLine::new(Terms::stated(variant, size)))
}

impl StudyRoom {
    /// Takes up the study in `file`, if there is one, at its `node`th node.
    pub fn open(file: Output, node: usize, chosen: &[String], wake: Wake) -> Result<Self> {
        let record = match file.holds_something() {
            true => {
                Source::File(file.path().to_owned())
                    .read_one(1, Hints { is_own: true, ..Hints::default() }, &mut Notes::default())?
                    .0
            }
            false => empty(Variant::default(), Size::default())?,
        };
        let (mut study, options) =
            (Study::new(&record), Options::chosen(Variant::default(), chosen)?);
        study.go(node).ok();
        Ok(Self {
            saved_node: study.current(),
            study,
            earlier: None,
            file,
            save_at: None,
            options,
            worker: Worker::new(wake),
            lines: USUAL_LINES,
            excluded: Vec::new(),
            wanted: None,
            search: SearchView::default(),
            reviewed: Vec::new(),
            judged: [0; 2],
            is_study_changed: true,
            is_search_changed: true,
        })
    }

    pub fn terms(&self) -> Terms {
        self.study.terms
    }

    pub fn is_empty(&self) -> bool {
        self.study.nodes[ROOT].children.is_empty()
    }

    pub fn export(&self) -> Result<Record> {
        self.study.to_annotated_record()
    }

    pub fn saved_node(&self) -> usize {
        self.saved_node
    }

    pub fn show_again(&mut self) {
        (self.is_study_changed, self.is_search_changed) = (true, true);
    }

    pub fn load(&mut self, record: &Record) -> Result<()> {
        ensure!(
            record.tree.nodes().len() <= MAX_NODES,
            "the board takes trees of up to {MAX_NODES} nodes"
        );
        self.replace(Study::new(record));
        Ok(())
    }

    fn replace(&mut self, study: Study) {
        self.earlier = Some(std::mem::replace(&mut self.study, study));
        self.drop_search();
        self.excluded.clear();
        self.note_change(SAVE_DELAY);
    }

    fn note_change(&mut self, delay: Duration) {
        let due = Instant::now() + delay;
        (self.save_at, self.is_study_changed) =
            (Some(self.save_at.map_or(due, |at| at.min(due))), true);
    }

    /// The thread is only waited for later, so that the page is not kept waiting too.
    fn drop_search(&mut self) {
        self.worker.hurry();
        (self.search, self.wanted, self.is_search_changed) = (SearchView::default(), None, true);
    }

    pub fn obey(&mut self, request: StudyRequest) -> Result<()> {
        let before = self.study.current();
        match request {
            StudyRequest::Analyse { lines } => {
                (self.lines, self.is_study_changed) = (lines.min(MAX_LINES), true);
                self.drop_search();
            }
            StudyRequest::Exclude { at } => {
                match self.excluded.iter().position(|&it| it == at) {
                    Some(index) => drop(self.excluded.remove(index)),
                    None => self.excluded.extend(self.study.terms.size.contains(at).then_some(at)),
                }
                self.is_study_changed = true;
                self.drop_search();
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
                ensure!(line.plies() > 0, "there are no moves to review");
                self.ask(Task::Review(Box::new(line)));
                (self.reviewed, self.judged) = (self.study.move_nodes(&nodes), [0; 2]);
            }
            StudyRequest::Stop
                if self.search.is_running && self.search.kind != SearchKind::Analysis =>
            {
                self.worker.hurry()
            }
            StudyRequest::Stop => self.drop_search(),
            StudyRequest::Go { node } => self.study.go(node)?,
            StudyRequest::Step { by } => {
                self.study
                    .go_towards((self.study.path_to(before).len() - 1).saturating_add_signed(by));
            }
            StudyRequest::Variation { by } => self.go_to_sibling(by)?,
            StudyRequest::Mistake { by } => self.go_to_mistake(by)?,
            request => self.edit(request)?,
        }
        if self.study.current() != before {
            self.excluded.clear();
            self.note_change(RATE_SAVE_DELAY);
            if !(self.search.kind == SearchKind::Review && self.search.is_running) {
                self.drop_search();
            }
        }
        Ok(())
    }

    fn edit(&mut self, request: StudyRequest) -> Result<()> {
        let changed = || self.study.clone();
        match request {
            StudyRequest::NewStudy { rule, size } => self.load(&empty(rule, size)?)?,
            StudyRequest::Rule { rule } => {
                let mut study = changed();
                study.set_variant(rule);
                self.replace(study);
            }
            StudyRequest::Transform { how } => {
                let (mut study, size) = (changed(), self.study.terms.size);
                study.transform(match how {
                    Turning::Rotate => Symmetry::rotation(size),
                    Turning::Mirror => Symmetry::MIRROR_COLUMNS,
                    Turning::Flip => Symmetry::MIRROR_ROWS,
                });
                self.replace(study);
            }
            StudyRequest::Remove => {
                let mut study = changed();
                study.remove()?;
                self.replace(study);
            }
            StudyRequest::Restore => {
                let earlier = self.earlier.take().context("there is nothing to restore")?;
                self.replace(earlier);
            }
            StudyRequest::Play { moves, stay } => {
                let is_pass = moves.trim().eq_ignore_ascii_case("pass");
                let moves = if is_pass {
                    vec![None]
                } else {
                    parse_points(&moves)?.into_iter().map(Some).collect()
                };
                ensure!(self.study.nodes.len() + moves.len() <= MAX_NODES, "the tree is full");
                let added = self.study.add_line(self.study.current(), &moves)?;
                added.last().filter(|_| !stay).map_or(Ok(()), |&last| self.study.go(last))?;
            }
            StudyRequest::Follow { from, moves } => {
                ensure!(self.study.nodes.len() + moves.len() <= MAX_NODES, "the tree is full");
                let here = self.study.current();
                self.study.go(from)?;
                let added = self.study.add_line(from, &Vec::from_iter(moves.into_iter().map(Some)));
                let added = added.inspect_err(|_| drop(self.study.go(here)))?;
                // Stepping forward then follows the line.
                added.last().map_or(Ok(()), |&last| self.study.go(last))?;
                self.study.go(added.into_iter().find(|&id| id != here).unwrap_or(here))?;
            }
            StudyRequest::Promote => self.study.promote(),
            StudyRequest::Comment { node, text } => {
                ensure!(
                    text.len() <= MAX_COMMENT_BYTES,
                    "a comment has at most {MAX_COMMENT_BYTES} bytes"
                );
                let node =
                    self.study.nodes.get_mut(node).context("that move is no longer in the tree")?;
                node.set_comment(&text);
            }
            StudyRequest::Edit { at, color } => {
                self.study.edit(at, color).map(|()| self.drop_search())?
            }
            StudyRequest::ToMove { color } => {
                self.study.set_side(color).map(|()| self.drop_search())?
            }
            _ => {}
        }
        self.note_change(SAVE_DELAY);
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
        self.study.go(*found.context("there are no more mistakes that way")?)
    }

    fn query(&self) -> Query {
        Query::default().lines(self.lines).exclude(self.excluded.iter().copied())
    }

    fn ask(&mut self, task: Task) {
        self.drop_search();
        self.wanted = Some(task);
    }

    /// Takes in what the search has found, and starts the next one. With no page, none runs.
    pub fn advance(&mut self, is_watched: bool) -> Result<()> {
        if !is_watched && self.search.is_running {
            self.drop_search();
        }
        if self.search.kind != SearchKind::None {
            self.take_findings()?;
        } else if is_watched {
            let position = self.study.position_at(self.study.current())?;
            let is_due = self.lines > 0 && position.outcome().is_none();
            if let Some(task) = self.wanted.take().or(is_due.then(|| Task::Study(self.query()))) {
                let ((kind, limits), options) = (searches::terms_of(&task), self.options_now());
                self.search = SearchView { kind, is_running: true, ..SearchView::default() };
                self.is_search_changed = true;
                self.worker.start(Job { task, game: position.into(), limits, options })?;
            }
        }
        self.save(false)
    }

    fn options_now(&self) -> Options {
        let opening = Some(self.study.terms.variant.opening).filter(|it| it.starts_outside());
        let mut options = self.options.clone();
        opening.into_iter().for_each(|opening| options.set_opening(opening));
        options
    }

    pub fn save(&mut self, is_closing: bool) -> Result<()> {
        if self.save_at.take_if(|at| is_closing || *at <= Instant::now()).is_some() {
            let (record, node) = self.study.to_record()?;
            self.file.write(record.to_sgf(), limit_of(Some(self.file.path())))?;
            self.saved_node = node;
        }
        Ok(())
    }

    pub fn take_updates(&mut self) -> Result<Vec<Update>> {
        let mut updates = Vec::new();
        if std::mem::take(&mut self.is_search_changed) {
            updates.push(Update::Search(self.search.clone()));
        }
        if std::mem::take(&mut self.is_study_changed) {
            updates.push(Update::Study(Box::new(self.view()?)));
        }
        Ok(updates)
    }
}
