//! One machine's part of the jobs.

use std::str::FromStr;

/// Part `index` of `count`, from 1. Its text form is `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Whether job `number`, from 0, is in this part.
    pub fn includes(self, number: usize) -> bool {
        number % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let shard = numbers.filter(|(index, count)| (1..=*count).contains(index));
        shard
            .map(|(index, count)| Self { index, count })
            .ok_or("a shard is I/N, with I from 1 to N")
    }
}
