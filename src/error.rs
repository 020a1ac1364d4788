use std::fmt;

/// Input that cannot be used. The message names the cause and the place, and is fit to show a user.
///
/// The library's own faults are never reported this way: they panic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    message: String,
    remedy: Option<Remedy>,
}

/// What would let the same input through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// The file of this name.
    Companion(String),
    /// The wasm module that is built with the `full` feature.
    FullModule,
}

impl InputError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), remedy: None }
    }

    /// The file refers to another, such as a tileset, that was not given with it.
    pub fn missing(name: &str) -> Self {
        Self {
            message: format!("it needs the file {name}, which did not come with it"),
            remedy: Some(Remedy::Companion(name.into())),
        }
    }

    /// Guards what the page's first screen does not need. In that screen's wasm module it always fails,
    /// so the compiler leaves out all that follows it.
    #[inline(always)]
    pub(crate) fn unless_full_module() -> Result<(), Self> {
        if cfg!(slim) {
            return Err(Self {
                message: "this needs the full module".into(),
                remedy: Some(Remedy::FullModule),
            });
        }
        Ok(())
    }

    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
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
