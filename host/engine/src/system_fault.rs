use std::fmt;
use std::path::Path;

/// An error, or its context, that lies with this computer, and so is never a bot's or a game's result.
#[derive(Clone, Debug)]
pub struct SystemFault(pub String);

impl SystemFault {
    /// For a failed write.
    pub fn writing(path: impl AsRef<Path>) -> Self {
        Self(format!("cannot write {}", path.as_ref().display()))
    }

    /// Parts the errors: the outer one is the computer's, and the inner one any other.
    pub fn sift<T>(result: anyhow::Result<T>) -> anyhow::Result<anyhow::Result<T>> {
        match result {
            Err(error) if error.is::<Self>() => Err(error),
            other => Ok(other),
        }
    }
}

impl fmt::Display for SystemFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SystemFault {}
