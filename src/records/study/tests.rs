use super::*;
use crate::engine::tactics::Proof;
use crate::game::parse_moves;
use crate::records::findings::{Fault, Line, Verdict, Worth};
use crate::records::{Hints, Notes, Source};

fn read(text: &str) -> Record {
    Source::Text(text.to_owned()).read_one(1, Hints::default(), &mut Notes::default()).unwrap().0
}

fn line(moves: &str, worth: Worth) -> Line {
    Line { moves: parse_moves(moves).unwrap(), worth, visits: 40 }
}

fn analysis(moves: &str) -> Finding {
    let lines = vec![line(moves, Worth::Searched { win_rate: 0.25, draw_rate: 0.0 })];
    Finding::Analysis {
        side: Color::White,
        lines,
        nodes: 9,
        is_partial: false,
        has_variations: true,
    }
}

/// Three moves, with a blunder at the second and an analysis after the third.
fn study() -> Study {
    let mut study =
        Study::new(&read("(;RU[0]SZ[15];B[hh];W[ig]C[Mizi: is wrong here];B[jf]C[412ms])"));
    let played = line("i9 g7 a1", Worth::Proved(Proof::Loss(4), None));
    let best = line("h9 j7", Worth::Searched { win_rate: 0.5, draw_rate: 0.0 });
    let fault = Some(Fault::Loses);
    study.nodes[2].note(Finding::Verdict(Verdict { mover: Color::White, played, best, fault }));
    study.nodes[3].note(analysis("b2 c3"));
    study
}

fn saved(study: &Study) -> String {
    study.to_annotated_record().unwrap().to_sgf()
}

#[test]
fn findings_survive_saving_and_do_not_double() {
    let (study, text) = (study(), saved(&study()));
    assert!(text.contains("blunder: it loses by force; h9 was better") && text.contains("BM[2]"));
    assert!(text.contains(";W[hg]") && text.contains(";W[bn]") && text.contains("SBKV[75]"));
    for text in [text.clone(), text.replace('\n', "\r\n"), study.to_record().unwrap().0.to_sgf()] {
        let again = Study::new(&read(&text));
        assert_eq!(again.to_record().unwrap(), study.to_record().unwrap());
        assert_eq!(again.nodes[2].comment(), "Mizi: is wrong here");
        assert_eq!(saved(&again), saved(&study));
    }
    let line = read(&text).main_line().unwrap();
    assert_eq!((line.plies(), line.imposed_moves()), (3, 2));
}

#[test]
fn a_finding_replaces_the_last_of_its_kind_and_turns_with_the_board() {
    let mut study = Study::new(&read(&saved(&study())));
    study.nodes[3].note(analysis("d4"));
    study.transform(Symmetry::MIRROR_ROWS);
    let text = saved(&study);
    assert!(text.contains("h7 was better") && text.contains("1. d12: "), "{text}");
    assert!(!text.contains("h9") && !text.contains("b2") && !text.contains("b14"), "{text}");
    study.set_variant(crate::game::Rule::Renju.into());
    assert!(study.nodes.iter().all(|node| node.findings().is_empty()));
}

#[test]
fn what_a_person_adds_in_another_editor_is_theirs() {
    let text = saved(&study()).replace("Better than i9.", "I like this.\nBetter than i9.");
    let text = text
        .replace("was better (Black 50%)]", "was better (Black 50%)\nIndeed.]")
        .replace("BM[2]", "BM[1]");
    let again = Study::new(&read(&text));
    assert_eq!(
        (&*again.nodes[2].comment(), again.nodes[2].get("BM")),
        ("Mizi: is wrong here\n\nIndeed.", Some("1".into()))
    );
    let kept = &again.nodes[again.nodes[1].children[1]];
    assert_eq!((&*kept.comment(), kept.children.len(), again.nodes.len()), ("I like this.", 0, 5));
}

#[test]
fn findings_that_an_editor_has_left_at_another_position_are_dropped() {
    let again = Study::new(&read(&saved(&study()).replace(";B[jf]", ";B[aa]")));
    assert_eq!(again.nodes.iter().map(|it| it.findings().len()).collect::<Vec<_>>(), [0, 0, 1, 0]);
    assert_eq!(again.nodes[3].comment(), "412ms");
}
