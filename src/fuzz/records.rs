//! Whatever is read as a record can be replayed, and reads back as it is written.

use std::path::Path;

use crate::game::{Size, Variant};
use crate::records::{Assumed, Dropped, Format, Notes, Origin, Record, openings, parse};
use crate::sys::files::decode_text;

fn read(bytes: &[u8], origin: Origin<'_>, assumed: Assumed) -> Vec<Record> {
    let mut records = Vec::new();
    _ = parse(bytes, origin, assumed, &mut Notes::default(), &mut |record| {
        records.extend(record);
        Ok(())
    });
    records
}

fn exercise(bytes: &[u8], origin: Origin<'_>) {
    for record in read(bytes, origin, Assumed::default()) {
        let line = record.main_line().expect("a record's main line has been checked");
        _ = line.position(usize::MAX);
        let sgf = record.to_sgf();
        let [again] = &read(sgf.as_bytes(), Origin::Piped, Assumed::default())[..] else {
            panic!("{sgf}");
        };
        assert_eq!(again.to_sgf(), sgf);
        record.clone().flip();

        let assumed = Assumed { size: Some(record.size), ..Assumed::default() };
        let lists = [Format::Pos, Format::Psq, Format::Offsets].map(|format| {
            let mut text = String::new();
            record.write(format, &mut text, &mut Dropped::default()).ok()?;
            let again = read(text.as_bytes(), Origin::Piped, assumed).pop();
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
