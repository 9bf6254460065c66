//! A game that is written in Lua.

mod api;
mod canvas;
mod code;
mod defaults;
mod fields;
mod info;
mod machine;
mod results;
mod round;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::{Description, RoundSetup, RuleValues};
use cabinet_sdk::{Error, Image, Rect};

use self::code::Code;
pub use self::code::{defines_game, name_for};
use self::machine::Hook;
use self::round::{LuaRound, refusal};
use crate::content::GameFiles;
use crate::content::{Content, Document, Kind, Script, SearchPath};
use crate::marks::draw_badge;
use crate::plugin::{Game, Packed, Plugin, Round, Source};
use crate::wording::unknown;

/// That of a game which reads `setup.arena`, and brings none.
const EMPTY_ARENA: &str = "empty";

/// One file, or a folder with a `main.lua`.
pub struct LuaGame {
    code: Arc<Code>,
    description: Description,
}

impl LuaGame {
    /// The game that [`SearchPath::game_script`] has read. It runs in the sandbox, so it may be anybody's.
    pub fn on_disk(script: Script, source: Source, search_path: &SearchPath) -> Result<Arc<Plugin>> {
        Self::plugin(script.folder().map(Path::to_owned), script, &GameFiles::new(), source, search_path)
    }

    /// The game in a folder that is not on any disk.
    pub fn unpack(
        name: &str,
        files: &GameFiles,
        source: Source,
        search_path: &SearchPath,
    ) -> Result<Arc<Plugin>> {
        Self::plugin(None, search_path.unpacked_game_script(name, files)?, files, source, search_path)
    }

    /// The version that a replay carries. It has none of its bots with it, and so gets those of another version.
    pub fn recorded(
        name: &str,
        files: &GameFiles,
        other: Option<&Plugin>,
        search_path: &SearchPath,
    ) -> Result<Arc<Plugin>> {
        let other = other.filter(|it| it.game.files().is_some());
        let mut all = other.map(|it| it.content.own_bots_and_arenas()).transpose()?.unwrap_or_default();
        all.retain(|path, _| path.starts_with("bots/") && path != "bots/random.lua");
        all.extend(files.clone());
        Self::plugin(None, search_path.unpacked_game_script(name, files)?, &all, Source::Replay, search_path)
    }

    fn plugin(
        folder: Option<PathBuf>,
        script: Script,
        files: &GameFiles,
        source: Source,
        search_path: &SearchPath,
    ) -> Result<Arc<Plugin>> {
        let label = script.main.label.clone();
        let has_sounds = script.modules.contains_key("sounds") && !script.is_single_file();
        let code = Arc::new(Code::load(script)?);
        let has_sounds = has_sounds && !code.modules.iter().any(|path| path == "sounds.lua");
        ensure!(!has_sounds || code.sounds.is_empty(), "{label}: with a sounds.lua, put every sound there");
        let mut game = code.info.description.clone();
        // It would get that game's scoring, bots and keys from any folder that has them.
        let scripts = Path::new("scripts").join(&game.name);
        ensure!(
            !search_path.bundled_files.iter().any(|(path, _)| path.starts_with(&scripts)),
            "{label}: the name {0} is taken; give it another in info, such as name = \"my_{0}\"",
            game.name
        );
        let defaults =
            defaults::scripts(&game, &code.sounds).into_iter().map(|(path, text)| (path.to_owned(), text));
        let own = files
            .iter()
            .filter(|(path, _)| !code.modules.contains(path))
            .map(|(path, bytes)| (path.clone(), Document::decode(String::new(), bytes).text.to_string()));
        game.files = defaults
            .chain(code.info.files.clone())
            .chain(own)
            .map(|(path, text)| (placed(&game.name, &path), text))
            .collect();

        let content_of = |game: &Description| {
            Content::of_lua_game(game, folder.as_deref(), search_path).without_scripts(&code.modules)
        };
        let own_arenas = content_of(&game).own_names(Kind::Arena);
        // A replay brings none.
        if !own_arenas.contains(&game.default_arena) {
            let is_sound = game.default_arena.is_empty() || source == Source::Replay;
            ensure!(is_sound, "{label}: {}", unknown("default_arena", &game.default_arena, &own_arenas));
            game.default_arena = own_arenas.into_iter().next().unwrap_or_default();
        }
        if game.default_arena.is_empty() && code.reads_arena {
            game.files.insert(placed(&game.name, &format!("arenas/{EMPTY_ARENA}.txt")), String::new());
            game.default_arena = EMPTY_ARENA.to_owned();
        }
        let content = content_of(&game);
        check_names(&mut game, &content, &source).context(label.clone())?;
        if !game.default_arena.is_empty() {
            game.arena_template = content.arena(&game.default_arena, Path::new(""))?.text.to_string();
        }
        Plugin::with_content(Self { code, description: game }, source, |_| content).context(label)
    }
}

/// What isn't found by its name is taken for a path, which would let a stranger's game read or run any file.
fn check_names(game: &mut Description, content: &Content, source: &Source) -> Result<()> {
    for kind in [Kind::Bot, Kind::Mod, Kind::Arena] {
        if let Some(name) = content.own_names(kind).iter().find(|name| name.contains(['.', '\\'])) {
            bail!("the {} '{name}' needs a name without a dot", kind.noun());
        }
    }
    let bots = content.own_names(Kind::Bot);
    match game.table.iter().find(|chair| !bots.contains(&chair.bot)) {
        Some(_) if *source == Source::Replay => game.table.clear(),
        Some(chair) => return Err(unknown("bot in the table", &chair.bot, bots)),
        None => {}
    }
    Ok(())
}

/// Where a file of the game's folder would be among all games' files.
fn placed(game: &str, path: &str) -> String {
    path.strip_prefix("arenas/")
        .map_or_else(|| format!("scripts/{game}/{path}"), |it| format!("arenas/{game}/{it}"))
}

impl Game for LuaGame {
    fn describe(&self) -> Result<Description> {
        Ok(self.description.clone())
    }

    fn files(&self) -> Option<&GameFiles> {
        Some(&self.code.files)
    }

    fn complete_rules(&self, rules: &RuleValues) -> Result<RuleValues> {
        fields::complete_rules(&self.description.rules, rules).map_err(refusal)
    }

    fn new_round(&self, setup: &RoundSetup) -> Result<(Box<dyn Round>, Vec<Error>)> {
        let round = LuaRound::new(self.code.clone(), setup)?;
        let warnings = round.warnings()?;
        Ok((Box::new(round), warnings))
    }

    fn restore_round(&self, state: &Packed) -> Result<Box<dyn Round>> {
        Ok(Box::new(LuaRound::restore(self.code.clone(), state)?))
    }

    fn draw_badge(&self, name: &str, image: &mut Image) -> Result<()> {
        if !self.code.has(Hook::DrawBadge) {
            draw_badge(name, &mut image.canvas(Rect::UNIT));
            return Ok(());
        }
        LuaRound::blank(self.code.clone(), &RoundSetup::default())?.paint(
            Hook::DrawBadge,
            &name,
            Rect::UNIT,
            image,
        )
    }
}

impl fmt::Debug for LuaGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LuaGame").field("name", &self.description.name).finish_non_exhaustive()
    }
}
