//! Writing what the searches find into the study.

use anyhow::Result;

use super::{RATE_SAVE_DELAY, SAVE_DELAY, StudyRoom, searches};
use crate::app::board::messages::{NodeId, SearchKind, SearchView};
use crate::app::review::{Judgement, Mark, Remark, taught, wording};
use crate::app::worker::{Finding, News};
use crate::engine::search::Variation;
use crate::game::{Color, Point, format_moves};
use crate::records::Record;

/// How Mizi's own line of a comment starts. A later review replaces it.
const SIGNATURE: &str = "Mizi: ";

impl StudyRoom {
    pub(super) fn take_findings(&mut self) -> Result<()> {
        self.worker.take_news().into_iter().try_for_each(|news| self.take_news(news))
    }

    fn take_news(&mut self, News { finding, is_final }: News) -> Result<()> {
        if let Finding::Remark(remark, _) = &finding {
            self.judged =
                [self.judged[0] + 1, self.judged[1] + usize::from(remark.fault().is_some())];
            self.take_remark(remark)?;
        }
        let id = self.study.current();
        let side = self.study.position_at(id)?.side_to_move();
        let view = searches::view_of(finding, side, self.judged);
        let view = SearchView { kind: self.search.kind, is_running: !is_final, ..view };
        if let (SearchKind::Analysis | SearchKind::Solve, Some(best)) =
            (view.kind, view.lines.first())
        {
            let describe = |it: &Variation| {
                format!("{}: {}", wording::standing(it, side), format_moves(taught(it), " "))
            };
            self.summaries
                .insert(id, view.lines.iter().map(describe).collect::<Vec<_>>().join("\n"));
            if self.excluded.is_empty() {
                self.set_rate(id, best, side);
            }
        }
        (self.search, self.is_search_changed) = (view, true);
        Ok(())
    }

    /// `SBKV` is where Sabaki and other editors keep Black's win rate, in percent.
    fn set_rate(&mut self, id: NodeId, variation: &Variation, mover: Color) {
        let percent = format!("{:.0}", wording::blacks_win_rate(variation, mover) * 100.0);
        if self.study.nodes[id].get("SBKV").as_ref() != Some(&percent) {
            self.study.nodes[id].set("SBKV", [percent]);
            self.note_change(RATE_SAVE_DELAY);
        }
    }

    fn take_remark(&mut self, remark: &Remark) -> Result<()> {
        let mut moves = self
            .reviewed
            .iter()
            .filter(|&&id| self.study.nodes[id].played(self.study.size).is_some());
        let (Some(&id), Some(Judgement { played, best })) =
            (moves.nth(remark.number - 1), &remark.judgement)
        else {
            return Ok(());
        };
        self.set_rate(id, played, remark.color());
        let Some(((mark, _), parent)) = remark.fault().zip(self.study.nodes[id].parent) else {
            return Ok(());
        };
        self.study.nodes[id].set("BM", [if mark == Mark::Mistake { "1" } else { "2" }]);
        let refutation = &taught(played)[1..];
        let answer = if refutation.is_empty() {
            String::new()
        } else {
            format!(" It is met by {}.", format_moves(refutation, " "))
        };
        self.sign(id, &format!("{}.{answer}", remark.advice()));

        let better = format!("the better line ({}).", wording::standing(best, remark.color()));
        self.add_lesson(parent, taught(best), &better)?;
        // After the last move, a branch would pass for more of the game.
        if self.reviewed.last() != Some(&id) {
            self.add_lesson(id, refutation, &format!("the refutation of {}.", remark.point))?;
        }
        self.note_change(SAVE_DELAY);
        Ok(())
    }

    /// The comment goes where the line leaves the game.
    fn add_lesson(&mut self, from: NodeId, line: &[Point], comment: &str) -> Result<()> {
        let added =
            self.study.add_line(from, &line.iter().copied().map(Some).collect::<Vec<_>>())?;
        let first_new = added.into_iter().find(|id| !self.reviewed.contains(id));
        first_new.into_iter().for_each(|id| self.sign(id, comment));
        Ok(())
    }

    fn sign(&mut self, id: NodeId, words: &str) {
        let node = &mut self.study.nodes[id];
        let (comment, own) = (node.get("C").unwrap_or_default(), format!("{SIGNATURE}{words}"));
        let lines: Vec<&str> =
            comment.lines().filter(|line| !line.starts_with(SIGNATURE)).chain([&*own]).collect();
        node.set("C", [lines.join("\n")]);
    }

    /// The study, with each position's latest analysis in its comment.
    pub fn export(&self) -> Result<Record> {
        let (record, _) = self.study.to_record(|id, node| {
            let (mut node, summary) = (node.clone(), self.summaries.get(&id)?);
            let comment = node.get("C").map(|comment| comment + "\n\n").unwrap_or_default();
            node.set("C", [format!("{comment}Mizi's analysis:\n{summary}")]);
            Some(node)
        })?;
        Ok(record)
    }
}
