use std::fmt;

/// An agent as messages name it: its type and its number, such as `Sheep 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentName {
    /// The name of its type.
    pub kind: &'static str,
    /// As [`Id::number`](crate::Id::number).
    pub number: u64,
}

impl fmt::Display for AgentName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.number)
    }
}
