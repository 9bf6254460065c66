use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Owner {
    pub name: String,
    pub id: Option<String>,
    /// Whether a course system has named them. Only then are their files known to belong together.
    pub is_known: bool,
}

/// A file or a folder that a student has handed in.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub path: PathBuf,
    pub owner: Owner,
    /// What they called it. A folder's contents need no name.
    pub own_name: PathBuf,
    /// What they may have called it instead.
    pub other_name: Option<PathBuf>,
    /// A later attempt's is higher. Only the latest counts.
    pub attempt: u64,
    /// The same among the files of one attempt.
    pub upload: u64,
    /// Whether it is the course system's own note of an attempt.
    pub is_receipt: bool,
}

impl Owner {
    pub fn known(name: &str, id: Option<&str>) -> Self {
        Self { name: name.to_owned(), id: id.map(str::to_owned), is_known: true }
    }
}

impl Part {
    pub fn new(owner: Owner, own_name: &str) -> Self {
        Self { owner, own_name: own_name.into(), ..Self::default() }
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
