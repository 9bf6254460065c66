use std::ops::RangeInclusive;

use crate::{Layout, Result, ensure};

/// What a game says about itself.
///
/// End the literal with `..Info::DEFAULT`, so that it still compiles when fields are added.
#[derive(Clone, Debug)]
pub struct Info {
    /// The name on the command line and of the game's folders: lower-case letters, digits and `_`.
    pub name: &'static str,
    /// The name that players see.
    pub title: &'static str,
    /// How to play, in a sentence or two.
    pub instructions: &'static str,
    /// Raise this when the same inputs would give another round. To keep old replays playing, go on
    /// following the old rules when [`Setup::revision`](crate::Setup::revision) asks for them.
    pub revision: u32,
    /// How many players a round can start with.
    pub seats: RangeInclusive<u16>,
    /// The sides that players take, if any.
    pub sides: &'static [&'static str],
    /// Whether players may form teams in a game without sides. [`Teams`](crate::Teams) has the rules.
    pub teams: bool,
    /// Who plays when nobody is named. In a window, a human takes the first chair. Chairs that are
    /// missing go to the first of the game's bots.
    pub table: &'static [Chair],
    /// At most 32 names, in the order of their bits in [`Buttons`](crate::Buttons).
    pub buttons: &'static [&'static str],
    /// The buttons that last one tick for each press.
    pub one_shot: &'static [&'static str],
    /// The sets of buttons that an agent chooses from. With none: no button, and then each alone.
    pub actions: &'static [&'static [&'static str]],
    /// The arrays that [`Game::observe`](crate::Game::observe) fills. With none, agents get the picture.
    pub observation: Option<Layout>,
    /// Whether a round has an [`Rng`](crate::Rng) or anything else that a seat can't see. If not, it
    /// needs no [`Game::imagine`](crate::Game::imagine).
    pub has_secrets: bool,
    /// Whether [`Game::draw`](crate::Game::draw) heeds a look's `layer` and `skinned`, so that mods can draw
    /// under the pieces and in their place. If not, they draw over the whole picture.
    pub has_layers: bool,
    /// Ticks between a bot's decisions.
    pub think_every: u32,
    /// The name of the default arena; empty for a game without arenas.
    pub default_arena: &'static str,
    /// A commented arena for modders to start from.
    pub arena_template: &'static str,
    /// Scripts and arenas that travel inside the library, as a path such as
    /// `scripts/GAME/controls.lua` and its text. [`files!`](crate::files!) makes the list.
    pub files: &'static [(&'static str, &'static str)],
}

impl Info {
    /// Two to eight seats, no sides, no arenas, and a decision before every tick.
    pub const DEFAULT: Self = Self {
        name: "",
        title: "",
        instructions: "",
        revision: 1,
        seats: 2..=8,
        sides: &[],
        teams: false,
        table: &[],
        buttons: &[],
        one_shot: &[],
        actions: &[],
        observation: None,
        has_secrets: true,
        has_layers: false,
        think_every: 1,
        default_arena: "",
        arena_template: "",
        files: &[],
    };

    /// Refuses the slips that would otherwise pass unseen.
    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.buttons.len() <= 32, "a game has at most 32 buttons");
        for (index, name) in self.buttons.iter().enumerate() {
            ensure!(!self.buttons[..index].contains(name), "the button '{name}' is listed twice");
        }
        for name in self.one_shot {
            ensure!(self.buttons.contains(name), "the one-shot button '{name}' is not among the buttons");
        }
        for name in self.actions.iter().copied().flatten() {
            ensure!(self.buttons.contains(name), "an action's button '{name}' is not among the buttons");
        }
        for side in self.table.iter().filter_map(|chair| chair.side) {
            ensure!(self.sides.contains(&side), "the default table's side '{side}' is not among the sides");
        }
        Ok(())
    }
}

/// The [`Info::files`] at these paths from the crate's own folder.
#[macro_export]
macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path)))),*]
    };
}

/// One seat of the default table.
#[derive(Clone, Copy, Debug)]
pub struct Chair {
    pub(crate) bot: &'static str,
    pub(crate) side: Option<&'static str>,
}

impl Chair {
    /// A chair for the bot of this name.
    pub const fn bot(bot: &'static str) -> Self {
        Self { bot, side: None }
    }

    /// The same chair on a side.
    pub const fn on_side(self, side: &'static str) -> Self {
        Self { side: Some(side), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_do_not_match_up_are_refused() {
        const STRAY: &[Chair] = &[Chair::bot("any").on_side("gren")];
        for (info, name) in [
            (Info { buttons: &["up", "up"], ..Info::DEFAULT }, "'up'"),
            (Info { buttons: &["fire"], one_shot: &["fier"], ..Info::DEFAULT }, "'fier'"),
            (Info { buttons: &["fire"], actions: &[&["fir"]], ..Info::DEFAULT }, "'fir'"),
            (Info { sides: &["green"], table: STRAY, ..Info::DEFAULT }, "'gren'"),
        ] {
            assert!(info.check().unwrap_err().message.contains(name));
        }
    }
}
