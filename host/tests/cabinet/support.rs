use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, LazyLock};

use cabinet::installation::CATALOGUE;
use cabinet_engine::plugin::Plugin;
use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub const IDLE: &str = "function think() end";

/// The binary, in a folder of its own. `cargo test` doesn't renew the libraries beside the original.
pub static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let built = Path::new(env!("CARGO_BIN_EXE_cabinet"));
    let alone = Path::new(env!("CARGO_TARGET_TMPDIR")).join("alone").join(built.file_name().unwrap());
    fs::create_dir_all(alone.with_file_name("")).unwrap();
    let link =
        tempfile::Builder::new().make_in(alone.with_file_name(""), |draft| fs::hard_link(built, draft));
    link.unwrap().persist(&alone).unwrap();
    alone
});

/// An empty folder to run the real binary in, with a user's folder of its own.
pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        keep_out_of_home();
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies one of the workspace's libraries here, as the library called `name`.
    pub fn library(&self, built: &str, name: &str) -> String {
        let (folder, name) = name.rsplit_once('/').unwrap_or((".", name));
        let path = format!("{folder}/{DLL_PREFIX}{name}{DLL_SUFFIX}");
        let source =
            std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}{built}{DLL_SUFFIX}"));
        self.write(&path, fs::read(source).unwrap());
        path
    }

    /// The arguments are split at spaces, and `~` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*PROGRAM);
        command.args(arguments.split_whitespace().map(|word| word.replace('~', " ")));
        command.current_dir(self.0.path()).env("CABINET_HOME", self.path("home"));
        command.env("PULSE_SERVER", format!("unix:{}", self.path("no-sound").display()));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Standard output and standard error of a command that must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> (String, String) {
        let (output, stdout, stderr) = texts(self.command(arguments).output().unwrap());
        assert!(output.status.success(), "cabinet {arguments}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).0).unwrap()
    }

    /// Checks that a command is refused without a crash, in words that include all of `expected`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, expected: &[&str]) {
        let (output, stdout, stderr) = texts(self.command(arguments).output().unwrap());
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "cabinet {arguments}: {}\n{stderr}",
            output.status
        );
        assert_mentions(&(stdout + &stderr), expected);
    }

    pub fn trace(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("{arguments} --trace trace.jsonl"));
        self.lines("trace.jsonl")
    }

    pub fn lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// What the scripts of a match print, without the names before the lines.
    #[track_caller]
    pub fn prints(&self, arguments: &str) -> Vec<String> {
        let stderr = self.run(arguments).1;
        assert!(!stderr.contains("fault:"), "{stderr}");
        stderr.lines().filter_map(|line| Some(line.split_once("] ")?.1.to_owned())).collect()
    }
}

/// Spares the tests that run in this process whatever games and keys the user has installed.
pub fn keep_out_of_home() {
    cabinet::installation::use_as_home(Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-home"));
}

pub fn game(name: &str) -> Arc<Plugin> {
    keep_out_of_home();
    CATALOGUE.find(name).unwrap()
}

fn texts(output: Output) -> (Output, String, String) {
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    (output, stdout, stderr)
}

#[track_caller]
pub fn assert_mentions(text: &str, expected: &[&str]) {
    for words in expected {
        assert!(text.contains(words), "{words:?} is not in:\n{text}");
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn zip(files: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name.to_string(), SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The entry of a list that has this name.
#[track_caller]
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|entry| entry["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not in {list}"))
}

pub fn scores(report: &Value) -> Vec<f64> {
    report["players"].as_array().unwrap().iter().map(|player| player["score"].as_f64().unwrap()).collect()
}

/// The rounds in which the seat at `index` placed ahead of the one at `rival`.
pub fn wins(report: &Value, index: usize, rival: usize) -> usize {
    let rounds = report["rounds"].as_array().unwrap().iter();
    rounds.filter(|round| round["places"][index].as_u64() < round["places"][rival].as_u64()).count()
}
