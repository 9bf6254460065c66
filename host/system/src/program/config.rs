//! `bot.yaml`: how a program is built and run.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_yaml::Value;

use super::launch::Launch;
use super::python;
use super::settings::ProgramSettings;
use cabinet_engine::content::Document;
use cabinet_engine::yaml;

const SHELL_WORDS: [&str; 7] = ["&&", "||", "|", ";", ">", "<", "2>&1"];

#[derive(Clone, Debug)]
pub struct BotConfig {
    pub run: Vec<String>,
    pub build: Option<Vec<String>>,
}

impl BotConfig {
    pub fn parse(file: &Document) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a line such as `run: [node, bot.js]`")]
        struct Written {
            run: Value,
            build: Option<Value>,
        }
        let Written { run, build } =
            yaml::parse(&file.clone().checked()?.text).with_context(|| file.label.clone())?;
        let read = |key, value| words(value).with_context(|| file.place_of(|line| line.starts_with(key)));
        Ok(Self { run: read("run", &run)?, build: build.as_ref().map(|it| read("build", it)).transpose()? })
    }
}

/// A command is a list of words, or a line that is split as a shell would.
fn words(command: &Value) -> Result<Vec<String>> {
    let word = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        Value::Bool(truth) => Ok(truth.to_string()),
        _ => bail!("a command's words are plain text; put this one in quotes"),
    };
    let words = match command {
        Value::Sequence(list) => list.iter().map(word).collect::<Result<_>>()?,
        Value::String(line) => shlex::split(line).context("a quote is not closed")?,
        _ => Vec::new(),
    };
    ensure!(!words.is_empty(), "a command is a list of words, such as [node, bot.js]");
    if let Some(word) = words.iter().find(|word| SHELL_WORDS.contains(&word.as_str())) {
        bail!("no shell reads this command; for `{word}`, write [sh, -c, \"COMMAND\"]");
    }
    Ok(words)
}

/// Has a launch run one of a config's commands. `python3` is the same interpreter as a Python bot's.
pub fn command(mut launch: Launch, words: &[String], settings: &ProgramSettings) -> Result<Launch> {
    match words[0].as_str() {
        "python" | "python3" => python::interpreter(&mut launch, settings)?,
        program => launch.set_program(Path::new(program)),
    }
    launch.arguments.extend(words[1..].iter().map(Into::into));
    Ok(launch)
}
