use std::sync::Arc;

use cabinet_sdk::Player;

use crate::bot::BotSource;

/// A player, and what steers them.
#[derive(Clone, Debug)]
pub struct SeatPlan {
    /// What the game knows of them.
    pub player: Player,
    /// What it doesn't.
    pub driver: Driver,
}

/// Where a seat's buttons come from.
#[derive(Clone, Debug)]
pub enum Driver {
    /// The front end supplies them.
    Human {
        /// Asks for one of the key sets, from 1.
        keys: Option<usize>,
    },
    /// A bot decides.
    Bot(Arc<dyn BotSource>),
    /// The seat is empty, or a replay steers it.
    Nobody,
}

impl Driver {
    /// Whether it is a bot that runs as a process.
    pub fn is_program(&self) -> bool {
        matches!(self, Self::Bot(bot) if bot.is_program())
    }
}
