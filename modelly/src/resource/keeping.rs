//! The agent's side of what it holds beyond one action: giving it back, losing it, and being owed it.

use crate::action::state::{ActionState, EarlyEnd, Task};
use crate::declare::{ActionSet, Host, Outline};
use crate::resource::state::{Ledger, Loan, Matcher, Request, StepTag, UnitContent};
use crate::support::PartKey;
use crate::world::{Live, StreamRole};

impl<H: Host> Live<'_, H> {
    /// Gives back what the action `releases`.
    #[inline]
    pub(crate) fn release_for(&mut self, data: &H::Actions) {
        if !data.outline().releases {
            return;
        }
        let mut request = Request::default();
        data.releases(self, &mut request);
        for share in request.shares().iter().filter(|share| share.used > 0) {
            self.release_units(share.stock, share.used, None);
        }
        for need in request.needs() {
            self.release_units(need.stock, need.count, need.matcher.as_deref());
        }
    }

    pub(crate) fn release_units(
        &mut self,
        key: PartKey,
        units: u32,
        matcher: Option<&dyn Matcher>,
    ) -> bool {
        let accepts = |ledger: &Ledger, loan: &Loan| {
            let unit = || {
                ledger
                    .stocks
                    .get(key)
                    .units
                    .get(loan.unit?)
                    .map(|unit| &unit.content)
            };
            matcher.is_none_or(|matcher| {
                matches!(unit(), Some(UnitContent::Item(item)) if matcher.cost(&**item).is_some())
            })
        };
        let (agent, now) = (self.agent_key(), self.world.now());
        let (claim, ledger) = (self.claim(), self.ledger_mut());
        let released = ledger.release(agent, key, units, accepts, now);
        if let Some(id) = claim.filter(|&id| released && ledger.claims[id].is_waiting()) {
            ledger.reclassify(id);
        }
        self.world.flag_ledger_work();
        released
    }

    /// Whether the agent's next action must first get back units that were taken from it.
    #[inline(always)]
    pub(crate) fn is_owed(&self) -> bool {
        Self::FEATURES.can_be_owed && !self.ledger().owed(self.agent_key()).is_empty()
    }

    /// Interrupts an agent that has lost kept units, and follows the `if_evicted` of the action of this
    /// kind. The units are the last that it is owed, and stay so only for `resume`.
    pub(super) fn lose_kept(&mut self, kind: u16) {
        let agent = self.agent_key();
        let lost = self.ledger_mut().take_last_owed(agent);
        let had_action = matches!(self.activity().task, Task::Running(_) | Task::Waiting(_));
        self.end_early(EarlyEnd::Evict);
        let mut resumes = false;
        if self.is_free() {
            self.run_hook(StreamRole::Route(kind), |agent| {
                resumes = H::Actions::evicted(kind, agent);
            });
        }
        if resumes && self.is_free() {
            self.ledger_mut().owe(agent, lost);
            if had_action {
                self.resume_as_successor();
            }
        }
    }

    /// What the units of an action are counted under.
    #[inline(always)]
    pub(super) fn step_tag(&self, kind: u16, outline: &Outline) -> StepTag {
        match outline
            .has_label
            .then(|| self.population().label(self.slot))
            .flatten()
        {
            Some(label) => StepTag::label(label),
            None => StepTag::action(H::KIND, kind),
        }
    }

    /// Tells the ledger what the agent is now doing with anything that it holds.
    #[inline(never)]
    pub(crate) fn report_step(&mut self) {
        let (agent, now) = (self.agent_key(), self.world.now());
        if self.ledger().loans(agent).is_empty() {
            return;
        }
        let (activity, ledger) = (self.activity(), self.ledger());
        let record = activity.record;
        let own = H::Actions::OUTLINES
            .get(usize::from(record.kind))
            .filter(|_| activity.is_busy());
        let (step, wears) = match (ledger.joined_action(agent), own) {
            (Some(id), _) => (ledger.claims[id].terms.step, true),
            (None, Some(outline)) if record.state == ActionState::Active => {
                (self.step_tag(record.kind, outline), outline.wears)
            }
            (None, Some(outline)) => (self.step_tag(record.kind, outline).blocked(), false),
            (None, None) => (StepTag::IDLE, false),
        };
        self.ledger_mut()
            .note_step(agent, step, wears.then(|| record.end()), now);
        self.world.flag_ledger_work();
    }
}
