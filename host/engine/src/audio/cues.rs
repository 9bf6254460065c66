use std::collections::BTreeMap;

use crate::matches::{Match, Phase};
use crate::sound::{BANNER, ROUND_END};

/// Finds what calls for a sound, tick by tick.
#[derive(Default)]
pub struct Cues {
    /// The serial of the latest banner.
    banner: Option<u64>,
    round_has_ended: bool,
    /// How often the mods had played each effect.
    played: BTreeMap<String, u64>,
}

impl Cues {
    /// The names of what has happened, each once: ten blasts in a tick are one sound.
    pub fn take<'a>(&mut self, match_: &'a Match) -> Vec<&'a str> {
        let mut cues: Vec<&str> = match_.events().iter().flatten().map(|event| event.name).collect();
        let banner = match_.state().banner().map(|banner| banner.serial);
        if std::mem::replace(&mut self.banner, banner) != banner && banner.is_some() {
            cues.push(BANNER);
        }
        let has_ended = match_.phase() != Phase::Playing;
        if !std::mem::replace(&mut self.round_has_ended, has_ended) && has_ended {
            cues.push(ROUND_END);
        }
        let played = match_.state().sounds_played();
        if *played != self.played {
            let new = played.iter().filter(|(name, count)| self.played.get(*name) != Some(count));
            cues.extend(new.map(|(name, _)| name.as_str()));
            self.played.clone_from(played);
        }
        cues.sort_unstable();
        cues.dedup();
        cues
    }
}
