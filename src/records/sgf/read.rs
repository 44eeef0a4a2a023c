//! Reading SGF as real programs write it, which is not always as its standard has it.
//!
//! The parser works on bytes, because each game of a collection declares its own charset.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::{charset, dialects};
use crate::game::Size;
use crate::records::tree::{MAX_DEPTH, TERMS, Tree};
use crate::records::{Hints, Notes, Record, Terms, points, rule_name};
use crate::sys::files::excerpt;

/// Where the first game of `bytes` starts. A mail or a web page may have text before it.
pub fn find_start(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).filter(|&at| bytes[at] == b'(').find(|&at| {
        let inside = bytes[at + 1..].trim_ascii_start();
        match inside.strip_prefix(b";").map(<[u8]>::trim_ascii_start) {
            Some(node) => matches!(node, [] | [b';' | b'(' | b')', ..]) || starts_property(node),
            None => starts_property(inside),
        }
    })
}

fn starts_property(bytes: &[u8]) -> bool {
    let length = name_length(bytes);
    length > 0 && bytes[length..].trim_ascii_start().starts_with(b"[")
}

fn name_length(bytes: &[u8]) -> usize {
    // Renju's servers write the other fifth move as `5A`.
    let starts_well = matches!(bytes, [b'a'..=b'z' | b'A'..=b'Z', ..] | [b'5', b'A' | b'a', ..]);
    bytes.iter().take_while(|byte| starts_well && byte.is_ascii_alphanumeric()).count()
}

/// Hands each game to `visit`. One with an error of syntax is the last.
pub fn games(
    bytes: &[u8],
    hints: Hints,
    notes: &mut Notes,
    mut visit: impl FnMut(Result<Record>, &mut Notes) -> Result<()>,
) -> Result<()> {
    let mut parser = Parser { bytes, at: 0, encoding: UTF_8, head: Head::default() };
    loop {
        let rest = &bytes[parser.at..];
        let start = find_start(rest);
        // Words may stand around a game, but these would be moves that a stray `)` has cut off.
        let skipped = &rest[..start.unwrap_or(rest.len())];
        let mut nodes = skipped.split(|&byte| byte == b';').skip(1);
        if nodes.any(|node| starts_property(node.trim_ascii_start())) {
            return Err(parser.locate(anyhow!("there are nodes outside any game's ( and )")));
        }
        let Some(start) = start else { return Ok(()) };
        parser.at += start;
        parser.encoding = hints.encoding.unwrap_or_else(|| parser.declared_encoding(notes));
        parser.head.is_first_layout = dialects::has_first_header(parser.rest());
        let tree = match parser.game() {
            Ok(tree) => tree,
            Err(error) => return visit(Err(parser.locate(error)), notes),
        };
        let record = std::mem::take(&mut parser.head).record(tree, hints, notes);
        visit(record, notes)?;
    }
}

/// What a game says of itself, which is no part of its tree.
#[derive(Default)]
struct Head {
    game: Option<String>,
    size: Option<String>,
    program: Option<String>,
    terms: Option<String>,
    /// Whether it has the header of version 1 of Mizi's SGF, and so far a line for each node.
    is_first_layout: bool,
}

impl Head {
    fn record(self, mut tree: Tree, hints: Hints, notes: &mut Notes) -> Result<Record> {
        if let Some(game) = self.game.filter(|it| !["1", "4", "5"].contains(&it.trim())) {
            bail!("GM[{}] is another game: five in a row is saved as 4, 5 or 1", excerpt(&game));
        }
        let size = self.size.map(parse_size).transpose()?;
        let mut terms = hints.terms.stating(None, size);
        let saved = self.terms.and_then(|it| Terms::parse(&it)).filter(|it| Some(it.size) == size);
        terms = saved
            .unwrap_or(terms)
            .stating(tree.find("RU").and_then(|it| rule_name::parse(&it)), None);
        let is_unsigned =
            || self.program.is_none() || hints.is_own || dialects::has_first_comments(&tree);
        if self.is_first_layout && is_unsigned() {
            notes
                .add("an earlier Mizi wrote it, with row 1 first, and its points keep their names");
            tree = dialects::from_first_version(&tree, terms.size);
        }
        if saved.is_some() && terms.size_basis.is_assumed() && !hints.terms.size_basis.is_assumed()
        {
            let (guess, size) = (terms.size, hints.terms.size);
            let read = |text: &str| points::parse(text, guess).filter(|&at| guess.contains(at));
            tree = tree.map(|property| Some(points::renamed(property, read, size)));
            terms = terms.stating(None, Some(size));
        }
        let mut record = Record { terms, tree };
        dialects::standardise(&mut record).map(|()| record)
    }
}

fn parse_size(value: String) -> Result<Size> {
    value.replace(':', "x").parse().with_context(|| format!("SZ[{}]", excerpt(&value)))
}

struct Parser<'a> {
    bytes: &'a [u8],
    at: usize,
    encoding: &'static Encoding,
    /// The present game's.
    head: Head,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    fn peek(&mut self) -> Option<u8> {
        self.at = self.bytes.len() - self.rest().trim_ascii_start().len();
        self.rest().first().copied()
    }

    fn locate(&self, error: anyhow::Error) -> anyhow::Error {
        let line = 1 + self.bytes[..self.at].iter().filter(|&&byte| byte == b'\n').count();
        error.context(format!("line {line}"))
    }

    /// It looks as far as the next branch or game.
    fn declared_encoding(&self, notes: &mut Notes) -> &'static Encoding {
        let rest = &self.rest()[1..];
        let Some(label) = charset::declared(&rest[..find_start(rest).unwrap_or(rest.len())]) else {
            return UTF_8;
        };
        let known = Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible());
        known.unwrap_or_else(|| {
            let label = excerpt(&String::from_utf8_lossy(label));
            notes.add(format!("CA[{label}] is no charset that Mizi knows, so UTF-8 is used"));
            UTF_8
        })
    }

    /// From a game's `(` to its `)`.
    fn game(&mut self) -> Result<Tree> {
        let mut tree = Tree::default();
        // The depth of the next node's parent, which the root lacks, and the same for each open `(`.
        let (mut parent, mut forks): (Option<usize>, Vec<Option<usize>>) = (None, Vec::new());
        let (mut has_root, mut is_in_node) = (false, false);
        loop {
            let byte = self.peek().context("the game is cut short: it lacks its last )")?;
            let opens_node = has_root && (byte == b'(' || (byte == b';' && is_in_node));
            let gap = self.bytes[..self.at].iter().rev().take_while(|it| it.is_ascii_whitespace());
            let starts_line = !forks.is_empty() && gap.into_iter().any(|it| b"\n\r".contains(it));
            self.head.is_first_layout &= opens_node == starts_line;
            let is_property = starts_property(self.rest());
            if byte == b';' || (is_property && !is_in_node) {
                if has_root {
                    tree.branch(parent.unwrap_or(0))?;
                }
                (parent, has_root, is_in_node) = (Some(tree.depth()), true, true);
            }
            match byte {
                b';' => {}
                b'(' => {
                    ensure!(forks.len() < MAX_DEPTH, "branches are nested over {MAX_DEPTH} deep");
                    forks.push(parent);
                    is_in_node = false;
                }
                b')' => (parent, is_in_node) = (forks.pop().flatten(), false),
                _ if is_property => {
                    self.property(&mut tree)?;
                    continue;
                }
                _ => {
                    let text = String::from_utf8_lossy(&self.rest()[..self.rest().len().min(99)]);
                    bail!("\"{}\" is not SGF; a ] inside a value is written \\]", excerpt(&text));
                }
            }
            self.at += 1;
            if forks.is_empty() {
                return Ok(tree);
            }
        }
    }

    fn property(&mut self, tree: &mut Tree) -> Result<()> {
        let written = &self.rest()[..name_length(self.rest())];
        self.at += written.len();
        let name = usual_name(written);
        let mut unwritten = &*name;
        while self.peek() == Some(b'[') {
            let raw = self.value()?;
            let field = match &*name {
                "SZ" => &mut self.head.size,
                "GM" => &mut self.head.game,
                "AP" => &mut self.head.program,
                TERMS => &mut self.head.terms,
                "FF" | "CA" => continue,
                _ => {
                    tree.add_raw(std::mem::take(&mut unwritten), &raw);
                    continue;
                }
            };
            if !raw.trim().is_empty() {
                field.get_or_insert(raw.into_owned());
            }
        }
        Ok(())
    }

    /// From a `[` to its `]`.
    fn value(&mut self) -> Result<Cow<'a, str>> {
        let rest = &self.rest()[1..];
        let (mut end, mut unclosed) = (0, 0);
        // Whether a `]` was escaped by what could be the second byte of a character.
        let mut is_doubtful = false;
        let ends_value = |at: usize| rest.get(at) == Some(&b']') && goes_on_as_sgf(&rest[at + 1..]);
        loop {
            let byte = *rest.get(end).context("a value lacks its ]")?;
            match byte {
                // Some programs leave a comment's own [brackets] unescaped.
                b']' if unclosed > 0 && !ends_value(end) => unclosed -= 1,
                b']' => break,
                b'[' => unclosed += 1,
                b'\\' => {
                    is_doubtful |= end > 0 && !rest[end - 1].is_ascii() && ends_value(end + 1);
                    end += usize::from(rest.get(end + 1).is_some_and(u8::is_ascii));
                }
                // Half a character may be all that is left of a label that was cut short.
                _ if charset::is_lead_byte(byte, self.encoding) && !ends_value(end + 1) => end += 1,
                _ => {}
            }
            end += 1;
        }
        let (text, has_errors) = self.encoding.decode_without_bom_handling(&rest[..end]);
        ensure!(
            !(is_doubtful && has_errors),
            "a value is not in {}, so its end is unclear: name the charset with --encoding",
            self.encoding.name()
        );
        self.at += end + 2;
        Ok(normalised(text))
    }
}

/// Whether `bytes` could follow the `]` that ends a value.
fn goes_on_as_sgf(bytes: &[u8]) -> bool {
    let bytes = bytes.trim_ascii_start();
    match bytes {
        [b'(', inside @ ..] => inside.trim_ascii_start().starts_with(b";"),
        [] | [b';' | b')' | b'[', ..] => true,
        [first, ..] => {
            let length = name_length(bytes);
            (length <= 2 || first.is_ascii_uppercase()) && starts_property(bytes)
        }
    }
}

/// Old files spell names out, as in `AddBlack`, and only the capitals count.
fn usual_name(written: &[u8]) -> Cow<'_, str> {
    let name = String::from_utf8_lossy(written);
    if !written.iter().any(u8::is_ascii_lowercase) {
        name
    } else if written.len() > 2 && written.iter().any(u8::is_ascii_uppercase) {
        name.chars().filter(char::is_ascii_uppercase).collect()
    } else {
        name.to_ascii_uppercase().into()
    }
}

/// With `\n` for every line end, and every `]` and stray `\` escaped.
fn normalised(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains(['\\', ']', '\r']) {
        return text;
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut raw, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => raw.extend([c, chars.next().unwrap_or(c)]),
            ']' => raw.push_str("\\]"),
            _ => raw.push(c),
        }
    }
    raw.into()
}
