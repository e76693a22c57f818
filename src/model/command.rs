//! The commands that open problems.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Command {
    #[default]
    Run,
    List,
    Stress,
    Verify,
    Grade,
}

impl Command {
    pub const ALL: [Self; 5] = [Self::Run, Self::List, Self::Stress, Self::Verify, Self::Grade];

    pub fn name(self) -> &'static str {
        ["run", "list", "stress", "verify", "grade"][self as usize]
    }
}
