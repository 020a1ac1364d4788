use std::fmt;

/// Input that cannot be used. The message names the cause and the place, and is fit to show a user.
///
/// The library's own faults are never reported this way: they panic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    message: String,
    wants_companion: bool,
}

impl InputError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), wants_companion: false }
    }

    /// The file refers to another, such as a tileset, that was not given with it.
    pub fn missing(name: &str) -> Self {
        Self {
            message: format!("it needs the file {name}, which did not come with it"),
            wants_companion: true,
        }
    }

    pub fn wants_companion(&self) -> bool {
        self.wants_companion
    }

    /// Prefixes the file, line or shape in which the fault lies.
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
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
