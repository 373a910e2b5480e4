//! Units that break down and are repaired.

use std::collections::BTreeSet;

use super::statistics::StepTag;
use super::timers::TimerPurpose;
use super::{Job, Ledger, StockKind, whole};
use crate::random::Distribution;
use crate::support::{AgentKey, PartKey};
use std::panic::Location;

/// The units of one stock. Those of a pool have its numbers. Servers are numbered from 0, and those
/// below the capacity are on duty.
#[derive(Clone)]
pub(crate) struct Machines {
    pub uptime: Distribution,
    pub repair: Distribution,
    /// Whether all time counts towards a breakdown, or only time at work.
    pub is_by_calendar: bool,
    /// Where the model declared them, for errors.
    pub location: &'static Location<'static>,
    pub all: Vec<Machine>,
    pub(super) idle: BTreeSet<u32>,
    pub(super) down: BTreeSet<u32>,
}

#[derive(Clone)]
pub(crate) struct Machine {
    pub is_down: bool,
    /// The time left until its next breakdown or repair. None until that has been drawn.
    pub left: Option<f64>,
    /// Since when that time has been running out, and until when it will.
    pub running: Option<(f64, f64)>,
    /// The agent and the stamp of the loan.
    pub holder: Option<(AgentKey, u64)>,
    pub(super) timer: u32,
}

impl Machine {
    /// When it next breaks down or is repaired. Work that ends just as the time runs out is finished first.
    pub fn due(&self, now: f64) -> f64 {
        match (self.left, self.running) {
            (Some(left), Some((since, until))) if since + left < until => (since + left).max(now),
            (Some(..=0.0), None) => now,
            _ => f64::INFINITY,
        }
    }
}

impl Machines {
    pub(super) fn down_among(&self, capacity: f64) -> usize {
        self.down
            .iter()
            .filter(|&&unit| f64::from(unit) < capacity)
            .count()
    }

    /// Returns whether the machine is down.
    pub(super) fn assign(&mut self, unit: u32, holder: Option<(AgentKey, u64)>) -> bool {
        let machine = &mut self.all[unit as usize];
        machine.holder = holder;
        if holder.is_none() && !machine.is_down {
            self.idle.insert(unit);
        } else {
            self.idle.remove(&unit);
        }
        machine.is_down
    }

    /// Notes that a machine works from now until `end`, or has stopped. Returns any job that this needs.
    pub(super) fn run(&mut self, unit: u32, end: Option<f64>, now: f64) -> Option<Job> {
        let machine = &mut self.all[unit as usize];
        if self.is_by_calendar || machine.is_down {
            return None;
        }
        let former = machine.due(now);
        if let (Some((since, _)), Some(left)) = (machine.running, &mut machine.left) {
            *left -= now - since;
        }
        machine.running = end.map(|end| (now, end));
        (machine.due(now) != former).then_some(Job::Retime(machine.timer))
    }
}

impl Ledger {
    /// Has the units of a resource or pool break down from now on, each with an uptime drawn afresh.
    pub fn add_breakdowns(
        &mut self,
        key: PartKey,
        uptime: Distribution,
        is_by_calendar: bool,
        repair: Distribution,
        location: &'static Location<'static>,
    ) {
        self.follows_holders = true;
        self.track(key);
        let tracking = self.stocks.get_mut(key).tracking.get_or_insert_default();
        let (all, idle, down) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        tracking.machines = Some(Machines {
            uptime,
            repair,
            is_by_calendar,
            location,
            all,
            idle,
            down,
        });
        self.add_machines(key);
    }

    /// Gives a stock that breaks down a machine for each unit of its capacity.
    pub(super) fn add_machines(&mut self, key: PartKey) {
        let stock = self.stocks.get_mut(key);
        let capacity = whole(stock.capacity);
        let count = stock
            .machines_mut()
            .map_or(capacity, |machines| machines.all.len());
        for _ in count..capacity {
            self.add_machine(key);
        }
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "units are counted in a u32"
    )]
    fn add_machine(&mut self, key: PartKey) -> u32 {
        let timer = self.timers.next_index();
        let machines = self
            .stocks
            .get_mut(key)
            .machines_mut()
            .expect("the stock breaks down");
        let unit = machines.all.len() as u32;
        machines.all.push(Machine {
            is_down: false,
            left: None,
            running: None,
            holder: None,
            timer,
        });
        machines.idle.insert(unit);
        self.add_timer(key, TimerPurpose::Machine(unit));
        self.retime(timer);
        unit
    }

    /// A server for a new loan. There is none only while an earlier shift works overtime.
    pub(super) fn idle_machine(&mut self, key: PartKey) -> u32 {
        let machines = self.stocks.get_mut(key).machines_mut();
        let idle = machines.and_then(|machines| machines.idle.first().copied());
        idle.unwrap_or_else(|| self.add_machine(key))
    }

    /// Whether a repair that is under way could give a waiting claim what it lacks.
    pub fn awaits_repair(&self) -> bool {
        let waiting = self.claims.iter().filter(|(_, claim)| claim.is_waiting());
        waiting
            .flat_map(|(_, claim)| claim.request.shares())
            .any(|share| {
                let stock = self.stocks.get(share.stock);
                stock
                    .machines()
                    .is_some_and(|machines| !machines.down.is_empty())
                    && (!share.is_counted || stock.shortfall(share.amount) > 0.0)
            })
    }

    /// Breaks a machine down or repairs it, and returns the loan that it is on.
    pub fn toggle_machine(&mut self, key: PartKey, unit: u32, now: f64) -> Option<(AgentKey, u64)> {
        let stock = self.stocks.get_mut(key);
        let machines = stock.machines_mut()?;
        let machine = &mut machines.all[unit as usize];
        (machine.is_down, machine.left, machine.running) = (!machine.is_down, None, None);
        let (holder, timer) = (machine.holder, machine.timer);
        let is_down = machines.assign(unit, holder);
        if is_down {
            machines.down.insert(unit);
        } else {
            machines.down.remove(&unit);
        }
        stock.statistics.breakdowns += u64::from(is_down);
        stock
            .statistics
            .hold(StepTag::REPAIR, if is_down { 1.0 } else { -1.0 }, now);
        stock.update_usable();
        if stock.kind == StockKind::Pool && holder.is_none() {
            stock.units.set_free(unit, !is_down);
        }
        self.retime(timer);
        self.request_scan(key);
        holder
    }
}
