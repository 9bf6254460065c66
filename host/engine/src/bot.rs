//! What a match needs of a bot, whatever it is written in.

mod look_ahead;
mod overlay;
mod queries;
mod tuned;
mod view;

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};
use serde::Serialize;

pub use look_ahead::CALL_COST;
pub(crate) use look_ahead::{Charge, LookAhead, paid_answer};
pub use overlay::{Shape, draw_overlay};
pub use queries::{Queries, brief, buttons, listed};
pub use tuned::with_options;
pub use view::{ADDED_KEYS, Moment, RadioMessage, bot_view};

use crate::content::{Content, Document, OffLimits, Script};
use crate::plots::Reading;
use crate::plugin::{Packed, Plugin, Round};
use crate::state::Additions;
use crate::state::standing::RoundResult;

/// In one think.
pub const MOST_RADIO_MESSAGES: usize = 4;
/// In one message.
pub const MOST_RADIO_BYTES: usize = 1024;
/// In one think's overlay.
pub const MOST_SHAPES: usize = 2000;

/// A bot in a seat. Any error but a [`SystemFault`](crate::SystemFault) is its own, and costs it the rest of the round.
///
/// At each think the match [`ask`](Self::ask)s every bot, and only then collects the
/// [`answer`](Self::answer)s, so that bots which think elsewhere do so side by side.
pub trait Bot {
    /// A round starts under these rules, or the bot comes into one that is under way.
    fn start_round(&mut self, rules: &RuleValues) -> Result<()>;

    /// Hands over the seat's view. This must not wait for the thinking.
    fn ask(&mut self, question: Question<'_>) -> Result<()>;

    /// Whether it is still at work elsewhere after this long a wait: starting, thinking, or ending a round.
    fn is_busy(&mut self, _patience: Duration) -> bool {
        false
    }

    /// Waits until it has started or has ended the round, and fails if that did.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// The buttons to hold. The bot may query `round` as its own seat, and add to `radio`.
    fn answer(&mut self, round: &dyn Round, radio: &mut Vec<RadioMessage>) -> Result<Buttons>;

    /// The round is over. A bot that has faulted in it isn't told.
    fn end_round(&mut self, _result: &RoundResult, _moment: Moment) -> Result<()> {
        Ok(())
    }

    /// The options that it has declared, with the values in force. A program knows them once it has started.
    fn options(&self) -> RuleValues {
        RuleValues::new()
    }

    /// What it has plotted since this was last asked.
    fn take_readings(&mut self) -> Vec<Reading> {
        Vec::new()
    }

    /// Starts or stops keeping what the bot draws. Being watched must change no decision.
    fn set_watched(&mut self, _is_watched: bool) {}

    /// What a bot's writer would like to see of it.
    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}

/// A bot's code, read once, from which any number of seats can be filled.
pub trait BotSource: Debug + Send + Sync {
    /// What the scoreboard calls it.
    fn name(&self) -> &str;

    /// What it says of itself, in a line.
    fn summary(&self) -> &str;

    /// The file that messages name.
    fn main(&self) -> &Document;

    /// Its other files, by their names within it.
    fn modules(&self) -> Vec<(&str, &Document)>;

    /// The files that it may read as it runs, which are not code.
    fn data(&self) -> &[PathBuf] {
        &[]
    }

    /// The user's values for its options.
    fn options(&self) -> RuleValues {
        RuleValues::new()
    }

    /// Its code, if that is Lua.
    fn script(&self) -> Option<&Script> {
        None
    }

    /// Whether its bots think in processes of their own.
    fn is_program(&self) -> bool {
        self.script().is_none()
    }

    /// The bot as it now stands on disk, or in this build of the game.
    fn reread(&self, content: &Content) -> Result<Arc<dyn BotSource>>;

    /// Makes a bot for a seat, or refuses one that couldn't play. A program is still starting then.
    fn load(&self, setup: &BotSetup<'_>) -> Result<Box<dyn Bot>>;
}

impl PartialEq for dyn BotSource {
    fn eq(&self, other: &Self) -> bool {
        self.main() == other.main() && self.modules() == other.modules() && self.options() == other.options()
    }
}

/// Where a bot that may be a program is, and what it may do.
#[derive(Clone, Copy)]
pub struct ProgramRequest<'a> {
    /// Its file or its folder.
    pub path: &'a Path,
    /// What it may not read.
    pub apart_from: &'a OffLimits,
    /// Whether the user has named this very bot, which then runs even if it can't be confined.
    pub is_named: bool,
    /// The folder that messages leave off its files' paths.
    pub labelled_within: &'a Path,
}

/// What a bot is made for.
pub struct BotSetup<'a> {
    /// The game.
    pub plugin: &'a Arc<Plugin>,
    /// Its seat.
    pub seat: Seat,
    /// The rules as they stand.
    pub rules: &'a RuleValues,
    /// The user's values for its options, or its parent's.
    pub options: RuleValues,
    /// Its own source of chance.
    pub seed: u64,
    /// The instructions that it may spend on one think.
    pub budget: u64,
    /// What stands before its lines on standard error, or `None` to keep them from there.
    pub print_prefix: Option<String>,
    /// Whether the match has more bots than the processor's cache has room for.
    pub is_in_crowd: bool,
}

/// What a bot is asked at a think.
pub struct Question<'a> {
    /// All that its seat is told.
    pub view: Packed,
    /// When.
    pub moment: Moment,
    /// For a bot that thinks elsewhere to copy, and to query as its own seat.
    pub round: &'a dyn Round,
    /// What mods have added to that, of which the seat may not see all.
    pub additions: &'a Additions,
    /// Whether the match may go on without the answer.
    pub is_live: bool,
}

/// A round's result, as one seat is told it.
#[derive(Serialize)]
pub struct OwnResult<'a> {
    #[serde(flatten)]
    result: &'a RoundResult,
    place: Option<u32>,
    won: bool,
}

impl<'a> OwnResult<'a> {
    /// For the bot in this seat.
    pub fn new(result: &'a RoundResult, seat: Seat) -> Self {
        let place = result.places.0.get(seat.index()).copied().flatten();
        Self { result, place, won: place == Some(1) && !result.draw }
    }
}

/// A look inside a bot.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// What it drew in its latest think, while it is watched.
    pub overlay: Vec<Shape>,
    /// The last few lines that it printed, oldest first.
    pub prints: Vec<String>,
    /// The instructions that its latest think took.
    pub spent: u64,
    /// The most that any think has taken.
    pub peak: u64,
    /// For a program, the longest that an answer was waited for.
    pub longest_think: Option<Duration>,
}
