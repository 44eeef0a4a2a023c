//! The engine's store, and what the solver takes from it and gives to it.

use std::sync::Arc;

use super::Engine;
use super::scribe::{FIRST_INTERIM, Scribe, proved, save_if_free};
use crate::engine::options::TOP_LEVEL;
use crate::engine::search::{Defence, Prover, Recall, Recalled, Variation};
use crate::engine::store::{Entry, Store, proved_at};
use crate::engine::tactics::{Proof, Replies};
use crate::game::{Bitboard, Board, Key, Position, Threat};

impl Engine {
    /// A lower level does without, as it would play above its strength.
    pub(crate) fn store(&self) -> Option<&Store> {
        let is_used = self.options.reads_store && self.options.level == TOP_LEVEL;
        self.options.store.as_ref().filter(|_| is_used)
    }

    pub(super) fn recall(&self) -> Option<Arc<dyn Recall>> {
        self.store().map(|store| Arc::new(store.clone()) as _)
    }

    pub(crate) fn save_if_free(&self) {
        self.store().into_iter().for_each(save_if_free);
    }

    /// Closes the store, unless another engine has it too.
    pub(crate) fn set_aside_store(&mut self) {
        self.options.store = None;
        self.searcher.iter_mut().for_each(|(_, searcher)| searcher.store = None);
    }

    /// For a search of `position` among `moves`.
    pub(super) fn scribe<'a>(&self, position: &'a Position, moves: Bitboard) -> Scribe<'a> {
        let store = self.store().and_then(|it| Some((it.clone(), Key::of(position.board())?)));
        let net = store
            .as_ref()
            .and_then(|_| self.options.eval_source.net())
            .map_or(0, |it| it.checksum as u32);
        let is_whole = store.is_some() && (position.board().legal_moves() - moves).is_empty();
        Scribe {
            store,
            writes: self.options.writes_store,
            position,
            is_whole,
            net,
            due: FIRST_INTERIM,
        }
    }

    /// The solver's loss is always the position's, whatever moves were allowed.
    pub(super) fn remember_proof(&self, position: &Position, found: &Variation) {
        let own = proved(found).map(Entry::from);
        self.scribe(position, Bitboard::EMPTY).note(own, std::slice::from_ref(found), |_| None);
        self.save_if_free();
    }

    pub(super) fn remember_defences(&self, position: &Position, defences: &[Defence]) {
        let lines: Vec<_> = defences.iter().filter_map(|it| it.proved.clone()).collect();
        self.scribe(position, Bitboard::EMPTY).note(None, &lines, |_| None);
        self.save_if_free();
    }

    /// A stored win that starts with one of `allowed`, or a stored loss.
    pub(super) fn stored_proof(&self, board: &Board, allowed: &Bitboard) -> Option<Variation> {
        let found = self.store()?.read(|backend| proved_at(backend, board, allowed)).ok()??;
        Some(Variation::proved(found.line, found.proof).with_attack(board))
    }

    /// Tells the solver which of the defences are refuted already, and how.
    pub(super) fn brief(&self, prover: &mut Prover<'_>) {
        let Some(store) = self.store() else { return };
        let mut board = prover.board.clone();
        let fives = board.threat_points(board.side(), Threat::Five);
        for (point, recalled) in store.after(&board, &(Replies::complete(&board).points - fives)) {
            board.make(point);
            if matches!(recalled, Recalled::Proof(Proof::Win(_)))
                && let Some(win) = self.stored_proof(&board, board.empty_points())
            {
                prover.take_win(&board, &win);
            }
            board.unmake();
        }
    }
}
