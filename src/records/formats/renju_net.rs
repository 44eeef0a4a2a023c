//! The XML of renju.net's database. Rules, players and tournaments are listed first, and each game
//! names them by number.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{find_marker, move_text};
use crate::game::Rule;
use crate::records::{Basis, GameResult, MainLine, Notes, Terms, rule_name};

pub fn is_database(text: &str) -> bool {
    let before = text.split('<').next().unwrap_or_default();
    // A comment or a name in another format can quote a tag.
    !before.contains(['(', '['])
        && super::psq::find_start(before).is_none()
        && ["<database", "<game "].iter().any(|tag| find_marker(text, tag).is_some())
}

/// The label in `<?xml version="1.0" encoding="..."?>`.
pub fn declared_charset(bytes: &[u8]) -> Option<&[u8]> {
    let declaration = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let declaration = declaration.split(|&byte| byte == b'>').next()?;
    let mut parts = declaration.split(|&byte| byte == b'"' || byte == b'\'');
    parts.find(|part| part.trim_ascii().starts_with(b"encoding")).and_then(|_| parts.next())
}

type Attributes = HashMap<String, String>;

#[derive(Default)]
struct Lists {
    rules: HashMap<String, String>,
    players: HashMap<String, String>,
    /// A name and a first day.
    tournaments: HashMap<String, (String, String)>,
}

pub fn games(
    text: &str,
    notes: &mut Notes,
    mut visit: impl FnMut(Result<MainLine>, &mut Notes) -> Result<()>,
) -> Result<()> {
    let (mut reader, mut lists) = (Reader::from_str(text), Lists::default());
    reader.config_mut().expand_empty_elements = true;
    let mut game: Option<Result<MainLine>> = None;
    let mut opening: [String; 2] = Default::default();
    let line_at = |position: u64| {
        let before = text.bytes().take(position as usize);
        format!("line {}", 1 + before.filter(|&byte| byte == b'\n').count())
    };
    loop {
        let event = reader.read_event().with_context(|| line_at(reader.error_position()))?;
        match event {
            Event::Start(tag) => {
                let name = name_of(&tag);
                let attributes =
                    attributes(&tag).with_context(|| line_at(reader.buffer_position()))?;
                match (name.as_str(), &mut game) {
                    ("game", _) => {
                        game = Some(Ok(lists.start_game(&attributes, notes)));
                        opening = ["swap", "alt"]
                            .map(|name| attributes.get(name).cloned().unwrap_or_default());
                    }
                    ("move" | "info", Some(Ok(line))) => {
                        let span = reader.read_to_end(tag.name())?;
                        let content = unescape(&text[span.start as usize..span.end as usize])?;
                        if name == "info" {
                            line.info.comment = content.trim().to_owned();
                        } else if let Err(error) = move_text::words(&content)
                            .and_then(|words| move_text::play(&words, line))
                        {
                            game = Some(Err(error));
                        }
                    }
                    _ => lists.add(&name, attributes),
                }
            }
            Event::End(tag) if text_of(tag.name().as_ref()).eq_ignore_ascii_case("game") => {
                if let Some(Ok(line)) = &mut game {
                    adopt(line, &opening, notes);
                }
                game.take().map_or(Ok(()), |game| visit(game, notes))?;
            }
            Event::Eof => {
                ensure!(game.is_none(), "the file is cut short");
                return Ok(());
            }
            _ => {}
        }
    }
}

/// `swaps` has an `R` or a `-` for each choice, and `others` the fifth moves that were passed over.
fn adopt(line: &mut MainLine, [swaps, others]: &[String; 2], notes: &mut Notes) {
    let (opening, others) =
        (line.terms.variant.opening, move_text::parse_points(others).unwrap_or_default());
    if opening.usual_rule().is_some()
        && !line.adopt(opening, swaps, &others)
        && !line.adopt(opening, swaps, &[])
    {
        notes
            .add("a game's opening does not follow its rule, so its swaps and offers are left out");
    }
}

fn text_of(name: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(name.as_ref()).into_owned()
}

fn name_of(tag: &BytesStart<'_>) -> String {
    text_of(tag.name().as_ref()).to_ascii_lowercase()
}

fn attributes(tag: &BytesStart<'_>) -> Result<Attributes> {
    let mut attributes = Attributes::new();
    // The check for repeated names would take time by the square of their number.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = unescape(&text_of(attribute.value.as_ref()))?.trim().to_owned();
        attributes.insert(text_of(attribute.key.as_ref()).to_ascii_lowercase(), value);
    }
    Ok(attributes)
}

impl Lists {
    fn add(&mut self, tag: &str, mut attributes: Attributes) {
        let mut take = |name: &str| attributes.remove(name).unwrap_or_default();
        let (id, name) = (take("id"), take("name"));
        match tag {
            "rule" => {
                // An opening rule's name may not say what wins, and then its category does.
                let game = match take("category").as_str() {
                    _ if rule_name::parse(&name).is_some() => "",
                    "1" => "Renju ",
                    "2" => "Standard ",
                    _ => "",
                };
                self.rules.insert(id, format!("{game}{name}"));
            }
            "player" => {
                self.players.insert(id, format!("{name} {}", take("surname")).trim().to_owned());
            }
            "tournament" => drop(self.tournaments.insert(id, (name, take("start")))),
            _ => {}
        }
    }

    fn start_game(&self, attributes: &Attributes, notes: &mut Notes) -> MainLine {
        let get = |name: &str| attributes.get(name).map_or("", String::as_str);
        let mut game =
            MainLine::new(Terms { rule_basis: Basis::Assumed, ..Terms::implied(Rule::Renju) });
        game.info.names =
            ["black", "white"].map(|side| self.players.get(get(side)).cloned().unwrap_or_default());
        (game.info.event, game.info.date) =
            self.tournaments.get(get("tournament")).cloned().unwrap_or_default();
        game.info.round = get("round").to_owned();
        game.info.result = match get("bresult") {
            "1" => Some(GameResult::Black),
            "0" => Some(GameResult::White),
            "0.5" => Some(GameResult::Draw),
            _ => None,
        };
        let name = self.rules.get(get("rule"));
        if name.is_none() {
            notes.add("a game's rule is not in the file's list, so renju is assumed");
        }
        game.rule_name = name.cloned().unwrap_or_default();
        game.terms = game.terms.stating(rule_name::parse(&game.rule_name), None);
        game
    }
}
