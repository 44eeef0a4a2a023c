//! Proofs on request. None of this reads or changes the tree and the tables that the engine keeps.

use super::query::{GameOver, Query, QueryError};
use super::{Engine, ProofTree};
use crate::engine::search::{Budget, Defence, Limits, Prover, Settings, StopSignal, Variation};
use crate::engine::tactics::Proof;
use crate::game::{IllegalMove, Point, Position};
use crate::sys::files::MEGABYTE;

const SOLVER_BYTES_PER_SECOND: f64 = 32e6;

impl Engine {
    /// Tries to prove that the side to move wins or loses. `None` means unknown.
    ///
    /// It neither reads nor changes what the engine remembers of earlier searches, its store aside.
    pub fn solve(
        &self,
        position: &Position,
        limits: &Limits,
    ) -> Result<Option<Variation>, GameOver> {
        position.outcome().map_or(Ok(()), |outcome| Err(GameOver(outcome)))?;
        Ok(self.prove(position, limits, &Query::default(), &StopSignal::default()).ok().flatten())
    }

    /// As [`Engine::solve`], on the terms of `query`, and until `stop` is set.
    pub fn prove(
        &self,
        position: &Position,
        limits: &Limits,
        query: &Query,
        stop: &StopSignal,
    ) -> Result<Option<Variation>, QueryError> {
        Ok(self.proof_tree(position, limits, query, stop, false)?.map(|tree| tree.main))
    }

    pub(crate) fn proof_tree(
        &self,
        position: &Position,
        limits: &Limits,
        query: &Query,
        stop: &StopSignal,
        has_sidelines: bool,
    ) -> Result<Option<ProofTree>, QueryError> {
        let allowed = self.allowed_moves(position, query)?;
        #[cfg(feature = "app")]
        if !has_sidelines
            && !query.is_shortest
            && query.defences.is_empty()
            && let Some(main) = self.stored_proof(position.board(), &allowed)
            && (!query.is_by_fours || main.attack == Some(crate::engine::search::Attack::Fours))
        {
            return Ok(Some(ProofTree { main, sidelines: Vec::new() }));
        }
        self.with_prover(position, limits, query, stop, |prover| {
            let Some(mut main) = prover.solve(&allowed) else { return Ok(None) };
            if query.is_shortest {
                main = prover.shortest(main, &allowed);
            }
            #[cfg(feature = "app")]
            self.remember_proof(position, &main);
            // The proof may have used up the limits, and what follows mostly reads it back.
            prover.budget = Budget::new(limits, position.board(), &self.solver_settings(), stop);
            let Some(main) = follow(prover, position, main, &query.defences)? else {
                return Ok(None);
            };
            let sidelines = if has_sidelines { prover.sidelines(&main) } else { Vec::new() };
            Ok(Some(ProofTree { main: main.with_attack(position.board()), sidelines }))
        })
    }

    /// Every legal move that `query` allows, each proved to lose or to win, or else still open.
    /// The likeliest come first. `observe` is shown them all whenever one more is settled.
    pub fn defences(
        &self,
        position: &Position,
        limits: &Limits,
        query: &Query,
        stop: &StopSignal,
        mut observe: impl FnMut(&[Defence]),
    ) -> Result<Vec<Defence>, QueryError> {
        let legal = self.allowed_moves(position, query)? & position.board().legal_moves();
        let relay = |defences: &[Defence]| {
            observe(defences);
            false
        };
        let mut defences =
            self.with_prover(position, limits, query, stop, |it| it.survey(&legal, false, relay));
        for defence in &mut defences {
            defence.proved = defence.proved.take().map(|it| it.with_attack(position.board()));
        }
        #[cfg(feature = "app")]
        self.remember_defences(position, &defences);
        Ok(defences)
    }

    fn solver_settings(&self) -> Settings {
        Settings { move_overhead_ms: 0, clock_by_position: false, ..self.options.search.clone() }
    }

    fn with_prover<T>(
        &self,
        position: &Position,
        limits: &Limits,
        query: &Query,
        stop: &StopSignal,
        ask: impl FnOnce(&mut Prover<'_>) -> T,
    ) -> T {
        let (board, settings) = (position.board().clone(), self.solver_settings());
        let budget = Budget::new(limits, &board, &settings, stop);
        // A table that is far too large for the time only costs page faults.
        let fillable = limits
            .turn_time
            .map_or(usize::MAX, |time| (time.as_secs_f64() * SOLVER_BYTES_PER_SECOND) as usize);
        let bytes = self.table_bytes().min(fillable.max(MEGABYTE as usize));
        let mut prover = Prover::new(board, self.options.evaluator(), &settings, budget, bytes);
        prover.is_by_fours = query.is_by_fours;
        #[cfg(feature = "app")]
        self.brief(&mut prover);
        log::debug!("solving with {} MB of tables", bytes as u64 / MEGABYTE);
        ask(&mut prover)
    }
}

/// The line of `proved` in which the loser plays `defences`.
fn follow(
    prover: &mut Prover<'_>,
    position: &Position,
    mut proved: Variation,
    defences: &[Point],
) -> Result<Option<Variation>, IllegalMove> {
    let first = usize::from(proved.proof.is_some_and(Proof::is_win));
    for (turn, &defence) in defences.iter().enumerate() {
        let before = proved.line.get(..first + 2 * turn).ok_or(IllegalMove::GameOver(defence))?;
        let (moves, mut game) = ([before, &[defence]].concat(), position.clone());
        moves.iter().try_for_each(|&point| game.play(point))?;
        let answer = match (game.outcome(), proved.proof) {
            // The defence is a foul.
            (Some(_), Some(Proof::Win(_))) => {
                Some(Variation::proved(moves.clone(), Proof::Win(moves.len() as u16)))
            }
            (Some(_), _) => Some(Variation::proved(moves.clone(), Proof::Loss(moves.len() as u16))),
            (None, _) => prover.solve_after(&moves),
        };
        let Some(answer) = answer else { return Ok(None) };
        proved = answer;
    }
    Ok(Some(proved))
}
