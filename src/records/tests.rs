use std::path::Path;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt, SeedableRng};

use super::points;
use super::study::Study;
use super::*;
use crate::game::naive::random_game;
use crate::game::{Action, Color, Point, Rule, Size, Symmetry, Variant, format_moves};

fn read_as(bytes: &[u8], origin: Origin<'_>, hints: Hints) -> Result<(Vec<Record>, String)> {
    let (mut records, mut notes) = (Vec::new(), Notes::default());
    parse(bytes, origin, hints, &mut notes, &mut |record| record.map(|it| records.push(it)))?;
    Ok((records, notes.iter().collect()))
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    let read = read_as(bytes.as_ref(), Origin::File(Path::new("game")), Hints::default());
    read.unwrap_or_else(|error| panic!("{error:#}: {}", bytes.as_ref().escape_ascii())).0
}

fn line(bytes: impl AsRef<[u8]>) -> MainLine {
    let [record] = &read(bytes)[..] else { panic!("not one game") };
    record.main_line().unwrap()
}

fn moves(record: &Record) -> String {
    format_moves(&record.main_line().unwrap().points().collect::<Vec<_>>(), "")
}

fn games(text: &str) -> Vec<String> {
    read(text).iter().map(moves).collect()
}

fn error_of(bytes: impl AsRef<[u8]>) -> String {
    format!("{:#}", read_as(bytes.as_ref(), Origin::Piped, Hints::default()).unwrap_err())
}

fn notes_of(bytes: impl AsRef<[u8]>) -> String {
    read_as(bytes.as_ref(), Origin::Piped, Hints::default()).unwrap().1
}

/// The text, and what was dropped.
fn export(record: &Record, format: Format) -> (String, String) {
    let mut writer = Writer::new(format, false);
    writer.add(record).unwrap();
    (String::from_utf8(writer.take().unwrap()).unwrap(), writer.dropped.to_string())
}

/// Its SGF on one line, without the header.
fn body(record: &Record) -> String {
    let header = regex_lite::Regex::new(r"FF\[4\].*?SZ\[15\](MIZITERMS\[.*?\])?").unwrap();
    header.replace(&record.to_sgf(), "").replace('\n', "")
}

fn flipped(record: &Record) -> Record {
    let mut study = Study::new(record);
    study.transform(Symmetry::MIRROR_ROWS);
    study.to_record().unwrap().0
}

/// A game in each text format, as that format's own program lays it out.
fn texts(moves: &[Point], size: Size) -> Vec<String> {
    let each = |show: &dyn Fn(usize, Point) -> String| -> String {
        moves.iter().enumerate().map(|(ply, &point)| show(ply, point)).collect()
    };
    let numbered = each(&|ply, point| match ply % 6 {
        0 | 2 | 4 => format!("{}. {point} ", ply / 2 + 1),
        5 => format!("{point}\n"),
        _ => format!("{point} "),
    });
    let record =
        Record::from_line(&MainLine::of_moves(Terms::default().stating(None, Some(size)), moves))
            .unwrap();
    let (width, height, count) = (size.width(), size.height(), moves.len());
    let column = |point: Point| char::from(b'A' + point.x() as u8);
    let mut texts = vec![
        format!("a\nb\n{}", each(&|ply, point| format!("{},{},{ply}\n", point.x(), point.y()))),
        format!(
            "{height}\n{width}\n{count}\n{}",
            each(&|_, point| format!("{} {}\n", height - 1 - point.y(), point.x()))
        ),
        format!("[Black \"a\"]\n[White \"b\"]\n\n{numbered} 1-0\n"),
        format!(
            "{{[C5][a][b][][2024.01.01 x][y]{}}}",
            each(&|ply, at| format!(";{}({},{})", ["B", "W"][ply % 2], column(at), at.y() + 1))
        ),
        numbered,
    ];
    if size == Size::default() {
        let moves = format_moves(moves, " ");
        let hexadecimal = each(&|_, at| format!("{:X}{:X}", at.x() + 1, at.y() + 1));
        texts.push(format!("Cup,2020=[a,b,+,{hexadecimal},?,-,]\n"));
        texts.push(format!(
            "<database>\n<game id=\"1\">\n<move>{moves}</move>\n</game>\n</database>"
        ));
    }
    let formats = [Format::Pos, Format::Psq, Format::Sgf, Format::Offsets];
    texts.extend(formats.map(|format| export(&record, format).0));
    texts
}

#[test]
fn every_text_format_reads_the_same_however_it_was_saved() {
    for seed in 0..24 {
        let size = Size::new(22 - seed % 9, 14 + seed % 7).unwrap();
        let size = if seed % 3 == 0 { Size::default() } else { size };
        let game = random_game(Rule::Renju, size, 1 + 3 * seed, seed as u64);
        for text in texts(game.moves(), size) {
            let spaced = format!("\n {}", text.replace('\n', " \n\n").replace(',', " ,\t"));
            let utf16 = "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
            let mut forms = [
                text.to_uppercase(),
                text.to_lowercase(),
                text.replace('\n', "\r\n"),
                text.replace('\n', "\r"),
                format!("\u{FEFF}{text}\u{1A}"),
                format!("Club night\n\n{text}"),
                text.trim_end().to_owned(),
                spaced,
            ]
            .map(String::into_bytes)
            .to_vec();
            forms.push(utf16.flat_map(u16::to_le_bytes).collect());
            for form in forms {
                let hints = Hints::stating(None, Some(size));
                let shown = form.escape_ascii();
                let read = read_as(&form, Origin::File(Path::new("game")), hints);
                let (read, _) = read.unwrap_or_else(|error| panic!("{error:#}: {shown}"));
                let read: Vec<_> = read.iter().map(|it| (it.terms.size, moves(it))).collect();
                assert_eq!(read, [(size, format_moves(game.moves(), ""))], "{shown}");
            }
        }
    }
}

#[test]
fn a_binary_pos_file_reads_back() {
    for seed in 0..50 {
        let game = random_game(Rule::Freestyle, Size::default(), seed, seed as u64);
        let cells = game.moves().iter().map(|at| ((14 - at.y()) * 15 + at.x()) as u8);
        let bytes: Vec<u8> = [game.moves().len() as u8].into_iter().chain(cells).collect();
        assert_eq!(line(bytes).points().collect::<Vec<_>>(), game.moves());
    }
    // This has ten distinct bytes after a byte of ten.
    assert_eq!(games("\nh8i9j10g7\n"), ["h8i9j10g7"]);
}

/// A tree the plain way.
struct Branch {
    point: Point,
    comment: String,
    children: Vec<Branch>,
}

fn random_branches(free: &[Point], depth: usize, rng: &mut impl Rng) -> Vec<Branch> {
    let count = if depth < 4 { rng.random_range(usize::from(depth == 0)..4) } else { 0 };
    let texts = ["", "", "a", "a]b", "\\", "(;B[aa])", "两行\n字", "[x] : y"];
    let branch = |index: usize| Branch {
        point: free[index],
        comment: texts.choose(rng).unwrap().to_string(),
        children: random_branches(&free[4..], depth + 1, rng),
    };
    (0..count).map(branch).collect()
}

fn as_sgf(branches: &[Branch], color: Color) -> String {
    let text = |branch: &Branch| {
        let comment = branch.comment.replace('\\', "\\\\").replace(']', "\\]");
        let comment = if comment.is_empty() { comment } else { format!("C[{comment}]") };
        let (letter, point) = (points::letter(color), points::name(branch.point, Size::default()));
        let node = format!(";{letter}[{point}]{comment}{}", as_sgf(&branch.children, !color));
        if branches.len() > 1 { format!("\n({node})") } else { format!("\n{node}") }
    };
    branches.iter().map(text).collect()
}

fn as_renlib(branches: &[Branch], bytes: &mut Vec<u8>) {
    for (index, Branch { point, comment, children }) in branches.iter().enumerate() {
        let flags = [
            (index + 1 < branches.len(), 0x80),
            (children.is_empty(), 0x40),
            (!comment.is_empty(), 8),
        ];
        let flags: u8 = flags.iter().map(|&(is_set, bit)| u8::from(is_set) * bit).sum();
        bytes.extend([(16 * (14 - point.y()) + point.x() + 1) as u8, flags]);
        if !comment.is_empty() {
            bytes.extend(
                comment.bytes().chain([0, 0]).take((comment.len() + 1).next_multiple_of(2)),
            );
        }
        as_renlib(children, bytes);
    }
}

const LIB_HEADER: &[u8] = b"\xFFRenLib\xFF\x03\x04\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";

#[test]
fn a_tree_reads_back_from_sgf_and_from_renlib() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..100 {
        let mut free: Vec<Point> = Size::default().points().collect();
        free.shuffle(rng);
        let branches = random_branches(&free, 0, rng);
        let sgf = format!("(;RU[4]{})", as_sgf(&branches, Color::Black));
        let mut lib = [LIB_HEADER, &[0, 0][..round % 2 * 2]].concat();
        as_renlib(&branches, &mut lib);
        let mut writer = Writer::new(Format::Lib, false);
        writer.encoding = Some(encoding_rs::UTF_8);
        writer.add(&read(&sgf)[0]).unwrap();
        for record in [read(&sgf), read(&lib), read(writer.take().unwrap())].concat() {
            assert_eq!(body(&record), sgf.replace('\n', ""));
            assert_eq!(flipped(&flipped(&record)), record);
        }
    }
}

#[test]
fn every_format_reads_back_with_its_game_rule_and_size() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let outer = ["outer-open", "outer-open-exact"].map(|name| name.parse().unwrap());
    let variants = [&Rule::ALL.map(Variant::from)[..], &outer].concat();
    for seed in 0..300 {
        let variant = variants.choose(rng).unwrap().with_swap2(rng.random_bool(0.2));
        let size = Size::new(rng.random_range(5..=22), rng.random_range(5..=22)).unwrap();
        let size = if seed % 2 == 0 { Size::default() } else { size };
        let game = random_game(variant.rule, size, rng.random_range(1..60), seed);
        let mut line = MainLine::of_moves(Terms::stated(variant, size), game.moves());
        line.info.names =
            [["", "Ann", "1,2"], ["", "Bo", "-2"]].map(|it| it.choose(rng).unwrap().to_string());
        let record = Record::from_line(&line).unwrap();
        let formats = <Format as clap::ValueEnum>::value_variants().iter().copied();
        // A diagram is only for looking at.
        for format in formats.filter(|&it| it != Format::Svg) {
            let mut writer = Writer::new(format, false);
            writer.has_tags = true;
            if writer.add(&record).is_err() {
                assert!(format == Format::Lib && size != Size::default());
                continue;
            }
            // Other programs read nothing else in a file of offsets, so the writer names the flags.
            let (bytes, dropped) = (writer.take().unwrap(), writer.dropped.to_string());
            let hints = Hints::stating(
                dropped.contains(&format!("--rule {variant}")).then_some(variant),
                dropped.contains(&format!("--size {size}")).then_some(size),
            );
            assert!(format == Format::Offsets || !dropped.contains("--"), "{dropped}");
            let again =
                read_as(&bytes, Origin::File(Path::new("game")), hints).unwrap().0.remove(0);
            let shown = bytes.escape_ascii();
            assert_eq!((again.terms.variant, again.terms.size), (variant, size), "{shown}");
            assert_eq!(again.main_line().unwrap().entries, line.entries, "{shown}");
        }
    }
}

#[test]
fn a_guess_is_still_a_guess_when_it_is_read_back() {
    let guessed = read("h8i9a1").remove(0);
    assert_eq!(guessed.terms.assumed(), ["rule", "size"]);
    assert_eq!(read(guessed.to_sgf())[0], guessed);
    for format in [Format::Psq, Format::Lib] {
        assert_eq!(read(guessed.to_bytes(format).unwrap())[0].terms.rule_basis, Basis::Assumed);
    }
    let larger = Hints::stating(None, Size::square(20).ok());
    let again = read_as(guessed.to_sgf().as_bytes(), Origin::Piped, larger).unwrap().0.remove(0);
    assert_eq!((again.terms.size.width(), &*moves(&again)), (20, "h8i9a1"));
}

#[test]
fn a_lib_holds_the_position_of_any_setup() {
    for sgf in [
        "(;AB[aa][bb][cc]AW[dd];W[ee];W[ff])",
        "(;AW[aa]PL[W])",
        "(;B[aa];AB[bb]PL[B])",
        "(;AB[aa]AW[bb][cc])",
    ] {
        let record = read(sgf).remove(0);
        let [before, after] =
            [record.clone(), read(record.to_bytes(Format::Lib).unwrap()).remove(0)]
                .map(|it| it.main_line().unwrap().position(usize::MAX).unwrap().board().hash());
        assert_eq!(before, after, "{sgf}");
    }
}

#[test]
fn renlib_keeps_labels_marks_and_titles() {
    let lib = [LIB_HEADER, b"\x78\x18a\x08b\0\x79\x41\0\x01A\0"].concat();
    assert_eq!(body(&read(&lib)[0]), "(;RU[4];B[hh]C[ab]HO[1]LB[ih:A];W[ih])");
    let labelled = read("(;RU[4];B[hh]C[a\nb\nc]HO[1]LB[aa:B][ih:A];W[ih])").remove(0);
    let again = read(labelled.to_bytes(Format::Lib).unwrap()).remove(0);
    assert_eq!(body(&again), "(;RU[4];B[hh]C[abc]HO[1]LB[ih:A][aa:B];W[ih])");
    assert!(error_of(&lib[..lib.len() - 3]).contains("cut short"));
}

#[test]
fn sgf_keeps_all_that_it_came_with() {
    let sgf = "(;RU[Taraguchi-10]DT[2020-01-02]RE[W+R]XY[1][2\\:]AB[aa:ab]PL[W];W[hh]LB[ii:a\\:b]\
               (;B[]C[a pass])(;B[jj]ZZ[?];AE[hh]))";
    assert_eq!(body(&read(sgf)[0]), sgf);
    let record = flipped(&read("(;AB[aa:bc]LB[ab:x]AR[aa:bb]C[aa];W[tt];B[ca])")[0]);
    assert_eq!(body(&record), "(;AB[am:bo]LB[an:x]AR[ao:bn]C[aa];W[tt];B[co])");
}

#[test]
fn sgf_is_read_as_real_programs_write_it() {
    for sgf in [
        "(GaMe[4]SiZe[15];Black[hh];White[ig])",
        "A smile (;-)\n( ; b [HH] ; w [i9] ; )\n-- \nAnn",
        "(;B[hh]C[see [1] and [2] here];W[ig])",
        ";B[hh];W[ig]",
        "(;B[hh]W[ig];B[pass];W[resign])",
    ] {
        assert_eq!(games(sgf), ["h8i9"], "{sgf}");
    }
    assert_eq!(games("(;SZ[20];B[tt])"), ["t1"]);
    assert_eq!(line("(;B[hh];W[resign])").info.won_by, WonBy::Resignation);
}

#[test]
fn each_game_of_a_collection_has_its_own_charset() {
    let names = |bytes: &[u8]| -> Vec<String> {
        let records = read(bytes);
        assert!(records.iter().all(|record| moves(record) == "h8"), "{}", bytes.escape_ascii());
        records.iter().map(|record| record.main_line().unwrap().info.names[0].clone()).collect()
    };
    let mixed = [b"(;PB[\xD5\xC5]CA[gb2312];B[hh])", "(;PB[日];B[hh])".as_bytes()].concat();
    assert_eq!(names(&mixed), ["张", "日"]);
    // The second bytes are those of `]` and `\`; then half a character.
    assert_eq!(names(b"(;CA[sjis]PB[\x83\x5D\x83\x5C];B[hh])"), ["ゾソ"]);
    assert_eq!(names(b"(;CA[GBK]PB[\xD5\xC5\xD5];B[hh])"), ["张\u{FFFD}"]);

    assert!(notes_of(b"(;PB[Jos\xE9];B[hh])").contains("replaced in a player's name"));
    assert!(notes_of(b"(;CA[runes];B[hh])").contains("CA[runes]"));
    let undeclared = b"(;B[hh]C[\x89\xC2\x94\\];W[ig]C[x])";
    assert!(error_of(undeclared).contains("--encoding"));
    let hints = Hints { encoding: Some(encoding_rs::SHIFT_JIS), ..Hints::default() };
    assert_eq!(moves(&read_as(undeclared, Origin::Piped, hints).unwrap().0[0]), "h8i9");
}

#[test]
fn pasted_text_is_one_game() {
    for text in [
        "1. h8 i9 2. j10",
        "1.H8 2.I9 3.J10 1-0",
        "1) h8, 2) i9, 3) j10.",
        "h8-i9-j10",
        "h8\ni9\r\nj10",
        "(H,8) (I,9) (J,10)",
        "h8，i9、j10",
        "[\"h8\", \"i9\", \"j10\"]",
        "https://www.gomocalc.com/#/h8i9j10",
        "gomocalc.com/#/h8i9j10/",
        "(;B[hh];W[ig];B[jf])",
        "0,0, 1,1, 2,2",
    ] {
        let (records, _) = read_as(text.as_bytes(), Origin::Pasted, Hints::default()).unwrap();
        assert_eq!(records.iter().map(moves).collect::<Vec<_>>(), ["h8i9j10"], "{text}");
    }
}

#[test]
fn lines_are_games_unless_their_numbers_carry_on() {
    assert_eq!(games("h8i9 # one\n\nh8h9\n"), ["h8i9", "h8h9"]);
    assert_eq!(games("1. h8 i9\n2. j10 g7\n1-0\n1. a1\n"), ["h8i9j10g7", "a1"]);
    assert_eq!(games("1. h8\n2. i9\n3. j10\n"), ["h8i9j10"]);
    assert_eq!(games("1. h8i9\n2. h8h9\n3. a1b2\n"), ["h8i9", "h8h9", "a1b2"]);
    assert!(notes_of("Round 2\nh8i9").contains("\"Round 2\", is skipped as a title"));
    assert_eq!(read_as(b"h8\ni9\n", Origin::Piped, Hints::default()).unwrap().0.len(), 1);
}

#[test]
fn psq_endings_give_results() {
    let ending = |trailer: &str| {
        let info = line(format!("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,5\n{trailer}")).info;
        (info.result, info.won_by)
    };
    assert_eq!(ending("15\n"), (Some(GameResult::White), WonBy::Time));
    assert_eq!(ending("1,1,1\na\nb\n-2\n"), (Some(GameResult::Black), WonBy::Forfeit));
    assert_eq!(ending("0\n"), (None, WonBy::Play));

    let judged =
        line("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,5\n8,8,7\na.zip\nb.zip\n-1\n2,Renju\n");
    assert_eq!((judged.plies(), judged.info.result), (2, Some(GameResult::White)));
    assert_eq!((judged.terms.variant, &*judged.info.names[1]), (Rule::Renju.into(), "b.zip"));
}

#[test]
fn seats_become_colours_after_a_swap() {
    let tags = "[Black \"ann\"] [White \"bo\"] [Result \"1-0\"] [GameType \"61,15\"]\n";
    let black = |moves: &str| {
        let line = line(format!("{tags}1. h8 i9 2. j8 {moves} 1-0"));
        assert_eq!(line.terms.variant, Variant::from(Rule::Standard).with_swap2(true));
        (line.info.names[0].clone(), line.info.result.unwrap())
    };
    assert_eq!(black("white 3. -- g8"), ("ann".into(), GameResult::Black));
    assert_eq!(black("black 3. g8"), ("bo".into(), GameResult::White));
    assert_eq!(black("a1 3. a2 -- 4. white -- 5. g8"), ("bo".into(), GameResult::White));

    let saved = line(include_str!("../../tests/samples/game-v2.json"));
    assert_eq!(saved.info.names, ["Mizi", ""]);
    assert_eq!(
        saved.entries.last(),
        Some(&Entry::Act(Action::Stone(Color::White, Point::at(0, 0)), 0))
    );
}

#[test]
fn databases_give_their_games_facts() {
    let xml = b"<?xml version=\"1.0\" encoding=\"windows-1252\"?><database>\
        <rules><rule id=\"1\" name=\"Classic\" category=\"1\"><info>x</info></rule></rules>\
        <players><player id=\"7\" name=\"Jos\xE9\" surname=\"A &amp; B\"/></players>\
        <tournaments><tournament id=\"3\" name=\"Cup\" start=\"2001-02-03\"/></tournaments>\
        <games><game tournament=\"3\" round=\"4\" rule=\"1\" black=\"7\" white=\"8\" bresult=\"0.5\">\
        <move>h8 h9</move><info>1 &lt; 2</info></game></games></database>";
    assert_eq!(
        body(&read(xml)[0]),
        "(;RU[Renju Classic]PB[José A & B]EV[Cup]RO[4]DT[2001-02-03]RE[0]GC[1 < 2];B[hh];W[hg])"
    );
    assert_eq!(
        body(&read("{[C5][甲][乙][后手胜][2024.01.01 某地][赛];B(H,8)MARK[1];W(I,9)}")[0]),
        "(;RU[4]PB[甲]PW[乙]EV[赛]DT[2024-01-01]PC[某地]RE[W+1];B[hh];W[ig])"
    );
}

#[test]
fn setups_and_passes_give_the_right_position() {
    let game = line("(;AB[aa][bb]AW[cc];W[dd];B[];W[ee];AE[aa]AW[ff]PL[W])");
    let state = |plies| {
        let position = game.position(plies).unwrap();
        let count = |color| position.board().stones(color).len();
        (count(Color::Black), count(Color::White), position.side_to_move())
    };
    let (black, white) = (Color::Black, Color::White);
    assert_eq!(
        [0, 1, 2, 3].map(state),
        [(2, 1, white), (2, 2, black), (2, 2, white), (1, 4, white)]
    );
}

#[test]
fn a_list_of_moves_says_what_it_drops() {
    let pos = |sgf: &str| export(&read(sgf)[0], Format::Pos);
    assert_eq!(pos("(;B[hh];W[ig])"), ("h8i9\n".into(), String::new()));
    assert_eq!(
        pos("(;PB[a]RE[B+R]QQ[1];B[hh]C[good](;W[ii];B[])(;W[jj]))").1,
        "dropped 1 variation, comments, passes, the players, the property QQ, the result"
    );
    assert_eq!(
        pos("(;AB[aa][bb]AW[cc];W[dd])"),
        ("b14c13a15d12\n".into(), "the setup stones are written as moves".into())
    );
    assert_eq!(pos("(;B[hh];W[];B[ig])"), ("h8 pass i9\n".into(), String::new()));
    let (psq, dropped) = export(&read("(;PB[a]PW[b]RE[W+T];W[hh]C[5ms])")[0], Format::Psq);
    assert_eq!(psq, "Piskvorky 15x15, 11:11, 0\n8,8,5\nb\na\n15\n");
    assert_eq!(dropped, "White moves first, so the colours are swapped");
    let unbalanced = read("(;AB[aa][bb][cc])").remove(0);
    assert!(unbalanced.to_bytes(Format::Pos).is_err());
}

#[test]
fn a_refusal_names_the_defect() {
    let psq = "Piskvorky 15x15, 11:11, 0\n8,8,0\n";
    assert_eq!(error_of(format!("{psq}8,8,0\n9,9,0\n")), "move 2: h8 is occupied");
    assert_eq!(error_of(format!("{psq}9,x,0\n9,9,0\n")), "line 3: \"9,x,0\" is not a move");
    assert_eq!(
        error_of("h8\n\nh8p1"),
        "line 3: p1 is off the 15x15 board, which is assumed: give --size"
    );
    assert_eq!(error_of("0,0, 1"), "line 1: offsets come in pairs, but there are 3 numbers");
    assert_eq!(error_of("(;B[\x1B\n])"), "move 1, B[\\u{1b}\\n], is not a point");
    assert!(error_of("h8 i9 jj10").contains("\"jj10\" is not a point"));
    assert!(error_of("(;B[hh];W[ii]").contains("cut short"));
    let text = Source::Text("(;B[hh])(;B[aa".into());
    assert_eq!(text.read_one(1, Hints::default(), &mut Notes::default()).unwrap().1, 2);
    assert!(error_of("(;B[hh]);W[ii])").contains("outside any game"));
    assert!(error_of("(;".repeat(1_000_000)).contains("nested"));
    assert!(notes_of("(;RU[Japanese];B[hh])").contains("RU[Japanese] is not a rule"));
    for unknown in [&b"Dear Ann,\nsee you at 8.\n"[..], b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", b"<html>"]
    {
        assert!(error_of(unknown).starts_with("the format is unknown"), "{}", error_of(unknown));
    }
}
