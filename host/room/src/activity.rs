use crate::lobby::Lobby;
use crate::session::Session;

/// What is going on in the room.
pub enum Activity<'a> {
    /// The host is choosing a game at the screen.
    Choosing,
    Lobby(&'a mut Lobby),
    Match(&'a mut Session),
}

impl Activity<'_> {
    pub(crate) fn session(&self) -> Option<&Session> {
        if let Self::Match(session) = self { Some(session) } else { None }
    }
}
