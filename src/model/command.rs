//! The commands that open problems.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Command {
    #[default]
    Run,
    List,
    Stress,
    Verify,
    Grade,
    Gen,
    Add,
    Harden,
}

impl Command {
    /// Those that a report can be from.
    pub const ALL: [Self; 5] = [Self::Run, Self::List, Self::Stress, Self::Verify, Self::Grade];

    pub fn name(self) -> &'static str {
        ["run", "list", "stress", "verify", "grade", "gen", "add", "harden"][self as usize]
    }
}
