//! Positions that settings are tried on. A long search of its own judges each move that one chooses.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::arena::jobs::job_rng;
use crate::engine::search::{Limits, Mode};
use crate::engine::{Engine, Options};
use crate::game::{Point, Position, Rule, Size};
use crate::learn::dataset::{self, Reader};
use crate::learn::game::{SelfPlayGame, Turn};
use crate::sys::files::checksum;

/// A worse move counts as this, or a few blunders would drown the rest.
pub const MOST_LOSS: f32 = 0.2;
/// In a game that is as good as won or drawn, all moves are alike.
const MOST_LEAD: f32 = 0.36;
const MOST_DRAW_RATE: f32 = 0.45;
/// A position is hard if searches with their effort halved so many times disagree in it.
const SIFTING_HALVINGS: [usize; 2] = [4, 2];
/// The nodes that judge a move, for each of those that chose it.
const JUDGE_FACTOR: u64 = 8;
/// More than any run can search. No further game is read.
const MOST_PROBLEMS: usize = 1_000_000;
/// The positions that are drawn in search of a hard one.
const DRAWS: usize = 20;

/// A setting, and the effort that it gets.
pub struct Trial {
    pub options: Options,
    pub limits: Limits,
}

impl Trial {
    pub fn by_nodes(options: &Options, nodes: u64) -> Self {
        Self { options: options.with_small_tables(nodes), limits: Limits::default().nodes(nodes) }
    }

    fn choose(&self, position: &Position, halvings: usize) -> Result<Point> {
        let limits = (0..halvings).fold(self.limits.clone(), |limits, _| limits.halved());
        Ok(Engine::new(self.options.clone()).search(position, &limits)?.best_move())
    }
}

pub struct Judge(Trial);

impl Judge {
    /// For the moves of searches of about `nodes`. Alpha-beta's win rates are on another scale, and
    /// an early stop would spare some moves the scrutiny that others get.
    pub fn new(options: &Options, nodes: u64) -> Self {
        let mut trial = Trial::by_nodes(options, nodes.saturating_mul(JUDGE_FACTOR));
        (trial.options.search.mode, trial.options.search.clock_by_position) = (Mode::Mcts, false);
        Self(trial)
    }

    fn win_rate(&self, mut position: Position, point: Point) -> Result<f32> {
        let (Self(Trial { options, limits }), mover) = (self, position.side_to_move());
        position.play(point)?;
        Ok(match position.outcome() {
            Some(outcome) => outcome.winner().map_or(0.5, |winner| f32::from(winner == mover)),
            None => 1.0 - Engine::new(options.clone()).search(&position, limits)?.best().win_rate,
        })
    }
}

/// An open position, and what has been found out about it.
pub struct Problem {
    /// A board is large, so it is set up only while it is searched.
    moves: Vec<Point>,
    rule: Rule,
    size: Size,
    /// The same for all the positions of one opening.
    pub family: u32,
    is_hard: OnceLock<bool>,
    win_rates: Mutex<BTreeMap<Point, f32>>,
}

impl Problem {
    /// Those of these data sets, in a fixed order that any first few are a fair sample of.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut problems = Vec::new();
        for path in dataset::files(paths)? {
            let (mut reader, name) = (Reader::open(&path)?, || path.display().to_string());
            while problems.len() < MOST_PROBLEMS
                && let Some(game) = reader.next_game().with_context(name)?
            {
                problems.extend(Self::all_of(&game).with_context(name)?);
            }
        }
        problems.shuffle(&mut job_rng(0, 0));
        Ok(problems)
    }

    /// What tells one list of problems from another.
    pub fn fingerprint(problems: &[Self]) -> String {
        let add = |sum: u64, Self { moves, rule, size, .. }: &Self| {
            let points = moves.iter().flat_map(|it| [it.x(), it.y()]);
            let facts = points.chain([size.width(), size.height()]).map(|it| it as u8);
            checksum(&Vec::from_iter(
                facts.chain(rule.to_string().into_bytes()).chain(sum.to_le_bytes()),
            ))
        };
        format!("{} positions, {:08x}", problems.len(), problems.iter().fold(0, add) as u32)
    }

    fn all_of(game: &SelfPlayGame) -> Result<Vec<Self>> {
        let (rule, size) = game.field()?;
        let is_open = |(_, turn): &(usize, &Turn)| {
            turn.choices.len() > 1
                && (turn.win_rate.get() - 0.5).abs() < MOST_LEAD
                && turn.draw_rate.get() <= MOST_DRAW_RATE
        };
        let problem = |(index, _): (usize, &Turn)| Self {
            moves: game.moves_before(index).collect(),
            rule,
            size,
            family: game.family,
            is_hard: OnceLock::new(),
            win_rates: Mutex::default(),
        };
        Ok(game.turns.iter().enumerate().filter(is_open).map(problem).collect())
    }

    /// One that is hard for `trial`, if a few draws find one.
    pub fn draw_hard<'a>(
        problems: &'a [Self],
        trial: &Trial,
        rng: &mut impl Rng,
    ) -> Result<Option<&'a Self>> {
        for problem in (0..DRAWS).filter_map(|_| problems.choose(rng)) {
            if problem.is_hard(std::slice::from_ref(trial))? {
                return Ok(Some(problem));
            }
        }
        Ok(None)
    }

    /// The first answer stands. Every trial has the same say in it, so the choice favours none.
    pub fn is_hard(&self, trials: &[Trial]) -> Result<bool> {
        if let Some(&is_hard) = self.is_hard.get() {
            return Ok(is_hard);
        }
        let (position, mut first) = (self.position()?, None);
        for halvings in SIFTING_HALVINGS {
            for trial in trials {
                let point = trial.choose(&position, halvings)?;
                if *first.get_or_insert(point) != point {
                    return Ok(*self.is_hard.get_or_init(|| true));
                }
            }
        }
        Ok(*self.is_hard.get_or_init(|| false))
    }

    /// The win rate that each trial's move gives away, beside the best of those moves.
    pub fn losses(&self, trials: &[Trial], judge: &Judge) -> Result<Vec<f32>> {
        let position = self.position()?;
        let points: Vec<_> =
            trials.iter().map(|trial| trial.choose(&position, 0)).collect::<Result<_>>()?;
        if points.iter().all(|&point| point == points[0]) {
            return Ok(vec![0.0; points.len()]);
        }
        let mut known = self.win_rates.lock().unwrap_or_else(PoisonError::into_inner);
        for &point in &points {
            if let Entry::Vacant(entry) = known.entry(point) {
                entry.insert(judge.win_rate(position.clone(), point)?);
            }
        }
        let best = points.iter().map(|point| known[point]).fold(0.0, f32::max);
        Ok(points.iter().map(|point| (best - known[point]).min(MOST_LOSS)).collect())
    }

    fn position(&self) -> Result<Position> {
        Ok(Position::from_moves(self.rule, self.size, &self.moves)?)
    }
}
