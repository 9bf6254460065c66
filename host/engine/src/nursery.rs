//! What mods, which can't reach the bots, need of them for a birth.

use std::collections::BTreeMap;

use cabinet_sdk::Seat;
use cabinet_sdk::description::RuleValues;

#[derive(Default)]
pub(crate) struct Nursery {
    /// The options in force, of each seat that has a bot.
    pub options: BTreeMap<Seat, RuleValues>,
    /// Each newborn that has yet to get its bot, with the options that it inherits.
    pub unseated: Vec<(Seat, RuleValues)>,
}
