//! A bare round under random buttons, for measuring a game and for checking it.

use anyhow::Result;
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Buttons, Rng};

use super::{Events, Plugin, Round};

/// A round with no match around it.
pub struct RandomPlay<'a> {
    /// As it now stands.
    pub round: Box<dyn Round>,
    /// Those of the latest tick.
    pub events: Events,
    /// How many have been played.
    pub ticks: u64,
    plugin: &'a Plugin,
    held: Vec<Buttons>,
    ticks_to_think: u32,
    rng: Rng,
}

impl<'a> RandomPlay<'a> {
    /// The buttons follow from the setup's seed.
    pub fn new(plugin: &'a Plugin, setup: &RoundSetup) -> Result<Self> {
        Ok(Self {
            round: plugin.new_round(setup)?.0,
            events: Events::default(),
            ticks: 0,
            plugin,
            held: vec![Buttons::NONE; setup.players.len()],
            ticks_to_think: 0,
            rng: Rng::stream(setup.seed, 1),
        })
    }

    /// Plays a tick, unless the round is over. As often as a bot would think, each seat picks one
    /// button or none.
    #[inline]
    pub fn tick(&mut self) -> Result<bool> {
        self.tick_with(|buttons, rng| match rng.below(buttons + 1) {
            0 => Buttons::NONE,
            number => Buttons::nth(number - 1),
        })
    }

    /// Like [`tick`](Self::tick), but a seat may hold any buttons together.
    pub fn mash(&mut self) -> Result<bool> {
        self.tick_with(|buttons, rng| (0..buttons).filter(|_| rng.chance(0.3)).map(Buttons::nth).collect())
    }

    #[inline]
    fn tick_with(&mut self, choose: impl Fn(usize, &mut Rng) -> Buttons) -> Result<bool> {
        if self.round.outcome()?.is_some() {
            return Ok(false);
        }
        let info = &self.plugin.info;
        if self.ticks_to_think == 0 {
            self.held.fill_with(|| choose(info.buttons.len(), &mut self.rng));
            self.ticks_to_think = info.think_every;
        } else if self.ticks_to_think + 1 == info.think_every {
            self.held.iter_mut().for_each(|held| *held = *held & !info.one_shot);
        }
        self.events.clear();
        (self.ticks, self.ticks_to_think) = (self.ticks + 1, self.ticks_to_think - 1);
        self.round.tick(&self.held, &mut self.events)?;
        Ok(true)
    }
}
