//! Whatever is read as a record can be replayed, and reads back as it is written.

use std::path::Path;

use crate::game::{Size, Symmetry, Variant};
use crate::records::study::Study;
use crate::records::{Format, Hints, Notes, Origin, Record, openings, parse};
use crate::sys::files::decode_text;

fn read(bytes: &[u8], origin: Origin<'_>, hints: Hints) -> Vec<Record> {
    let mut records = Vec::new();
    _ = parse(bytes, origin, hints, &mut Notes::default(), &mut |record| {
        records.extend(record);
        Ok(())
    });
    records
}

fn exercise(bytes: &[u8], origin: Origin<'_>) {
    for record in read(bytes, origin, Hints::default()) {
        let line = record.main_line().expect("a record's main line has been checked");
        _ = line.position(usize::MAX);
        let sgf = record.to_sgf();
        let [again] = &read(sgf.as_bytes(), Origin::Piped, Hints::default())[..] else {
            panic!("{sgf}");
        };
        assert_eq!(again.to_sgf(), sgf);
        let mut study = Study::new(&record);
        study.transform(Symmetry::MIRROR_ROWS);
        _ = study.to_annotated_record();
        _ = record.to_bytes(Format::Lib).map(|bytes| read(&bytes, Origin::Piped, Hints::default()));

        let hints = Hints::stating(None, Some(record.terms.size));
        let lists = [Format::Psq, Format::Offsets].map(|format| {
            let text = String::from_utf8(record.to_bytes(format).ok()?).expect("it is text");
            let again = read(text.as_bytes(), Origin::Piped, hints).pop();
            let points = again.map(|it| it.main_line().expect(&text).points().collect::<Vec<_>>());
            Some(points.unwrap_or_default())
        });
        assert!(lists.iter().all(|list| *list == lists[0]), "{sgf}");
    }
}

/// Every format, and above all those with no mark: psq, rec, sav, pos, moves and openings.
pub fn any(bytes: &[u8]) {
    _ = openings::parse(&decode_text(bytes), Variant::OUTER_OPEN, Size::default());
    for origin in [Origin::File(Path::new("1_2_3_1")), Origin::Piped, Origin::Pasted] {
        exercise(bytes, origin);
    }
}

/// The mark of a format comes first, so that every input reaches its parser.
fn marked(mark: &[u8], bytes: &[u8]) {
    exercise(&[mark, bytes].concat(), Origin::Piped);
}

pub fn sgf(bytes: &[u8]) {
    marked(b"(;", bytes);
}

pub fn renlib(bytes: &[u8]) {
    marked(b"\xFFRenLib\xFF\x03\x04\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", bytes);
}

pub fn bdt(bytes: &[u8]) {
    marked(b",=[,,,88,,,]\n", bytes);
}

pub fn playok(bytes: &[u8]) {
    marked(b"[Site \"PlayOK\"]\n", bytes);
}

pub fn contest(bytes: &[u8]) {
    marked(b"{[C5]", bytes);
}

pub fn renju_net(bytes: &[u8]) {
    marked(b"<database>", bytes);
}

pub fn json_game(bytes: &[u8]) {
    marked(b"{\"version\":", bytes);
}
