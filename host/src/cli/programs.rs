//! The flags for bots that are programs, which hold wherever one is seated.

use std::time::Duration;

use cabinet_system::TimeLimits;
use clap::{Args, value_parser};

use crate::installation::limit_programs;

const MOST_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Args)]
#[command(next_help_heading = "Bots that are programs")]
pub struct ProgramFlags {
    /// The time that each think may take
    #[arg(long, global = true, value_name = "MS", value_parser = value_parser!(u64).range(..=MOST_MS))]
    #[arg(default_value_t = TimeLimits::USUAL.allowance.as_millis() as u64)]
    think_ms: u64,
    /// The time that a bot's thinks may take beyond that, in a whole match
    #[arg(long, global = true, value_name = "MS", value_parser = value_parser!(u64).range(..=MOST_MS))]
    #[arg(default_value_t = TimeLimits::USUAL.bank.as_millis() as u64)]
    bank_ms: u64,
    /// Let them take any time, as for a debugger
    #[arg(long, global = true)]
    no_time_limit: bool,
    /// Run them unconfined, so that they can do all that you can
    #[arg(long, global = true)]
    trust_programs: bool,
}

impl ProgramFlags {
    pub fn apply(&self) {
        let [allowance, bank] = [self.think_ms, self.bank_ms].map(Duration::from_millis);
        limit_programs((!self.no_time_limit).then_some(TimeLimits { allowance, bank }), self.trust_programs);
    }
}
