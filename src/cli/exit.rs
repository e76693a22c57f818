//! How a command has ended, other than with an error.

#[derive(Clone, Copy)]
pub enum Exit {
    Success,
    Failure,
    Interrupted { signal: u8 },
}

impl Exit {
    /// The code of a command that ends with an error.
    pub const CANNOT_RUN: u8 = 2;

    pub fn success_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failure }
    }

    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failure => 1,
            Self::Interrupted { signal } => 128 + signal,
        }
    }
}
