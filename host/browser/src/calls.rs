//! What a page can ask. `web/site/calls.js` describes the answers.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cabinet_engine::System;
use cabinet_engine::content::{Document, Kind};
use cabinet_engine::matches::{Match, Parcel};
use cabinet_engine::replay::{Recording, Stretch, Viewer, verify};
use cabinet_engine::script::{Starter, check_syntax};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::files::{Contents, PAGE};
use crate::games::{GAMES, Setup};
use crate::live::{Live, Scripts};
use crate::remote::{self, Remote};
use crate::review::Review;
use crate::screen::{Action, Frame, Screens};

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    Catalogue,
    Files {
        files: BTreeMap<PathBuf, Contents>,
    },
    Describe {
        game: PathBuf,
    },
    /// The files of a new bot, mod, arena or game, by their paths.
    Starter {
        game: PathBuf,
        kind: String,
        from: Option<String>,
        file: PathBuf,
    },
    /// A file's bytes as the page keeps them.
    Decode {
        file: Contents,
    },
    /// Fails for an error in it.
    Syntax {
        name: String,
        text: String,
    },
    /// Plays a match out at once, and gives what `cabinet run --json` would.
    Result {
        setup: Setup,
    },
    /// Puts a match on the screen.
    Start {
        setup: Setup,
    },
    Parcel {
        parcel: Contents,
    },
    Replay {
        replay: Contents,
        stretch: Option<Stretch>,
    },
    Frame(Frame),
    Act {
        action: Action,
    },
    /// The file of the match that is on the screen.
    Recorded,
    /// A new connection to a server.
    Connect,
    /// One of its messages, and the seconds at which it came.
    Update {
        message: Contents,
        now: f64,
    },
    Predict(remote::Frame),
}

#[derive(Default)]
pub struct Engine {
    screens: Screens,
    remote: Remote,
}

impl Engine {
    pub fn answer(&mut self, call: Call) -> Result<Value> {
        match call {
            Call::Catalogue => return Ok(GAMES.catalogue()),
            Call::Files { files } => PAGE.put(files)?,
            Call::Describe { game } => return GAMES.describe(&game),
            Call::Starter { game, kind, from, file } => return starter(game, &kind, from.as_deref(), file),
            Call::Decode { file } => return Ok(json!(Contents::of(&file.bytes()?))),
            Call::Syntax { name, text } => check_syntax(&Document::decode(name, text.as_bytes()))?,
            Call::Result { setup } => {
                let mut match_ = Match::quiet(setup.plan()?)?;
                match_.play_out(|_| {})?;
                return Ok(json!(match_.finish()?));
            }
            Call::Start { setup } => {
                let plan = setup.plan()?;
                let (scripts, is_rushed) = (Scripts::of(&plan.plugin)?, plan.humans().next().is_none());
                self.screens.show(Live::start(plan, scripts, is_rushed)?);
            }
            Call::Parcel { parcel } => {
                let parcel: Parcel = rmp_serde::from_slice(&parcel.bytes()?)?;
                let plan = parcel.plan(GAMES.carried(&parcel.game, parcel.files.as_ref())?);
                let [controls, sounds] = [parcel.controls, parcel.sounds].map(|it| Some(it?.unpack(&*PAGE)));
                self.screens.show(Live::start(plan, Scripts { controls, sounds }, false)?);
            }
            Call::Replay { replay, stretch } => {
                let file = replay.bytes()?;
                let recording = Recording::read("the file", Cursor::new(file.clone()), |it| {
                    GAMES.carried(&it.game, it.files.as_ref())
                })?;
                if stretch.is_none() {
                    verify(&recording).err().iter().for_each(|error| PAGE.warn(error));
                }
                let scripts = Scripts::of(&recording.plugin)?;
                self.screens.show(Review::new(
                    Viewer::new(recording, stretch.unwrap_or(Viewer::WHOLE))?,
                    file,
                    None,
                    scripts,
                ));
            }
            Call::Frame(frame) => return self.screens.frame(&frame),
            Call::Connect => self.remote = Remote::default(),
            Call::Update { message, now } => self.remote.hear(&message.bytes()?, now)?,
            Call::Predict(frame) => return self.remote.frame(&frame),
            Call::Act { action } => self.screens.act(action)?,
            Call::Recorded => {
                return Ok(json!(Contents::of(
                    &self.screens.recorded().context("nothing has been recorded")?
                )));
            }
        }
        Ok(Value::Null)
    }
}

fn starter(game: PathBuf, kind: &str, from: Option<&str>, file: PathBuf) -> Result<Value> {
    let made = match [Kind::Bot, Kind::Mod, Kind::Arena].into_iter().find(|it| it.noun() == kind) {
        Some(kind) => Starter::of(&GAMES.playable(&game)?.game, kind, from)?,
        None => Starter::File(Starter::game(&file).into()),
    };
    let files = match made {
        Starter::File(bytes) => vec![(file, bytes)],
        Starter::Folder(files) => {
            files.into_iter().map(|(path, bytes)| (file.with_extension("").join(path), bytes)).collect()
        }
    };
    Ok(files.iter().map(|(path, bytes)| (path.display().to_string(), json!(Contents::of(bytes)))).collect())
}
