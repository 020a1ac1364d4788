use std::fmt;

/// Input that cannot be used. The message names the cause and the place, and is fit to show a user.
///
/// The library's own faults are never reported this way: they panic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(String);

impl InputError {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// Prefixes the file, line or shape in which the fault lies.
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self(format!("{place}: {}", self.0))
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}

/// Returns early with an [`InputError`], formatted like `format!`.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::InputError::new(format!($($message)*)))
    };
}
pub(crate) use refuse;
