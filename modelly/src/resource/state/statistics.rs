//! What a stock records of itself.

use crate::stats::state::Accumulator;

/// What units are being held for: one of an agent type's actions, or a name given at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StepTag(pub u32);

/// A `StepTag`, unpacked.
pub(crate) enum StepName {
    Action { host: u16, kind: u16 },
    Label(u32),
    Idle,
    Repair,
}

impl StepTag {
    const BLOCKED: u32 = 1;
    const LABEL: u32 = 1 << 30;
    /// The holder has no action.
    pub const IDLE: Self = Self(1 << 31);
    /// The unit has broken down.
    pub const REPAIR: Self = Self(Self::IDLE.0 + 2);

    #[inline(always)]
    pub fn action(host: u16, kind: u16) -> Self {
        Self((u32::from(host) << 16 | u32::from(kind)) << 1)
    }

    pub fn label(label: u32) -> Self {
        Self(Self::LABEL | label << 1)
    }

    /// The holder waits to begin this step.
    pub fn blocked(self) -> Self {
        Self(self.0 | Self::BLOCKED)
    }

    pub fn is_blocked(self) -> bool {
        self.0 & Self::BLOCKED != 0
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "each half is taken in turn"
    )]
    pub fn name(self) -> StepName {
        match self {
            Self::REPAIR => StepName::Repair,
            _ if self >= Self::IDLE => StepName::Idle,
            Self(bits) if bits >= Self::LABEL => StepName::Label((bits - Self::LABEL) >> 1),
            Self(bits) => StepName::Action {
                host: (bits >> 17) as u16,
                kind: (bits >> 1) as u16,
            },
        }
    }
}

/// The time that units have been held for one step.
#[derive(Clone, Copy)]
pub(crate) struct StepTime {
    pub step: StepTag,
    pub units: f64,
    /// The total is this, plus `units` times the present time. So nothing is added up between changes.
    pub offset: f64,
}

#[derive(Clone, Default)]
pub(crate) struct StockStatistics {
    /// The time up to which `level`, `queue`, `staffed` and `overtime` are counted.
    pub(super) since: f64,
    /// The units in use or, for contents, the amount.
    pub level: Accumulator,
    pub queue: Accumulator,
    /// The integral over time of the capacity and the overtime.
    pub staffed: f64,
    /// The integral of the units that work on past the end of their shift.
    pub overtime: f64,
    pub waits: Accumulator,
    pub balked: u64,
    pub reneged: u64,
    pub preempted: u64,
    pub breakdowns: u64,
    /// How many waits ended with no grant, and their total length.
    pub gave_up: (u64, f64),
    /// In order of step.
    pub steps: Vec<StepTime>,
}

impl StockStatistics {
    /// Notes that `units` more are held for a step from now on.
    #[inline(always)]
    pub(super) fn hold(&mut self, step: StepTag, units: f64, now: f64) {
        let time = match self.steps.first_mut() {
            Some(first) if first.step == step => first,
            _ => Self::find(&mut self.steps, step),
        };
        time.units += units;
        time.offset -= units * now;
    }

    #[inline(never)]
    fn find(steps: &mut Vec<StepTime>, step: StepTag) -> &mut StepTime {
        let place = steps.partition_point(|time| time.step < step);
        if steps.get(place).is_none_or(|time| time.step != step) {
            let (units, offset) = (0.0, 0.0);
            steps.insert(
                place,
                StepTime {
                    step,
                    units,
                    offset,
                },
            );
        }
        &mut steps[place]
    }

    /// Forgets the past, and keeps what is held.
    pub(super) fn reset(&mut self, now: f64) {
        let mut steps = std::mem::take(&mut self.steps);
        for time in &mut steps {
            time.offset = -time.units * now;
        }
        *self = Self {
            since: self.since.max(now),
            steps,
            ..Self::default()
        };
    }
}

#[cfg(feature = "checkpoints")]
impl crate::checkpoint::format::Stored for StepTag {
    type As = u32;

    fn store(self) -> u32 {
        self.0
    }

    fn load(bits: u32) -> crate::checkpoint::format::Loaded<Self> {
        Ok(Self(bits))
    }
}
