//! What `--trace` writes.

use anyhow::Result;
use cabinet_sdk::Buttons;
use serde_json::{Value, json};

use crate::plugin::Events;
use crate::state::{MatchState, ModAction};
use crate::system::Output;

/// JSON Lines: one for each tick, and one more for a round that ends between two.
pub struct Trace {
    output: Output,
    /// Those of the tick that is being played.
    held: Option<Vec<Buttons>>,
}

impl Trace {
    pub fn new(output: Output) -> Self {
        Self { output, held: None }
    }

    /// Whether it shows in a trace.
    pub fn shows(action: &ModAction) -> bool {
        matches!(action, ModAction::Command(_) | ModAction::Banner(..))
    }

    /// Notes the buttons, since the tick lets go of some.
    pub fn before_tick(&mut self, state: &MatchState) {
        self.held = Some(state.counted_buttons().to_vec());
    }

    /// Writes the line of a tick. Between ticks there is one only if something has happened.
    pub fn write(&mut self, state: &MatchState, actions: &[ModAction], events: &Events) -> Result<()> {
        let mut held = match self.held.take() {
            None if actions.is_empty() && events.is_empty() => return Ok(()),
            held => held.unwrap_or_default(),
        };
        held.resize(state.held().len(), Buttons::NONE);
        let (mut commands, mut banners) = (Vec::new(), Vec::new());
        for action in actions {
            match action {
                ModAction::Command(command) => commands.push(Events::of_message(command.clone())),
                ModAction::Banner(text, seat) => banners.push(json!({"text": text, "seat": seat})),
                _ => {}
            }
        }
        let listed = |batches: &[Events]| {
            batches.iter().flat_map(Events::iter).map(|each| each?.to_json()).collect::<Result<Vec<_>>>()
        };
        let line = json!({
            "round": state.round_number(),
            "tick": state.ticks(),
            "buttons": held.iter().map(|&held| state.plugin().info.button_names(held)).collect::<Vec<_>>(),
            "events": listed(std::slice::from_ref(events))?,
            "commands": listed(&commands)?,
            "banners": banners,
            "view": view(state)?,
        });
        self.output.write(format!("{line}\n").as_bytes())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.output.flush()
    }
}

/// The spectator's.
fn view(state: &MatchState) -> Result<Value> {
    let round = state.round()?;
    let mut view = round.view(None)?.to_json()?;
    if let (Some(own), Value::Object(added)) =
        (view.as_object_mut(), state.additions().view(round, None)?.to_json()?)
    {
        added.into_iter().for_each(|(key, value)| _ = own.entry(key).or_insert(value));
    }
    Ok(view)
}
