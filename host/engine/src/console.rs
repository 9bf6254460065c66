//! What a script or a program prints.

use std::collections::VecDeque;

use crate::system::System;
use crate::wording::shortened;

const MOST_BYTES: usize = 1 << 20;
const KEPT_LINES: usize = 8;

/// Where a script's `print` goes.
#[derive(Debug)]
pub struct Console {
    system: &'static dyn System,
    /// What stands before each line, or `None` to keep quiet.
    prefix: Option<String>,
    /// The round and the tick, during a round.
    moment: Option<(u32, u64)>,
    /// Whether it drops all that it is given.
    pub(crate) is_muted: bool,
    bytes: usize,
    latest: VecDeque<String>,
}

impl Console {
    /// With no prefix, it only keeps the last lines.
    pub fn new(system: &'static dyn System, prefix: Option<String>) -> Self {
        Self { system, prefix, moment: None, is_muted: false, bytes: 0, latest: VecDeque::new() }
    }

    /// The last few lines, oldest first.
    pub fn latest(&self) -> impl Iterator<Item = &str> {
        self.latest.iter().map(String::as_str)
    }

    /// Says which round and tick the next lines belong to.
    pub fn set_moment(&mut self, moment: Option<(u32, u64)>) {
        self.moment = moment;
    }

    /// Takes one line or several.
    pub fn print(&mut self, text: &[u8]) {
        if self.is_muted {
            return;
        }
        let was_full = self.bytes > MOST_BYTES;
        // The prefix counts too, or empty lines would be free.
        let lines = text.iter().take(MOST_BYTES).filter(|&&byte| byte == b'\n').count() + 1;
        self.bytes =
            self.bytes.saturating_add(text.len() + 1 + lines * self.prefix.as_ref().map_or(0, String::len));
        if self.bytes <= MOST_BYTES {
            shortened(&String::from_utf8_lossy(text), MOST_BYTES)
                .split('\n')
                .for_each(|line| self.show(line));
        } else if !was_full {
            self.show("printing stops here, at the limit of 1 MiB a match");
        }
    }

    fn show(&mut self, line: &str) {
        // The same form as `--from` takes.
        let moment = self.moment.map(|(round, tick)| format!("{round}:{tick} ")).unwrap_or_default();
        if let Some(prefix) = &self.prefix {
            self.system.print(&format!("{moment}{prefix}{line}"));
        }
        if self.latest.len() == KEPT_LINES {
            self.latest.pop_front();
        }
        self.latest.push_back(moment + &shortened(line, 200));
    }
}
