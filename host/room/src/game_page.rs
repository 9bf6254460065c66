//! What a browser needs to know of the game that is on.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cabinet_engine::audio::Score;
use cabinet_engine::matches::{Match, Playable, SeatRequest};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::sound::Sound;
use cabinet_engine::state::standing::Team;
use cabinet_sdk::Player;
use serde_json::{Map, Value, json};

use crate::member::Member;

const MOST_TEAMS: u8 = 10;

/// For each of a game's buttons, the codes of its keys and the names of its gamepad's buttons.
#[derive(Clone, Default)]
pub struct PageControls {
    pub keys: Map<String, Value>,
    pub pad: Map<String, Value>,
}

pub struct GamePage {
    pub plugin: Arc<Plugin>,
    /// Of the game or the mode.
    pub(crate) name: String,
    /// The `game` message, which is `/game.json` too.
    pub json: Arc<str>,
    /// The game's, and its mods' in place of any namesakes.
    pub effects: BTreeMap<String, Sound>,
    pub(crate) has_lobby: bool,
    /// A mode's, in the order in which people take them.
    pub(crate) chairs: Vec<SeatRequest>,
    /// How many teams each side may have. A game without sides may have some too.
    teams: BTreeMap<Option<String>, u8>,
}

impl GamePage {
    /// `match_` is the one that would be played, unless it can't be set up.
    /// `lobby_teams` is how many a lobby has chosen, if there is a lobby.
    pub(crate) fn new(
        server: &str,
        playable: &Playable,
        match_: Option<&Match>,
        controls: &PageControls,
        lobby_teams: Option<u8>,
    ) -> Self {
        let (plugin, info) = (&playable.game, &playable.game.info);
        let count = |side: &String| {
            (Some(side.clone()), match_.map_or(MOST_TEAMS, |match_| count_teams(match_, side)))
        };
        let mut teams: BTreeMap<_, _> = info.sides.iter().map(count).collect();
        let highest =
            match_.into_iter().flat_map(|it| &it.plan().seats).filter_map(|it| it.player.team).max();
        let sideless = lobby_teams.unwrap_or(highest.map_or(0, |team| team.clamp(1, MOST_TEAMS - 1) + 1));
        teams.extend((info.sides.is_empty() && sideless > 0).then_some((None, sideless)));
        // Broken sounds are no reason not to play, and are told of when a match starts.
        let mut effects = effects_of(plugin).unwrap_or_default();
        effects.extend(match_.into_iter().flat_map(Match::sounds));
        let json = json!({
            "type": "game", "server": server, "lobby": lobby_teams.is_some(),
            "name": info.name, "mode": playable.is_mode().then(|| playable.name()),
            "title": playable.title(), "instructions": playable.summary(),
            "goal": match_.map(Match::goal).unwrap_or_default(),
            "sides": info.sides, "teams": teams.iter().map(|(side, count)| (side.clone().unwrap_or_default(), *count)).collect::<Value>(),
            "buttons": info.buttons, "sounds": Vec::from_iter(effects.keys()),
            "keys": controls.keys, "pad": controls.pad,
        });
        let mut chairs = if playable.is_mode() { playable.file.table(plugin) } else { Vec::new() };
        chairs.sort_by_key(|chair| !chair.is_human());
        Self {
            chairs,
            plugin: plugin.clone(),
            name: playable.name(),
            json: json.to_string().into(),
            effects,
            has_lobby: lobby_teams.is_some(),
            teams,
        }
    }

    /// Each side with each of its teams: every side's first, then every side's second.
    pub fn teams(&self) -> Vec<Team> {
        let sides = self.plugin.info.sides.iter().cloned().map(Some).chain([None]);
        let all = (0..MOST_TEAMS).flat_map(|number| sides.clone().map(move |side| Team { side, number }));
        all.filter(|team| self.has(team)).collect()
    }

    pub fn has_place_for(&self, player: &Player) -> bool {
        Team::of(player).map_or(self.teams.is_empty(), |team| self.has(&team))
    }

    /// The player that somebody would be. A side that isn't asked for is that of this chair, and
    /// with no sides, the team is the one that has the fewest of the `others`.
    pub fn player(
        &self,
        mut request: SeatRequest,
        name: &str,
        chair: usize,
        others: &[Member],
    ) -> Result<Player> {
        if let Some(usual) =
            self.chairs.get(chair).filter(|_| request.side.is_none() && request.team.is_none())
        {
            (request.side, request.team) = (usual.side.clone(), usual.team.filter(|_| usual.side.is_some()));
        }
        if self.plugin.info.sides.is_empty() {
            let teams: Vec<_> = self.teams().into_iter().map(|team| team.number).collect();
            ensure!(request.team.is_none_or(|team| teams.contains(&team)), "This match has no such team.");
            let size = |team: &u8| others.iter().filter(|it| it.player.team == Some(*team)).count();
            let in_turn = teams.iter().copied().cycle().skip(chair).take(teams.len());
            request.team = request.team.or(in_turn.min_by_key(size));
        }
        request.player(&self.plugin, name, chair)
    }

    fn has(&self, Team { side, number }: &Team) -> bool {
        self.teams.get(side).is_some_and(|teams| number < teams)
    }
}

/// Only the game knows what its rules allow, so it is asked to seat somebody in each team in turn.
fn count_teams(match_: &Match, side: &str) -> u8 {
    let plugin = &match_.plan().plugin;
    let try_team = |team| -> Result<()> {
        let chairs = 1..usize::from(plugin.info.min_seats);
        let others = chairs.map(|chair| SeatRequest::default().player(plugin, "", chair));
        match_.could_seat(
            [Ok(Player::named("").on_side(side, team))].into_iter().chain(others).collect::<Result<_>>()?,
        )
    };
    (1..MOST_TEAMS).find(|&team| try_team(team).is_err()).unwrap_or(MOST_TEAMS)
}

pub(crate) fn effects_of(game: &Plugin) -> Result<BTreeMap<String, Sound>> {
    let script = game.content.game_script("sounds")?;
    script.map_or(Ok(BTreeMap::new()), |script| Ok(Score::read(&game.info, &script)?.effects))
}
