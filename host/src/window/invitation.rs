//! The window's own server, which lets friends in from their phones.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Result, anyhow};
use cabinet_sdk::{Align, Canvas, Rect};

use super::qr_code::QrCode;
use super::text::Write;
use super::theme::{self, ACCENT, BODY, GAP, MUTED, PANEL, TEXT};
use crate::room::Room;
use crate::room::messages::Message;
use crate::serve::{Inbox, Server};
use cabinet_system::stderr::note;

const PANEL_WIDTH: f32 = 220.0;
const ROW: f32 = 22.0;

pub struct Invitation {
    pub code: QrCode,
    inbox: Inbox,
    _server: Server,
}

impl Invitation {
    /// Listens on the first of these ports that is free.
    pub fn open(room: &Room, listen: IpAddr, ports: &[u16]) -> Result<Self> {
        let attempt =
            |earlier: Result<_>, port: &u16| earlier.or_else(|_| Server::open(room, listen, *port, None));
        let (server, inbox) = ports.iter().fold(Err(anyhow!("no port was given")), attempt)?;
        note(format_args!("The room is open.\n{}", server.directions(room)?));
        Ok(Self { code: QrCode::new(server.link()?)?, inbox, _server: server })
    }

    /// Passes on what the browsers have said. False once the server is told to stop.
    pub fn listen(&self, room: &mut Room) -> bool {
        for message in self.inbox.take(Duration::ZERO) {
            match message {
                Message::Hello(arrival) => room.greet(arrival, |_| Ok(())),
                Message::Request { token, request } => _ = room.take_request(&token, request),
                Message::Line(_) => {}
                Message::Stop => return false,
            }
        }
        true
    }
}

/// If anybody is in the room or may come, lists them beside `body`. Gives the room that is left.
pub fn draw_panel(canvas: &mut Canvas<'_>, body: Rect, room: &Room, invitation: Option<&Invitation>) -> Rect {
    if invitation.is_none() && room.members.is_empty() && room.tally.is_empty() {
        return body;
    }
    let panel = Rect { x: body.right() - PANEL_WIDTH, width: PANEL_WIDTH, ..body };
    canvas.rounded_rect(panel, 12.0, PANEL);
    let inside = panel.inset(GAP);
    let list = invitation.map_or(inside, |invitation| invitation.code.draw(canvas, inside, inside.width));
    let heading = if room.members.is_empty() && invitation.is_some() { "Scan to join" } else { "Tonight" };
    canvas.write(heading, (list.x, list.y + 8.0), BODY, ACCENT);

    let members = room.members.iter().map(|member| (&member.player.name, member.is_away()));
    let others =
        room.tally.keys().filter(|name| room.members.iter().all(|member| member.player.name != **name));
    let mut names: Vec<_> = members.chain(others.map(|name| (name, false))).collect();
    names.sort_by_key(|(name, _)| std::cmp::Reverse(room.tally.get(*name)));
    let row = ((list.height - 24.0) / names.len().max(1) as f32).min(ROW);
    let font = cabinet_sdk::Font::sized(BODY.size() * row / ROW);
    for (index, (name, is_away)) in names.into_iter().enumerate() {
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
        let wins = room.tally.get(name).map(|wins| format!("★ {wins}")).unwrap_or_default();
        canvas.write(&wins, (list.right(), y), font.aligned(Align::Right), ACCENT);
    }
    Rect { width: body.width - PANEL_WIDTH - GAP, ..body }
}
