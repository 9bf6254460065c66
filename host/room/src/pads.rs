//! This computer's gamepads joining, going and coming back.

use std::collections::BTreeSet;

use anyhow::Result;
use cabinet_engine::pacing::InputLatch;

use crate::member::{Link, Member};
use crate::pad::{PadEvent, PadId, PadInput};
use crate::room::Room;

impl Room {
    pub fn pad_member(&mut self, pad: PadId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| matches!(member.link, Link::Pad { id, .. } if id == pad))
    }

    /// Says whether the input is left for a screen: a pad's first press only makes it join.
    pub fn take_pad_input(&mut self, PadInput { id, model, event }: PadInput) -> Result<bool> {
        let now = self.now();
        if let Some(Member { link: Link::Pad { down, .. }, input, unplugged, .. }) = self.pad_member(id) {
            match event {
                PadEvent::Plugged => {}
                PadEvent::Pressed(button) => _ = down.insert(button),
                PadEvent::Released(button) => _ = down.remove(&button),
                PadEvent::Unplugged => (*input, *unplugged) = (InputLatch::default(), Some(now)),
            }
            return Ok(true);
        }
        let (link, is_press) =
            (Link::Pad { id, model, down: BTreeSet::new() }, matches!(event, PadEvent::Pressed(_)));
        let is_same = |member: &Member| matches!(member.link, Link::Pad { model: own, .. } if own == model);
        // Any pad may take the place of one that is missing, but only by asking.
        let missing = self.members.iter_mut().filter(|member| member.is_pad() && member.is_away());
        match missing.filter(|member| is_press || is_same(member)).min_by_key(|member| !is_same(member)) {
            Some(member) if event != PadEvent::Unplugged => {
                (member.link, member.unplugged) = (link, None);
                self.note_change();
            }
            None if is_press => {
                let is_free = |name: &String| self.members.iter().all(|member| member.player.name != *name);
                let name = (1..).map(|number| format!("Pad {number}")).find(is_free).unwrap_or_default();
                self.add(self.newcomer(&name, None, None)?, link);
            }
            _ => {}
        }
        Ok(false)
    }
}
