//! Noting in the study what the searches find.

use std::time::Duration;

use super::{RATE_SAVE_DELAY, SAVE_DELAY, StudyRoom, advice, searches};
use crate::app::board::messages::{SearchKind, SearchView};
use crate::app::jobs::{Answer, News};
use crate::app::review::Remark;
use crate::game::{Action, Step};
use crate::records::findings::Finding;

impl StudyRoom {
    pub fn hear(&mut self, news: News, now: Duration) {
        let (id, is_wanted, News { answer, is_final, .. }) =
            (self.study.current(), self.jobs.wants(&news), news);
        let Some(position) = is_wanted.then(|| self.study.position_at(id).ok()).flatten() else {
            return;
        };
        let side = position.side_to_move();
        let nodes = if let Answer::Lines(report) = &answer { report.nodes } else { 0 };
        if let Answer::Remark(remark, _) = &answer {
            self.take_remark(remark, now);
        }
        if let Answer::Rulings(rulings) = &answer {
            self.judged[1] += rulings.iter().filter(|it| it.is_mistake()).count();
            self.study.note_rulings(&self.reviewed, rulings);
            return self.note_change(now + SAVE_DELAY);
        }
        let view = searches::view_of(answer, side, self.judged);
        let mut view = SearchView { kind: self.search.kind, is_running: !is_final, ..view };
        if let (SearchKind::Analysis, Some((holder, Step::Choice(_)))) =
            (view.kind, self.opening().and_then(|it| it.expected()))
        {
            let take = |rate: f32| {
                advice::advised(
                    holder,
                    Action::Take(if rate < 0.5 { !side } else { side }),
                    rate.max(1.0 - rate),
                )
            };
            view.advice.extend(view.lines.first().and_then(|it| it.win_rate()).map(take));
        }
        let (lines, is_partial, has_variations) =
            (view.lines.clone(), !self.excluded.is_empty(), false);
        let finding = match view.kind {
            _ if lines.is_empty() => None,
            SearchKind::Analysis => {
                Some(Finding::Analysis { side, lines, nodes, is_partial, has_variations })
            }
            SearchKind::Solve => Some(Finding::Proof { side, lines }),
            _ => None,
        };
        if let Some(finding) = finding {
            let node = &mut self.study.nodes[id];
            let percent = |rate: Option<f32>| rate.map(|rate| (rate * 100.0).round());
            let before = percent(node.blacks_win_rate());
            node.note(finding);
            if is_final || percent(node.blacks_win_rate()) != before {
                self.note_change(now + RATE_SAVE_DELAY);
            }
        }
        (self.search, self.is_search_changed) = (view, true);
    }

    fn take_remark(&mut self, remark: &Remark, now: Duration) {
        self.judged = [self.judged[0] + 1, self.judged[1] + usize::from(remark.fault().is_some())];
        if let (Some(&id), Some(verdict)) = (self.reviewed.get(remark.number - 1), &remark.verdict)
        {
            self.study.nodes[id].note(Finding::Verdict(verdict.clone()));
            self.note_change(now + SAVE_DELAY);
        }
    }
}
