//! The window's own server, which lets friends in from their phones.

use anyhow::{Result, anyhow};
use cabinet_sdk::{Align, Canvas, Rect};

use super::qr_code::QrCode;
use super::text::Write;
use super::theme::{self, ACCENT, BODY, GAP, MUTED, PANEL, TEXT};
use crate::serve::{Reach, Rooms, Server};
use cabinet_room::messages::HandOver;
use cabinet_room::{Person, Room};
use cabinet_system::stderr::note;

const PANEL_WIDTH: f32 = 220.0;
const ROW: f32 = 22.0;

pub struct Invitation {
    pub code: QrCode,
    _server: Server,
}

impl Invitation {
    /// Listens on the first of these ports that is free.
    pub fn open(room: &Room, reach: &Reach, ports: &[u16]) -> Result<Self> {
        let attempt = |earlier: Result<_>, port: &u16| {
            earlier.or_else(|_| Server::open(Rooms::one(room), reach, *port, None))
        };
        let server = ports.iter().fold(Err(anyhow!("no port was given")), attempt)?;
        note(format_args!("The room is open.\n{}", server.directions(Some(room))?));
        Ok(Self { code: QrCode::new(server.link(room)?)?, _server: server })
    }
}

/// If anybody is in the room or may come, lists them beside `body`. Gives the room that is left.
pub fn draw_panel(canvas: &mut Canvas<'_>, body: Rect, room: &Room, invitation: Option<&Invitation>) -> Rect {
    if invitation.is_none() && room.members.is_empty() && room.tally.wins.is_empty() {
        return body;
    }
    let panel = Rect { x: body.right() - PANEL_WIDTH, width: PANEL_WIDTH, ..body };
    canvas.rounded_rect(panel, 12.0, PANEL);
    let inside = panel.inset(GAP);
    let list = invitation.map_or(inside, |invitation| invitation.code.draw(canvas, inside, inside.width));
    let heading = if room.members.is_empty() && invitation.is_some() { "Scan to join" } else { "Tonight" };
    canvas.write(heading, (list.x, list.y + 8.0), BODY, ACCENT);

    let members = room
        .members
        .iter()
        .map(|it| (&it.player.name, it.is_away(), room.tally.wins_of(&Person::Member(it.id))));
    let is_listed = |person: &Person| matches!(person, Person::Member(id) if room.member(*id).is_some());
    let others = room.tally.wins.iter().filter(|(person, _)| !is_listed(person));
    let mut names: Vec<_> = members.chain(others.map(|(_, (name, wins))| (name, false, *wins))).collect();
    names.sort_by_key(|(.., wins)| std::cmp::Reverse(*wins));
    let row = ((list.height - 24.0) / names.len().max(1) as f32).min(ROW);
    let font = cabinet_sdk::Font::sized(BODY.size() * row / ROW);
    for (index, (name, is_away, wins)) in names.into_iter().enumerate() {
        let (y, name_now) = (
            list.y + 24.0 + (index as f32 + 0.5) * row,
            if is_away { format!("{name} (away)") } else { name.clone() },
        );
        canvas.write(
            &theme::fitted(&name_now, font, list.width - 40.0),
            (list.x, y),
            font,
            if is_away { MUTED } else { TEXT },
        );
        let wins = if wins > 0 { format!("★ {wins}") } else { String::new() };
        canvas.write(&wins, (list.right(), y), font.aligned(Align::Right), ACCENT);
    }
    Rect { width: body.width - PANEL_WIDTH - GAP, ..body }
}

/// What a menu calls it.
pub fn hand_over_label(room: &Room, HandOver { from, to }: HandOver) -> String {
    let [from, to] = [from, to].map(|id| room.member(id).map_or("", |member| &member.player.name));
    format!("Give {from}'s place to {to}")
}
