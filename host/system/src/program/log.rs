//! A program's standard error, which is always being read so that it can never fill.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};

use super::launch::{JAVA_NOTICE, Launch};
use crate::native::Native;
use cabinet_engine::console::Console;
use cabinet_engine::wording::shortened;

const KEPT_LINES: usize = 12;
const LONGEST_LINE: usize = 16 << 10;

/// Where the lines of one seat's processes go.
#[derive(Clone)]
pub struct Log(Arc<Mutex<Console>>);

impl Log {
    pub fn new(prefix: Option<String>) -> Self {
        Self(Arc::new(Mutex::new(Console::new(&Native, prefix))))
    }

    pub fn console(&self) -> MutexGuard<'_, Console> {
        self.0.lock().expect("printing doesn't panic")
    }
}

/// Empties one process's pipe into a log.
pub struct Drain {
    shared: Arc<Shared>,
    thread: JoinHandle<()>,
}

struct Shared {
    pipe: PipeReader,
    /// The process's folder, and what the user calls it.
    folder: (String, String),
    recent: Mutex<Recent>,
}

#[derive(Default)]
struct Recent {
    lines: VecDeque<String>,
    bytes: usize,
}

impl Drain {
    pub fn start(pipe: PipeReader, log: Log, launch: &Launch) -> io::Result<Self> {
        let [whole, shown] =
            [&launch.folder, &launch.shown_folder].map(|it| it.join("").display().to_string());
        let shared = Arc::new(Shared { pipe, folder: (whole, shown), recent: Mutex::default() });
        let reader = shared.clone();
        Ok(Self { shared, thread: thread::Builder::new().spawn(move || reader.empty_into(&log))? })
    }

    /// A text of the program's, with its paths as the user would write them.
    pub fn shown(&self, text: &str) -> String {
        self.shared.shown(text)
    }

    /// Whether every writer has gone, and all has been read.
    pub fn is_dry(&self) -> bool {
        self.thread.is_finished()
    }

    /// Lets what has been written so far be read, so that it is printed with the tick that it belongs to.
    pub fn catch_up(&self) {
        for _ in (0..100).take_while(|_| has_unread(&self.shared.pipe)) {
            thread::sleep(std::time::Duration::from_micros(20));
        }
    }

    /// Those since the start, or since [`start_round`](Self::start_round).
    pub fn bytes(&self) -> usize {
        self.shared.recent().bytes
    }

    pub fn start_round(&self) {
        self.shared.recent().bytes = 0;
    }

    /// As the end of a message.
    pub fn last_lines(&self) -> String {
        let lines = self.shared.recent().lines.iter().fold(String::new(), |all, line| all + "\n    " + line);
        if lines.is_empty() { lines } else { format!("\n  its last lines:{lines}") }
    }
}

impl Shared {
    fn empty_into(&self, log: &Log) {
        let (mut chunk, mut unended) = (vec![0; 64 << 10], Vec::new());
        while let Ok(count @ 1..) = (&self.pipe).read(&mut chunk) {
            let mut console = log.console();
            self.recent().bytes += count;
            unended.extend(&chunk[..count]);
            let end = memchr::memrchr(b'\n', &unended);
            if let Some(end) = end.or((unended.len() > LONGEST_LINE).then(|| unended.len() - 1)) {
                self.note(unended.drain(..=end).as_slice(), &mut console);
            }
        }
        self.note(&unended, &mut log.console());
    }

    fn note(&self, bytes: &[u8], console: &mut Console) {
        let text = self.shown(&String::from_utf8_lossy(bytes));
        let own = || text.lines().filter(|line| !line.starts_with(JAVA_NOTICE));
        own().for_each(|line| console.print(line.as_bytes()));
        let last: Vec<_> = own().rev().filter(|line| !line.trim().is_empty()).take(KEPT_LINES).collect();
        let lines = &mut self.recent().lines;
        lines.extend(last.iter().rev().map(|line| shortened(line, 200)));
        lines.drain(..lines.len().saturating_sub(KEPT_LINES));
    }

    fn shown(&self, text: &str) -> String {
        text.replace(&self.folder.0, &self.folder.1)
    }

    fn recent(&self) -> MutexGuard<'_, Recent> {
        self.recent.lock().expect("noting a line doesn't panic")
    }
}

#[cfg(unix)]
#[expect(unsafe_code)]
fn has_unread(pipe: &PipeReader) -> bool {
    let mut count: libc::c_int = 0;
    // SAFETY: the pipe is open, and this request writes one integer.
    unsafe { libc::ioctl(std::os::fd::AsRawFd::as_raw_fd(pipe), libc::FIONREAD, &mut count) };
    count > 0
}

#[cfg(not(unix))]
fn has_unread(_: &PipeReader) -> bool {
    false
}
