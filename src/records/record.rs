//! One game or study, whole, and the way between its tree and its main line.

use anyhow::{Context, Result, bail, ensure};

use super::points::{self, OPENING_COMMENT, color_of, time_in};
use super::tree::{Node, Property, Tree};
use super::{Basis, Entry, GameInfo, GameResult, MainLine, Terms, WonBy, decisions, rule_name};
use crate::game::{Action, Color, Size, Variant};
use crate::sys::files::excerpt;

/// Seven bytes can set up a whole board, so a small file could otherwise fill the memory.
const MAX_ENTRIES: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub terms: Terms,
    /// It has no `FF`, `GM`, `CA`, `AP` or `SZ`, which the writer supplies. Unless the rule is
    /// assumed, it has an `RU`.
    pub tree: Tree,
}

impl Record {
    pub fn empty(terms: Terms) -> Result<Self> {
        Self::from_line(&MainLine::new(terms))
    }

    pub fn from_line(line: &MainLine) -> Result<Self> {
        let (mut tree, info, terms) = (Tree::default(), &line.info, line.terms);
        let is_unnamed = line.rule_name.is_empty() && !terms.rule_basis.is_assumed();
        let rule = if is_unnamed { rule_name::of(terms.variant) } else { line.rule_name.clone() };
        let result = info.result.map(|result| result.to_sgf(info.won_by)).unwrap_or_default();
        let facts = [
            ("RU", &rule),
            ("PB", &info.names[0]),
            ("PW", &info.names[1]),
            ("EV", &info.event),
            ("RO", &info.round),
            ("DT", &info.date),
            ("PC", &info.place),
            ("RE", &result),
            ("GC", &info.comment),
        ];
        for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
            tree.add(name, value);
        }
        let (mut before, mut plies) = (None, 0);
        for (index, &entry) in line.entries.iter().enumerate() {
            // SGF keeps moves and setups in separate nodes.
            if entry.mover().or(before.and_then(Entry::mover)).is_some() {
                tree.extend()?;
            }
            add_entry(&mut tree, entry, before, terms.size);
            if index < line.opening && matches!(entry, Entry::Act(Action::Stone(..), 0)) {
                tree.add("C", OPENING_COMMENT);
            }
            if entry.mover().is_some() {
                plies += 1;
                decisions::write(&mut tree, line.decisions_after(plies), terms.size);
            }
            before = Some(entry);
        }
        Ok(Self { terms, tree })
    }

    /// Keeps the record's own name for its rule, if that means the same. Returns whether it does not.
    pub fn set_variant(&mut self, variant: Variant, basis: Basis) -> bool {
        // To name the rule of play says nothing against the record's way of opening.
        let own = self.terms.variant;
        let is_within = own.opening.usual_rule().is_some() && variant == own.rule.into();
        let is_other = own.with_swap2(false) != variant.with_swap2(false) && !is_within;
        if !basis.is_assumed() && (is_other || self.terms.rule_basis.is_assumed()) {
            self.tree.remove("RU");
            self.tree.add_to_root("RU", &rule_name::of(variant));
            self.terms.variant = variant;
        } else if is_other {
            self.terms.variant = variant;
        }
        self.terms.rule_basis = basis;
        is_other
    }

    /// Fails if a property that `is_written` has only stand-ins for bytes that could not be decoded.
    pub fn check_text(&self, is_written: impl Fn(&str) -> bool) -> Result<()> {
        let advice =
            "name the charset with --encoding, such as gbk, or give --lossy to lose that text";
        let is_whole = self.tree.find_replaced(is_written).is_none();
        ensure!(is_whole, "some of its text could not be decoded: {advice}");
        Ok(())
    }

    /// Fails if a stone of the line cannot be placed.
    pub fn main_line(&self) -> Result<MainLine> {
        let mut line = MainLine::new(self.terms);
        for node in self.tree.main_line() {
            read_node(node, &mut line)?;
        }
        line.check().map(|()| line)
    }
}

fn add_entry(tree: &mut Tree, entry: Entry, before: Option<Entry>, size: Size) {
    match entry {
        Entry::Act(Action::Stone(color, point), milliseconds) => {
            tree.add(points::letter(color), &points::name(point, size));
            if milliseconds > 0 {
                tree.add("C", &format!("{milliseconds}ms"));
            }
        }
        Entry::Act(..) => entry.mover().into_iter().for_each(|it| tree.add(points::letter(it), "")),
        Entry::Setup(color, point) => {
            let continues = matches!(before, Some(Entry::Setup(last, _)) if last == color);
            let name = color.map_or("AE", |color| ["AB", "AW"][color.index()]);
            tree.add(if continues { "" } else { name }, &points::name(point, size));
        }
        Entry::ToMove(color) => tree.add("PL", points::letter(color)),
    }
}

fn read_node(node: Node<'_>, line: &mut MainLine) -> Result<()> {
    let first = line.entries.len();
    let mut milliseconds = 0;
    // A node's setup comes before its move, in whatever order they are written.
    let mut setup_end = first;
    for property in node.properties() {
        match property.name {
            "B" => read_move(Color::Black, property, line)?,
            "W" => read_move(Color::White, property, line)?,
            "AB" | "AW" | "AE" if !property.value().is_empty() => {
                let color = color_of(&property.name[1..]);
                let stones = points::rectangle(&property.value(), line.terms.size)
                    .with_context(|| format!("{} is not a point", quoted(property)))?;
                let count = line.entries.len();
                line.entries.splice(setup_end..setup_end, stones.map(|at| Entry::Setup(color, at)));
                setup_end += line.entries.len() - count;
                if line.entries.len() > MAX_ENTRIES {
                    bail!("the main line sets up more than {MAX_ENTRIES} stones");
                }
            }
            "PL" => line.entries.extend(color_of(&property.value()).map(Entry::ToMove)),
            "RU" => line.rule_name = property.value().into_owned(),
            "C" => {
                // A manager's note stays first when findings are added to it.
                let comment = property.value();
                let note = comment.lines().next().unwrap_or_default();
                line.opening += usize::from(note.eq_ignore_ascii_case(OPENING_COMMENT));
                milliseconds = time_in(note).unwrap_or(0);
            }
            _ => read_fact(property, &mut line.info),
        }
    }
    let size = line.terms.size;
    node.properties().filter_map(|it| decisions::read(it, size)).for_each(|it| line.decide(it));
    if let Some(Entry::Act(Action::Stone(..), time)) = line.entries[first..].last_mut() {
        *time = milliseconds;
    }
    Ok(())
}

fn read_move(color: Color, property: Property<'_>, line: &mut MainLine) -> Result<()> {
    let value = property.value();
    if points::is_pass(&value, line.terms.size) {
        line.entries.push(Entry::Act(Action::Pass(color), 0));
    } else if value.eq_ignore_ascii_case("resign") {
        line.forfeit(color, WonBy::Resignation);
    } else {
        let fault = || format!("move {}, {}, is not a point", line.plies() + 1, quoted(property));
        let point = points::parse(&value, line.terms.size).with_context(fault)?;
        line.entries.push(Entry::Act(Action::Stone(color, point), 0));
    }
    Ok(())
}

fn read_fact(property: Property<'_>, info: &mut GameInfo) {
    let field = match property.name {
        "PB" => &mut info.names[0],
        "PW" => &mut info.names[1],
        "EV" => &mut info.event,
        "RO" => &mut info.round,
        "DT" => &mut info.date,
        "PC" => &mut info.place,
        "GC" => &mut info.comment,
        // c-gomoku-cli gives the ending in `TE`, which SGF has for a number that marks a good move.
        "TE" if property.value().parse::<u8>().is_err() => &mut info.comment,
        "RE" => {
            if let Some((result, won_by)) = GameResult::from_sgf(&property.value()) {
                (info.result, info.won_by) = (Some(result), won_by);
            }
            return;
        }
        _ => return,
    };
    *field = property.value().into_owned();
}

fn quoted(property: Property<'_>) -> String {
    format!("{}[{}]", property.name, excerpt(property.raw))
}
