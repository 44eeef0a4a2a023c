//! One game or study, whole, and the way between its tree and its main line.

use anyhow::{Context, Result, bail, ensure};

use super::points;
use super::tree::{Node, Property, Tree};
use super::{Entry, GameInfo, GameResult, MainLine, WonBy, rule_name};
use crate::game::{Action, Color, Size, Symmetry, Variant};
use crate::sys::files::excerpt;

/// Seven bytes can set up a whole board, so a small file could otherwise fill the memory.
const MAX_ENTRIES: usize = 10_000;

/// How c-gomoku-cli marks a move that the players were given.
pub(super) const OPENING_COMMENT: &str = "opening move";

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub size: Size,
    /// What the tree's `RU` means, if it has one that Mizi knows.
    variant: Option<Variant>,
    /// It has no `FF`, `GM`, `CA` or `SZ`, which the writer supplies.
    pub tree: Tree,
}

impl Record {
    pub fn new(size: Size, tree: Tree) -> Self {
        Self { size, variant: tree.find("RU").and_then(|name| rule_name::parse(&name)), tree }
    }

    pub fn from_line(line: &MainLine) -> Result<Self> {
        let (mut tree, info) = (Tree::default(), &line.info);
        let rule = match line.variant {
            Some(variant) if line.rule_name.is_empty() => rule_name::of(variant),
            _ => line.rule_name.clone(),
        };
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
        let mut before = None;
        for (index, &entry) in line.entries.iter().enumerate() {
            // SGF keeps moves and setups in separate nodes.
            if entry.mover().or(before.and_then(Entry::mover)).is_some() {
                tree.extend()?;
            }
            add_entry(&mut tree, entry, before);
            if index < line.opening && matches!(entry, Entry::Act(Action::Stone(..), 0)) {
                tree.add("C", OPENING_COMMENT);
            }
            before = Some(entry);
        }
        Ok(Self { size: line.size, variant: line.variant, tree })
    }

    pub fn variant(&self) -> Option<Variant> {
        self.variant
    }

    /// Keeps the record's own name for its rule, if that means the same.
    pub fn set_variant(&mut self, variant: Variant) {
        if self.variant.map(|own| own.with_swap2(false)) != Some(variant) {
            if self.tree.find("RU").is_some() {
                self.tree = self.tree.map(|it| (it.name != "RU").then_some(it.raw.into()));
            }
            self.tree.add_to_root("RU", &rule_name::of(variant));
            self.variant = Some(variant);
        }
    }

    /// Fails if writing its text would keep only stand-ins for bytes that could not be decoded.
    pub fn check_text(&self) -> Result<()> {
        let advice =
            "name the charset with --encoding, such as gbk, or give --force to lose that text";
        ensure!(!self.tree.has_replaced_text(), "some of its text could not be decoded: {advice}");
        Ok(())
    }

    /// Mirrors the rows, of marks and labels as well as of stones.
    pub fn flip(&mut self) {
        self.tree = self
            .tree
            .map(|property| Some(points::transformed(property, self.size, Symmetry::MIRROR_ROWS)));
    }

    /// Fails if a stone of the line cannot be placed.
    pub fn main_line(&self) -> Result<MainLine> {
        let mut line = MainLine { size: self.size, variant: self.variant, ..MainLine::default() };
        for node in self.tree.main_line() {
            read_node(node, &mut line)?;
        }
        line.check().map(|()| line)
    }
}

fn add_entry(tree: &mut Tree, entry: Entry, before: Option<Entry>) {
    match entry {
        Entry::Act(Action::Stone(color, point), milliseconds) => {
            tree.add(points::letter(color), &points::name(point));
            if milliseconds > 0 {
                tree.add("C", &format!("{milliseconds}ms"));
            }
        }
        Entry::Act(..) => entry.mover().into_iter().for_each(|it| tree.add(points::letter(it), "")),
        Entry::Setup(color, point) => {
            let continues = matches!(before, Some(Entry::Setup(last, _)) if last == color);
            let name = color.map_or("AE", |color| ["AB", "AW"][color.index()]);
            tree.add(if continues { "" } else { name }, &points::name(point));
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
                let stones = points::rectangle(&property.value())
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
            "C" if property.value().eq_ignore_ascii_case(OPENING_COMMENT) => line.opening += 1,
            "C" => milliseconds = time_in(&property.value()).unwrap_or(0),
            _ => read_fact(property, &mut line.info),
        }
    }
    if let Some(Entry::Act(Action::Stone(..), time)) = line.entries[first..].last_mut() {
        *time = milliseconds;
    }
    Ok(())
}

fn read_move(color: Color, property: Property<'_>, line: &mut MainLine) -> Result<()> {
    let value = property.value();
    if points::is_pass(&value, line.size) {
        line.entries.push(Entry::Act(Action::Pass(color), 0));
    } else if value.eq_ignore_ascii_case("resign") {
        line.forfeit(color, WonBy::Resignation);
    } else {
        let fault = || format!("move {}, {}, is not a point", line.plies() + 1, quoted(property));
        let point = points::parse(&value).with_context(fault)?;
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

fn color_of(value: &str) -> Option<Color> {
    match value.bytes().next()?.to_ascii_uppercase() {
        b'B' | b'1' => Some(Color::Black),
        b'W' | b'2' => Some(Color::White),
        _ => None,
    }
}

/// The time of a move, if that is all that its comment says.
pub fn time_in(comment: &str) -> Option<u64> {
    let (number, unit) = comment.split_at_checked(comment.len().checked_sub(2)?)?;
    number.parse().ok().filter(|_| unit.eq_ignore_ascii_case("ms"))
}

fn quoted(property: Property<'_>) -> String {
    format!("{}[{}]", property.name, excerpt(property.raw))
}
