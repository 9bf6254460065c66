//! What a process and its descendants use, as Linux tells it. Elsewhere they seem idle and use nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const MOST_PROCESSES: usize = 32;
pub const MOST_THREADS: usize = 256;
/// Linux gives times in hundredths of a second, whatever its own tick is.
const TICK: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Usage {
    /// Their folders in `/proc`.
    pub processes: Vec<PathBuf>,
    pub threads: usize,
    /// In bytes.
    pub memory: u64,
    pub processor_time: Duration,
    /// Whether any thread runs, or waits for a processor or a disk.
    pub is_busy: bool,
}

impl Usage {
    /// Counting stops soon after a limit is passed, so that a flood of processes is quickly caught.
    pub fn of(process: u32) -> Self {
        let (mut usage, mut unvisited) = (Self::default(), vec![process.to_string()]);
        while let Some(process) = unvisited.pop().filter(|_| usage.processes.len() <= MOST_PROCESSES) {
            let folder = Path::new("/proc").join(process);
            // After the state, fields 11 to 14 are the user and system times of it and its ended children.
            let ticks: u32 = stat(&folder).iter().skip(11).take(4).flat_map(|it| it.parse::<u32>()).sum();
            usage.processor_time += TICK * ticks;
            let mut memory = 0;
            for thread in
                folder.join("task").read_dir().into_iter().flatten().flatten().take(MOST_THREADS + 1)
            {
                usage.threads += 1;
                usage.is_busy |= is_busy_at(&thread.path());
                // The first thread may have ended, and then knows nothing of the memory.
                memory = if memory == 0 { resident_bytes(&thread.path()) } else { memory };
                unvisited.extend(read(&thread.path(), "children").split_whitespace().map(str::to_owned));
            }
            usage.memory += memory;
            usage.processes.push(folder);
        }
        usage
    }
}

/// Whether one of Cabinet's own threads runs, or waits for a processor or a disk.
pub fn is_busy(thread: u32) -> bool {
    is_busy_at(&Path::new("/proc/self/task").join(thread.to_string()))
}

pub fn this_thread() -> u32 {
    thread_local! {
        static ID: u32 = {
            let path = fs::read_link("/proc/thread-self").unwrap_or_default();
            path.file_name().and_then(|id| id.to_str()?.parse().ok()).unwrap_or_default()
        };
    }
    ID.with(|id| *id)
}

fn is_busy_at(thread: &Path) -> bool {
    stat(thread).first().is_some_and(|state| state == "R" || state == "D")
}

fn resident_bytes(thread: &Path) -> u64 {
    let status = read(thread, "status");
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
    kibibytes.and_then(|it| it.parse::<u64>().ok()).unwrap_or_default() << 10
}

/// The fields from the state on. The name before them may hold anything.
fn stat(folder: &Path) -> Vec<String> {
    let text = read(folder, "stat");
    text.rsplit(')').next().unwrap_or_default().split_whitespace().take(15).map(str::to_owned).collect()
}

/// A process may end at any moment, and then has no files.
fn read(folder: &Path, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap_or_default()).into_owned()
}
