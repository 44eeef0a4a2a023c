//! Plays each transcript in this folder against the real brain. README.md gives the format.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

const PATIENCE: Duration = Duration::from_secs(20);
const SILENCE: Duration = Duration::from_millis(330);

struct Brain {
    process: Child,
    lines: Receiver<String>,
    line_end: &'static str,
    messages: Vec<String>,
    board: Board,
}

/// Just enough of a board to tell a legal move.
#[derive(Default)]
struct Board {
    sides: Vec<usize>,
    filled: Vec<Vec<usize>>,
    /// Whether the points that follow the latest command are of a line of play, and not on the board.
    is_aside: bool,
}

impl Board {
    fn follow(&mut self, line: &str) {
        let numbers = numbers(line);
        let word = line.split_whitespace().next().unwrap_or("").to_uppercase();
        if word.starts_with(char::is_alphabetic) {
            self.is_aside = word.contains("DATABASE") || word == "YXBLOCKPATH";
        }
        match word.as_str() {
            "START" | "RECTSTART" if numbers.iter().all(|side| (5..=22).contains(side)) => {
                *self = Self { sides: numbers.repeat(2), ..Self::default() };
            }
            "RESTART" | "BOARD" | "YXBOARD" | "SWAP2BOARD" => self.filled.clear(),
            "TAKEBACK" => self.filled.retain(|point| *point != numbers),
            "YXSWAP2STEP1" => self.filled.clear(),
            "INFO" => {}
            _ if self.is_aside => {}
            _ => self.filled.extend(numbers.get(..2).map(<[usize]>::to_vec)),
        }
    }

    /// Fills in `ANY` and `STONES`.
    fn expand(&self, text: &str) -> String {
        let mut spaced = (0..25).map(|index| vec![index / 5 * 3, index % 5 * 3]);
        let any = spaced.find(|point| !self.filled.contains(point));
        let added = any.as_ref().filter(|_| text.contains("STONES ANY"));
        let stones: Vec<_> = self.filled.iter().chain(added).collect();
        let line = |(index, at): (usize, &&Vec<usize>)| {
            format!("{},{},{}", at[0], at[1], 1 + (stones.len() - index) % 2)
        };
        let lines = stones.iter().enumerate().map(line).collect::<Vec<_>>().join(";");
        let any = any.map(|at| format!("{},{}", at[0], at[1])).unwrap_or_default();
        text.replace("STONES ANY", &lines).replace("STONES", &lines).replace("ANY", &any)
    }

    fn is_legal(&self, line: &str) -> bool {
        let point = numbers(line);
        matches!(point[..], [x, y] if line == format!("{x},{y}") && x < self.sides[0] && y < self.sides[1])
            && !self.filled.contains(&point)
    }
}

fn numbers(line: &str) -> Vec<usize> {
    line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(head)
        .is_some_and(|text| (0..=text.len()).any(|skip| glob(rest, &text[skip..])))
}

impl Brain {
    fn launch(args: &str) -> Result<Self> {
        let custom = std::env::var("MIZI_BRAIN").unwrap_or_default();
        let mut words = custom.split_whitespace();
        let mut process = Command::new(words.next().unwrap_or(env!("CARGO_BIN_EXE_pbrain-mizi")))
            .args(words.chain(args.split_whitespace()))
            .current_dir(std::env::temp_dir())
            .env("RUST_LOG", "trace")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (sender, lines) = channel();
        let stdout: Box<dyn Read + Send> = Box::new(process.stdout.take().context("no stdout")?);
        let stderr = Box::new(process.stderr.take().context("no stderr")?);
        for (stream, tag) in [(stdout, ""), (stderr, "on stderr: ")] {
            let sender = sender.clone();
            std::thread::spawn(move || {
                BufReader::new(stream)
                    .lines()
                    .map_while(Result::ok)
                    .try_for_each(|line| sender.send(tag.to_owned() + &line))
            });
        }
        Ok(Self { process, lines, line_end: "\n", messages: Vec::new(), board: Board::default() })
    }

    fn step(&mut self, line: &str) -> Result<()> {
        match line.split_once(' ').unwrap_or((line, "")) {
            (">", text) => self.send(text)?,
            ("<", pattern) => self.expect(pattern)?,
            ("~", pattern) => ensure!(self.has_said(pattern), "got {:?}", self.messages),
            ("line-end", "crlf") => self.line_end = "\r\n",
            ("line-end", "cr") => self.line_end = "\r",
            ("line-end", "lf") => self.line_end = "\n",
            ("silent", "") => {
                let heard = self.lines.recv_timeout(SILENCE);
                ensure!(heard == Err(RecvTimeoutError::Timeout), "got {heard:?}");
            }
            ("close", "") => drop(self.process.stdin.take()),
            ("exits", "") => {
                let heard = self.lines.recv_timeout(PATIENCE);
                ensure!(heard == Err(RecvTimeoutError::Disconnected), "got {heard:?}");
                let status = self.process.wait()?;
                ensure!(status.success(), "{status}");
            }
            _ => bail!("not a transcript line"),
        }
        Ok(())
    }

    fn has_said(&self, pattern: &str) -> bool {
        self.messages.iter().any(|message| glob(&format!("MESSAGE {pattern}"), message))
    }

    fn send(&mut self, text: &str) -> Result<()> {
        let mut bytes = String::new();
        for line in self.board.expand(text).split(';').map(str::trim) {
            self.board.follow(line);
            bytes.extend([line, self.line_end]);
        }
        Ok(self.process.stdin.as_mut().context("input is closed")?.write_all(bytes.as_bytes())?)
    }

    fn expect(&mut self, pattern: &str) -> Result<()> {
        self.messages.clear();
        let line = loop {
            let line = self.lines.recv_timeout(PATIENCE)?;
            if !line.starts_with("MESSAGE ") || pattern.starts_with("MESSAGE ") {
                break line;
            }
            self.messages.push(line);
        };
        let is_match = |choice: &str| match choice.strip_prefix("MOVE") {
            Some(but) => self.board.is_legal(&line) && but.strip_prefix(" but ") != Some(&line),
            None => glob(choice, &line),
        };
        ensure!(pattern.split(" | ").any(is_match), "got {line:?} after {:?}", self.messages);
        if line.starts_with(|c: char| c.is_ascii_digit()) || line.contains("SWAP2 MOVE") {
            self.board.follow(&line);
        }
        Ok(())
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn play(path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    let lines: Vec<&str> = text.lines().collect();
    let (mut brain, mut number, mut repeated) = (None::<Brain>, 0, 0);
    while let Some(&line) = lines.get(number) {
        number += 1;
        if line == "repeat" {
            repeated = number;
        } else if let Some(pattern) = line.strip_prefix("until ")
            && !brain.as_ref().is_some_and(|brain| brain.has_said(pattern))
        {
            number = repeated;
        }
        if line.is_empty() || ["#", "repeat", "until "].iter().any(|word| line.starts_with(word)) {
            continue;
        }
        let result = match (line.strip_prefix("launch"), &mut brain) {
            (Some(args), _) => Brain::launch(args).map(|new| brain = Some(new)),
            (None, Some(brain)) => brain.step(line),
            (None, None) => brain.insert(Brain::launch("")?).step(line),
        };
        result.with_context(|| format!("{}:{number}: {line}", path.display()))?;
    }
    Ok(())
}

#[test]
fn every_transcript_holds() -> Result<()> {
    let mut paths = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("protocol-tests").read_dir()? {
        paths.extend(
            Some(entry?.path()).filter(|path| path.extension().is_some_and(|e| e == "txt")),
        );
    }
    assert!(!paths.is_empty());
    let failures: Vec<_> =
        paths.iter().filter_map(|path| play(path).err()).map(|e| format!("{e:#}")).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
