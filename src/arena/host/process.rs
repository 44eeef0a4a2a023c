//! A brain's process: launching it, its lines, its memory, and its end.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Launcher;
use super::group::Group;
use crate::brain::protocol::LineReader;

/// What a brain may print for one move, on both streams together.
pub const FLOOD_BYTES: i64 = 8 << 20;
/// Each line counts this much more, for what it costs to queue.
const LINE_OVERHEAD: i64 = 64;
/// What Gomocup's judge allows after `END`.
pub const GRACE: Duration = Duration::from_millis(500);
/// Listing every process takes milliseconds, so a brain's children are looked for only this often.
const FAMILY_INTERVAL: Duration = Duration::from_secs(1);

pub enum Output {
    Line { text: String, at: Instant },
    Stderr(String),
    Flood,
    Closed,
}

pub struct Process {
    child: Child,
    group: Group,
    /// A thread does the writing, so that a brain which stops reading cannot block the referee.
    input: Option<Sender<String>>,
    pub output: Receiver<Output>,
    allowance: Arc<AtomicI64>,
    system: System,
    family: Vec<Pid>,
    family_listed: Option<Instant>,
}

impl Process {
    pub fn launch(launcher: &Launcher) -> Result<Self> {
        let mut launcher = launcher.command();
        launcher.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, mut child) = Group::spawn(&mut launcher)
            .with_context(|| format!("cannot run {}", launcher.get_program().display()))?;

        let (input, to_write) = channel::<String>();
        let mut stdin = child.stdin.take().context("no stdin")?;
        std::thread::spawn(move || {
            to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        let (sender, output) = channel();
        let allowance = Arc::new(AtomicI64::new(FLOOD_BYTES));
        relay(child.stdout.take().context("no stdout")?, false, &sender, &allowance);
        relay(child.stderr.take().context("no stderr")?, true, &sender, &allowance);
        let (system, family) = (System::new(), Vec::new());
        Ok(Self {
            child,
            group,
            input: Some(input),
            output,
            allowance,
            system,
            family,
            family_listed: None,
        })
    }

    /// A brain that has died shows up on the reading side, so a failed write needs no answer.
    pub fn write(&self, text: String) {
        self.allowance.store(FLOOD_BYTES, Relaxed);
        self.input.as_ref().map(|input| input.send(text));
    }

    /// How the process ended, if it does so within `patience`.
    pub fn exit_status(&mut self, patience: Duration) -> Option<String> {
        let started = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if started.elapsed() < patience => {
                    std::thread::sleep(Duration::from_micros(500))
                }
                status => return status.ok().flatten().map(|status| status.to_string()),
            }
        }
    }

    /// Stops the brain where it is, or lets it go on.
    pub fn set_suspended(&self, is_suspended: bool) {
        self.group.set_suspended(&self.child, is_suspended);
    }

    /// The resident bytes of the process and its descendants.
    pub fn memory(&mut self) -> u64 {
        self.sum_over_family(ProcessRefreshKind::with_memory, sysinfo::Process::memory)
    }

    /// The processor time that they have used.
    pub fn cpu_time(&mut self) -> Duration {
        let measure = sysinfo::Process::accumulated_cpu_time;
        Duration::from_millis(self.sum_over_family(ProcessRefreshKind::with_cpu, measure))
    }

    fn sum_over_family(
        &mut self,
        wanted: fn(ProcessRefreshKind) -> ProcessRefreshKind,
        measure: fn(&sysinfo::Process) -> u64,
    ) -> u64 {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        if self.family_listed.is_none_or(|listed| listed.elapsed() > FAMILY_INTERVAL) {
            self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, nothing);
            self.family = vec![Pid::from_u32(self.child.id())];
            let mut next = 0;
            while let Some(&parent) = self.family.get(next) {
                let children =
                    self.system.processes().values().filter(|p| p.parent() == Some(parent));
                let new: Vec<Pid> =
                    children.map(|p| p.pid()).filter(|pid| !self.family.contains(pid)).collect();
                self.family.extend(new);
                next += 1;
            }
            self.family_listed = Some(Instant::now());
        }
        let family = ProcessesToUpdate::Some(&self.family);
        self.system.refresh_processes_specifics(family, true, wanted(nothing));
        self.family.iter().filter_map(|&pid| self.system.process(pid)).map(measure).sum()
    }

    /// Closes the brain's input and gives it a moment to leave.
    pub fn let_go(&mut self) {
        self.input = None;
        self.exit_status(GRACE);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// A stream that ends when the allowance does, even in the middle of an endless line.
struct Rationed<R>(R, Arc<AtomicI64>);

impl<R: Read> Read for Rationed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.load(Relaxed) < 0 {
            return Ok(0);
        }
        self.0.read(buffer).inspect(|&bytes| _ = self.1.fetch_sub(bytes as i64, Relaxed))
    }
}

fn relay(
    stream: impl Read + Send + 'static,
    is_stderr: bool,
    sender: &Sender<Output>,
    allowance: &Arc<AtomicI64>,
) {
    let (sender, allowance) = (sender.clone(), Arc::clone(allowance));
    std::thread::spawn(move || {
        let mut lines = LineReader(BufReader::new(Rationed(stream, Arc::clone(&allowance))));
        for text in lines.by_ref().map(|line| line.text) {
            allowance.fetch_sub(LINE_OVERHEAD, Relaxed);
            sender.send(if is_stderr {
                Output::Stderr(text)
            } else {
                Output::Line { text, at: Instant::now() }
            })?;
        }
        match (allowance.load(Relaxed) < 0, is_stderr) {
            (true, _) => sender.send(Output::Flood),
            (false, false) => sender.send(Output::Closed),
            (false, true) => Ok(()),
        }
    });
}
