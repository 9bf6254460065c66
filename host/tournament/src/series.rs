/// What a match is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    Counted,
    /// For a student's page, on seeds that are no secret.
    Practice,
}

impl Series {
    pub const ALL: [Self; 2] = [Self::Counted, Self::Practice];

    pub fn log(self) -> &'static str {
        if self == Self::Counted { "results.jsonl" } else { "practice.jsonl" }
    }

    pub const fn replays(self) -> &'static str {
        if matches!(self, Self::Counted) { "replays" } else { "practice" }
    }

    /// Where a match's replay is, within the folder.
    pub fn replay(self, number: usize) -> String {
        format!("{}/{number:06}.replay", self.replays())
    }
}
