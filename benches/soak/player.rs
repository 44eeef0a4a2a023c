//! A brain that is suspended whenever it is not its turn, and held to a memory limit.

use mizi::Size;

use crate::brain::Brain;

pub struct Player {
    brain: Brain,
    memory: u64,
}

impl Player {
    pub fn launch(memory: u64) -> Self {
        Self { brain: Brain::launch(&[]), memory }
    }

    pub fn start(&mut self, size: Size, settings: &str) {
        let (width, height, memory) = (size.width(), size.height(), self.memory);
        self.awake(|brain| {
            assert_eq!(brain.ask(&format!("RECTSTART {width},{height}")), "OK");
            brain.send(&format!("INFO max_memory {memory}\n{settings}"));
        });
    }

    pub fn awake<T>(&mut self, talk: impl FnOnce(&mut Brain) -> T) -> T {
        self.set_suspended(false);
        let answer = talk(&mut self.brain);
        self.set_suspended(true);
        answer
    }

    pub fn dismiss(self) {
        self.set_suspended(false);
        self.brain.end();
    }

    pub fn resident_bytes(&self) -> u64 {
        self.status("VmRSS:")
    }

    /// Fails if the peak is over the limit.
    pub fn peak_bytes(&self) -> u64 {
        let peak = self.status("VmHWM:");
        assert!(peak <= self.memory, "the brain took {peak} bytes");
        peak
    }

    fn status(&self, key: &str) -> u64 {
        let path = format!("/proc/{}/status", self.brain.process.id());
        let status = std::fs::read_to_string(path).expect("the soak needs Linux");
        let value = status.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        value.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
    }

    #[cfg(unix)]
    fn set_suspended(&self, is_suspended: bool) {
        let signal = if is_suspended { libc::SIGSTOP } else { libc::SIGCONT };
        // SAFETY: `kill` takes no pointer, and the id is our child's until it is waited for.
        assert_eq!(unsafe { libc::kill(self.brain.process.id() as i32, signal) }, 0);
    }

    #[cfg(not(unix))]
    fn set_suspended(&self, _: bool) {
        panic!("the soak needs Linux");
    }
}
