//! Who sits where: `[SIDE[.TEAM]=]WHO[,OPTION=VALUE...]`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use bstr::{ByteSlice, ByteVec};
use cabinet_sdk::Player;
use cabinet_sdk::description::RuleValues;
use serde::{Deserialize, Serialize};

use super::driver::{Driver, SeatPlan};
use super::loader::Loader;
use crate::bot::{BotSource, ProgramRequest, with_options};
use crate::content::{Kind, OffLimits};
use crate::plugin::Plugin;
use crate::system::System;
use crate::wording::{abridged, counted, unknown};
use crate::yaml;

const LONGEST_NAME: usize = 64;
const OPTIONS: [&str; 6] = ["name", "side", "team", "keys", "count", "set.OPTION"];

/// One `-p`, or one of a match file's `players`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeatRequest {
    /// `human`, or a bot's name or path.
    pub who: PathBuf,
    /// With none, that of the same chair at the default table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    /// From 0; within the side, in a game that has sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
    /// For the scoreboard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A human's key set, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<usize>,
    /// How many seats to fill alike.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// Values for the bot's own options.
    #[serde(default, skip_serializing_if = "RuleValues::is_empty")]
    pub set: RuleValues,
    /// Where the bot may require no neighbour.
    #[serde(skip)]
    pub apart_from: OffLimits,
    /// The folder that it was handed in as, which no link of its may lead out of.
    #[serde(skip)]
    pub own_folder: Option<PathBuf>,
    /// Whether that is a temporary copy, whose path messages leave off.
    #[serde(skip)]
    pub is_copy: bool,
    /// Whether the user has named this very bot, which then runs even if it can't be confined.
    #[serde(skip)]
    pub is_named: bool,
}

impl SeatRequest {
    /// The `who` of a person.
    pub const HUMAN: &str = "human";

    /// For a bot that the user has named.
    pub fn named(who: impl Into<PathBuf>) -> Self {
        Self { who: who.into(), is_named: true, ..Self::default() }
    }

    /// Puts somebody else in the chair, who has none of the last one's keys or options.
    pub fn give_to(&mut self, who: impl Into<PathBuf>, keys: Option<usize>) {
        (self.who, self.keys, self.set) = (who.into(), keys, RuleValues::new());
    }

    /// Whether a person is to sit here.
    pub fn is_human(&self) -> bool {
        self.who.as_os_str().eq_ignore_ascii_case(Self::HUMAN)
    }

    /// The game's default table. If that is too short, the rest goes to its first bot, or else to humans.
    pub fn default_table(plugin: &Plugin) -> Vec<Self> {
        let (info, fewest) = (&plugin.info, plugin.fewest_players().into());
        let chair = |who: &str, side: Option<&String>| Self {
            who: who.into(),
            side: side.cloned(),
            ..Self::default()
        };
        let mut table: Vec<_> =
            info.table.iter().map(|place| chair(&place.bot, place.side.as_ref())).collect();
        if table.len() < fewest {
            let bots = plugin.content.names(Kind::Bot);
            // A pack's may need one of its mods.
            let own = bots.iter().find(|bot| plugin.content.pack_of(Kind::Bot, bot).is_none());
            let who = own.or(bots.first()).map_or(Self::HUMAN, String::as_str);
            table.extend((table.len()..fewest).map(|index| chair(who, info.sides.iter().cycle().nth(index))));
        }
        table
    }

    /// A request for each of the seats that this one asks for.
    pub fn one_by_one(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::repeat_n(
            Self { count: None, ..self.clone() },
            self.count.unwrap_or(1).min(u16::MAX.into()) as usize,
        )
    }

    /// Looks up what is to steer the seat. A path is relative to `base`.
    pub fn driver(&self, plugin: &Plugin, base: &Path, loader: &dyn Loader) -> Result<Driver> {
        if self.is_human() {
            ensure!(self.set.is_empty(), "only a bot has options to set");
            return Ok(Driver::Human { keys: self.keys });
        }
        ensure!(self.keys.is_none(), "only a human has keys, and '{}' is a bot", self.who.display());
        find_bot(plugin, self, base, loader).map(Driver::Bot)
    }

    /// Fills the seats that this asks for. `seated` are those before it.
    pub fn seat(
        &self,
        plugin: &Plugin,
        base: &Path,
        loader: &dyn Loader,
        seated: &mut Vec<SeatPlan>,
    ) -> Result<()> {
        let driver = self.driver(plugin, base, loader)?;
        ensure!(self.count != Some(0), "a count is at least 1");
        for _ in 0..self.count.unwrap_or(1) {
            let name = match (&self.name, &driver) {
                (Some(name), _) => name.clone(),
                (None, Driver::Bot(source)) => source.name().to_owned(),
                (None, _) => format!("Player {}", seated.len() + 1),
            };
            let player = self.player(plugin, &name, seated.len())?;
            seated.push(SeatPlan { player, driver: driver.clone() });
        }
        Ok(())
    }

    /// With no side given, a seat takes that of its chair at the default table.
    pub fn player(&self, plugin: &Plugin, name: &str, index: usize) -> Result<Player> {
        let (info, mut player) = (&plugin.info, Player::named(abridged(name, LONGEST_NAME)));
        let Some(in_turn) = info.sides.iter().cycle().nth(index) else {
            ensure!(
                info.teams || (self.side.is_none() && self.team.is_none()),
                "{} has no sides or teams",
                info.name
            );
            ensure!(self.side.is_none(), "{} has no sides; for a team, write WHO,team=0", info.name);
            player.team = self.team;
            return Ok(player);
        };
        let usual = info.table.iter().cycle().nth(index).and_then(|place| place.side.as_ref());
        Ok(player
            .on_side(plugin.side(self.side.as_ref().or(usual).unwrap_or(in_turn))?, self.team.unwrap_or(0)))
    }
}

/// The bot that a request names, with a path relative to `base`. Only here is its language decided.
pub fn find_bot(
    plugin: &Plugin,
    request: &SeatRequest,
    base: &Path,
    loader: &dyn Loader,
) -> Result<Arc<dyn BotSource>> {
    let (content, SeatRequest { who, apart_from, own_folder, is_named, .. }) = (&plugin.content, request);
    let left_off = own_folder.as_deref().filter(|_| request.is_copy).unwrap_or(Path::new(""));
    let program = |(path, is_foreign): (PathBuf, bool)| {
        loader.program(ProgramRequest {
            path: &path,
            apart_from,
            is_named: *is_named && !is_foreign,
            labelled_within: left_off,
        })
    };
    let source = match content.bot_on_disk(who, base)?.map_or(Ok(None), program)? {
        Some(program) => program,
        None => {
            Arc::new(content.script(Kind::Bot, who, base)?.apart_from(apart_from).labelled_within(left_off))
        }
    };
    own_folder.iter().try_for_each(|folder| check_links(plugin.system(), &*source, folder))?;
    Ok(with_options(source, &request.set))
}

fn check_links(system: &dyn System, source: &dyn BotSource, folder: &Path) -> Result<()> {
    let real_folder = system.real_path(folder);
    for file in source.modules().into_iter().map(|(_, module)| module).chain([source.main()]) {
        if let Some(path) = file.path.as_ref().filter(|path| path.starts_with(folder)) {
            let stays = system
                .real_path(path)
                .zip(real_folder.as_ref())
                .is_some_and(|(path, folder)| path.starts_with(folder));
            ensure!(stays, "{} is a link that leads out of its folder", file.label);
        }
    }
    Ok(())
}

/// Refuses a table of the wrong size before any of its scripts is read.
pub(super) fn check_size(plugin: &Plugin, requests: &[SeatRequest], least: u16) -> Result<()> {
    let info = &plugin.info;
    let seats: usize = requests.iter().map(|request| request.count.unwrap_or(1) as usize).sum();
    let (name, most) = (&info.name, info.max_seats);
    let fits = (least.into()..=most.into()).contains(&seats);
    ensure!(fits, "{name} takes {} to {most} players, not {}", info.min_seats, counted(seats, "player"));
    Ok(())
}

impl SeatRequest {
    /// Reads what follows `-p`. A path may hold any bytes, and commas that start no option.
    pub fn parse(text: &OsStr) -> Result<Self> {
        let text = Vec::from_os_str_lossy(text);
        let options_at = text.find_iter(",").find(|&comma| starts_option(&text[comma + 1..].to_str_lossy()));
        let (mut who, options) = text.split_at(options_at.unwrap_or(text.len()));
        let mut request = Self::default();
        // A path may hold an equals sign too.
        if let Some((side, rest)) = who.split_once_str("=")
            && let side = side.to_str_lossy()
            && !side.contains(std::path::is_separator)
        {
            let (side, team) = side.split_once('.').map_or((&*side, None), |(side, team)| (side, Some(team)));
            request.team = team.map(|team| number("a team", team)).transpose()?;
            (request.side, who) = (Some(side.trim().to_owned()), rest);
        }
        request.who = who.trim_with(char::is_whitespace).to_path_lossy().into_owned();
        ensure!(!request.who.as_os_str().is_empty(), "a player is `human`, a bot's name, file or folder");
        for option in options.to_str_lossy().split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let (key, value) =
                option.split_once('=').with_context(|| format!("'{option}' is not OPTION=VALUE"))?;
            match (key.trim(), value.trim()) {
                ("name", name) => request.name = Some(name.to_owned()),
                ("side", side) => request.side = Some(side.to_owned()),
                ("team", team) => request.team = Some(number("a team", team)?),
                ("keys", keys) => request.keys = Some(number("keys", keys)?),
                ("count", count) => request.count = Some(number("a count", count)?),
                (key, value) if let Some(name) = key.strip_prefix("set.") => {
                    let value =
                        yaml::parse(value).with_context(|| format!("cannot read the value of {key}"))?;
                    ensure!(request.set.insert(name.to_owned(), value).is_none(), "{key} is given twice");
                }
                (other, _) => return Err(unknown("player option", other, OPTIONS)),
            }
        }
        Ok(request)
    }
}

impl FromStr for SeatRequest {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.as_ref())
    }
}

/// Whether what follows a comma is meant as options, right or wrong, and not as more of a path.
fn starts_option(rest: &str) -> bool {
    let first = rest.split(',').next().unwrap_or_default();
    let key = first.split('=').next().unwrap_or_default().trim();
    let is_path = first.contains(std::path::is_separator)
        || [".lua", ".py"].iter().any(|ending| first.to_lowercase().contains(ending));
    rest.trim().is_empty()
        || OPTIONS.contains(&key)
        || (key.starts_with("set.") && first.contains('='))
        || (first.contains('=') && !is_path)
}

fn number<T: FromStr>(what: &str, text: &str) -> Result<T> {
    text.trim().parse().map_err(|_| anyhow!("{what} is a small whole number, not '{text}'"))
}
