use super::Request;
use super::request::Share;
use crate::support::{AgentKey, Slab};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClaimId(pub(super) u32);

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stage {
    /// The place is free for another claim.
    #[default]
    Closed,
    /// Counted as waiting, but not yet looked at.
    New,
    /// Its condition is false, so it is in no line.
    Parked,
    /// In line, in the entries that bear this stamp.
    Queued(u64),
    /// It has what it asked for. The stamp orders grants.
    Granted(u64),
}

/// Claims of one class can all be served or none can, so they wait in one line.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub number: u64,
    /// Whether later claims may go ahead when it cannot be served.
    pub lets_pass: bool,
}

/// One action's request, from when it is made until the action ends.
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(crate) struct Claim {
    pub request: Request,
    pub agent: AgentKey,
    pub stage: Stage,
    pub priority: f64,
    pub interruptible: bool,
    pub preempts: bool,
    pub has_condition: bool,
    pub has_requirement: bool,
    /// Whether a victim has just made way for it, so that what was freed is its own.
    pub has_evicted: bool,
    /// Whether it is taking up a place that it had before, which no queue limit denies it.
    pub is_returning: bool,
    /// Whether it is being turned away or put off, which does not count as giving up a wait.
    pub is_excused: bool,
    /// Its place in the order of arrival.
    pub serial: u64,
    pub since: f64,
    /// When its patience ends.
    pub deadline: f64,
    pub(super) class: Class,
}

impl Claim {
    /// Its place in the order of grants.
    pub fn started(&self) -> u64 {
        match self.stage {
            Stage::Granted(stamp) => stamp,
            _ => 0,
        }
    }

    /// The whole request, if the claim is plain.
    #[inline(always)]
    pub(super) fn simple_share(&mut self) -> Option<&mut Share> {
        let is_plain = !(self.preempts | self.has_condition | self.has_requirement);
        self.request.sole_use().filter(|_| is_plain)
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::New | Stage::Parked | Stage::Queued(_))
    }
}

/// The claims of one simulation. A closed one keeps its vectors for the next.
#[derive(Clone, Default)]
pub(crate) struct Claims(Slab<Claim>);

impl Claims {
    #[inline]
    pub fn vacancy(&mut self) -> ClaimId {
        ClaimId(self.0.reuse())
    }

    #[inline]
    pub fn recycle(&mut self, id: ClaimId) {
        let claim = &mut self[id];
        claim.stage = Stage::Closed;
        claim.request.clear();
        self.0.vacate(id.0);
    }

    pub fn open(&self) -> usize {
        self.0.occupied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ClaimId, &Claim)> {
        let all = (0..).map(ClaimId).zip(self.0.iter());
        all.filter(|(_, claim)| claim.stage != Stage::Closed)
    }
}

impl std::ops::Index<ClaimId> for Claims {
    type Output = Claim;

    #[inline]
    fn index(&self, id: ClaimId) -> &Claim {
        &self.0[id.0 as usize]
    }
}

impl std::ops::IndexMut<ClaimId> for Claims {
    #[inline]
    fn index_mut(&mut self, id: ClaimId) -> &mut Claim {
        &mut self.0[id.0 as usize]
    }
}
