//! Machines, batches and loans. The counts of what is in use are rebuilt from the loans.

use std::collections::BTreeSet;
use std::panic::Location;

use crate::checkpoint::format::{
    Loaded, Stored, StoredBatching, StoredMachine, StoredMachines, damaged, ensure,
};
use crate::resource::state::batches::Batching;
use crate::resource::state::machines::{Machine, Machines};
use crate::resource::state::timers::StockTimer;
use crate::resource::state::{Ledger, Loan, Stage, StepTag, StockKind, Tenure, TimerPurpose};
use crate::support::{AgentKey, PartKey};
use crate::time::Ticket;

impl Machines {
    pub(super) fn store(&self) -> StoredMachines {
        let all = self.all.iter().map(
            |&Machine {
                 is_down,
                 left,
                 running,
                 timer,
                 ..
             }| StoredMachine {
                is_down,
                left,
                running,
                timer,
            },
        );
        StoredMachines {
            uptime: self.uptime.store(),
            repair: self.repair.store(),
            is_by_calendar: self.is_by_calendar,
            all: all.collect(),
        }
    }
}

impl Batching {
    pub(super) fn store(&self) -> StoredBatching {
        StoredBatching {
            size: self.size,
            timeout: self.timeout,
            deadline: self.deadline,
            timer: self.timer,
            is_open: self.seats > 0,
            batches: self
                .batches
                .iter()
                .map(|batch| batch.map(|(step, _)| step.0))
                .collect(),
            sizes: self.sizes.clone().store(),
        }
    }
}

impl Ledger {
    fn load_timer(&mut self, timer: u32, stock: PartKey, purpose: TimerPurpose) -> Loaded {
        ensure(timer < 1 << 24, "a timer is unknown")?;
        while self.timers.len() <= timer as usize {
            self.timers.put(None);
        }
        let former = self.timers[timer as usize].replace(StockTimer {
            stock,
            purpose,
            queued: None,
        });
        ensure(former.is_none(), "a timer has two owners")
    }

    /// Gives a timer the ticket of its event. None if there is no such timer.
    pub fn restore_timer(&mut self, timer: u32, time: f64, ticket: Ticket) -> Option<()> {
        self.timers.entry_mut(timer)?.queued = Some((time, ticket));
        Some(())
    }

    /// How many events the stocks await.
    pub fn tickets(&self) -> usize {
        let shifts = self
            .stocks
            .states()
            .filter(|stock| matches!(stock.shifts, Some((_, Some(_)))));
        shifts.count()
            + self
                .timers
                .iter()
                .flatten()
                .filter(|timer| timer.queued.is_some())
                .count()
    }

    pub(super) fn load_machines(&mut self, key: PartKey, stored: StoredMachines) -> Loaded {
        let mut machines = Machines {
            uptime: Stored::load(stored.uptime)?,
            repair: Stored::load(stored.repair)?,
            is_by_calendar: stored.is_by_calendar,
            location: Location::caller(),
            all: Vec::new(),
            idle: BTreeSet::new(),
            down: BTreeSet::new(),
        };
        for (
            unit,
            StoredMachine {
                is_down,
                left,
                running,
                timer,
            },
        ) in (0..).zip(stored.all)
        {
            self.load_timer(timer, key, TimerPurpose::Machine(unit))?;
            machines.all.push(Machine {
                is_down,
                left,
                running,
                holder: None,
                timer,
            });
            if machines.assign(unit, None) {
                machines.down.insert(unit);
            }
        }
        self.follows_holders = true;
        self.track(key);
        let stock = self.stocks.get_mut(key);
        ensure(
            stock.capacity <= machines.all.len() as f64,
            "a machine is missing",
        )?;
        stock
            .statistics
            .hold(StepTag::REPAIR, machines.down.len() as f64, 0.0);
        stock.tracking.get_or_insert_default().machines = Some(machines);
        Ok(())
    }

    pub(super) fn load_batching(&mut self, key: PartKey, stored: StoredBatching) -> Loaded {
        self.load_timer(stored.timer, key, TimerPurpose::Batch)?;
        let mut batching = Batching::new(stored.size, stored.timeout, stored.timer);
        (batching.deadline, batching.sizes) = (stored.deadline, Stored::load(stored.sizes)?);
        batching.seats = if stored.is_open { stored.size } else { 0 };
        for step in stored.batches {
            batching.batches.put(step.map(|step| (StepTag(step), 0)));
        }
        batching.batches.vacate_dead(Option::is_none, Vec::new());
        self.track(key);
        self.stocks
            .get_mut(key)
            .tracking
            .get_or_insert_default()
            .batching = Some(batching);
        Ok(())
    }

    /// Counts a loaded loan as in use, and files it. With a time of 0, `hold` changes only the count.
    pub(super) fn load_loan(&mut self, agent: AgentKey, loan: Loan) -> Loaded {
        let stock = self.stocks.get_mut(loan.stock);
        let (mut step, mut units) = (loan.step, i64::from(loan.units));
        let unknown = || damaged("a unit is unknown");
        if let Some(batching) = stock.batching_mut() {
            let batch = loan
                .unit
                .and_then(|batch| batching.batches.entry_mut(batch))
                .ok_or_else(unknown)?;
            batch.1 += 1;
            (step, units) = (batch.0, (batch.1 == 1).into());
        } else if let Some(machines) = stock.machines_mut() {
            loan.unit
                .and_then(|unit| machines.all.get(unit as usize))
                .ok_or_else(unknown)?;
        } else if stock.kind == StockKind::Pool {
            loan.unit
                .and_then(|unit| stock.units.get(unit))
                .ok_or_else(unknown)?;
        }
        ensure(loan.stamp <= self.stamps.0, "a grant is out of order")?;
        stock.used += units;
        stock.statistics.hold(step, units as f64, 0.0);
        if let Some(tracking) = stock
            .tracking
            .as_mut()
            .filter(|tracking| loan.stamp < tracking.handed_over)
        {
            tracking.overtime += units;
        }
        self.record_loan(agent, loan);
        Ok(())
    }

    /// Counts the servers that granted claims use with no loan, once each claim knows its action.
    pub fn count_uses(&mut self) {
        for (_, claim) in self
            .claims
            .iter()
            .filter(|(_, claim)| matches!(claim.stage, Stage::Granted(_)))
        {
            let loans = self
                .commitments
                .get(claim.agent)
                .map_or(&[][..], |own| &own.loans);
            for share in claim.request.shares().iter().filter(|share| share.used > 0) {
                if !loans
                    .iter()
                    .any(|loan| loan.stock == share.stock && loan.tenure == Tenure::Action)
                {
                    let stock = self.stocks.get_mut(share.stock);
                    stock.used += i64::from(share.used);
                    stock
                        .statistics
                        .hold(claim.terms.step, share.used.into(), 0.0);
                }
            }
        }
        let is_tracked: Vec<_> = self
            .stocks
            .states()
            .map(|stock| stock.tracking.is_some())
            .collect();
        self.record_uses(|key| is_tracked[key.index as usize]);
        for stock in self.stocks.states_mut() {
            stock.update_usable();
        }
    }
}
