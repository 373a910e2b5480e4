//! A shop in steady state, whose customers are made, interrupted, queued and removed in every way.

use modelly::EventHandle;
use modelly::prelude::*;

const ARRIVAL_RATE: f64 = 100.0;
const EXPULSION_RATE: f64 = 0.05;

#[model(agents(Customer))]
pub struct Shop {
    tills: Resource,
    stays: Tally,
    /// The customer who came last.
    latest: Option<Id<Customer>>,
    pub totals: Totals,
}

#[derive(Debug, Default)]
pub struct Totals {
    arrived: u64,
    left: u64,
    paid: u64,
    expelled: u64,
    interrupted: u64,
    cancelled: u64,
    noticed: u64,
}

#[agent(actions(Browse, Chat, Pay), events(Ring, Tire, Notice, Expel, Timeout), starts = Browse)]
pub struct Customer {
    arrived: f64,
    /// The customer who came before, whose slot is likely to be used again while this one is here.
    rival: Option<Id<Customer>>,
    timeout: Option<EventHandle>,
    #[count]
    has_chatted: bool,
}

#[action(agent = Customer, duration = exponential_mean(2.0), then = Pay)]
pub struct Browse;

#[action(agent = Customer, duration = uniform(0.1, 0.3), priority = 1, then = resume)]
pub struct Chat;

#[action(agent = Customer, uses = tills, duration = exponential_mean(0.5), priority = 2,
         patience = exponential_mean(1.0), then = leave, if_reneged = leave)]
pub struct Pay;

impl Action<Customer> for Pay {
    fn on_complete(&mut self, customer: &mut Live<Customer>) {
        customer.model_mut().totals.paid += 1;
    }
}

/// So far off that, once cancelled, it stays in the event list until that is purged.
pub struct Timeout;

impl Event<Customer> for Timeout {
    fn fire(&mut self, _: &mut Live<Customer>) {
        unreachable!("every timeout is cancelled, or goes with its customer");
    }
}

conditional_event! {
    pub Ring for Customer {
        after: exponential_mean(1.0),
        repeat: true,
        then: |customer| {
            let timeout = customer.schedule(after(1e9), Timeout);
            if let Some(former) = customer.timeout.replace(timeout) {
                assert!(former.cancel(customer) && !former.cancel(customer));
            }
            if customer.is_doing::<Browse>() && customer.interrupt_for(Chat) {
                customer.has_chatted = true;
                customer.model_mut().totals.interrupted += 1;
            }
        },
    }

    pub Tire for Customer {
        when: |customer| customer.has_chatted && customer.is_doing::<Browse>(),
        after: uniform(0.5, 2.0),
        then: |customer| {
            assert!(customer.cancel_action());
            customer.model_mut().totals.cancelled += 1;
            customer.start_action(Pay);
        },
    }

    pub Notice for Customer {
        when: |customer| customer.rival.is_some_and(|rival| customer.get(rival).is_none()),
        after: 0.5,
        then: |customer| {
            assert!(customer.rival.is_some_and(|rival| customer.get(rival).is_none()));
            customer.model_mut().totals.noticed += 1;
        },
    }

    pub Expel for Customer {
        rate: EXPULSION_RATE,
        then: |customer| {
            customer.model_mut().totals.expelled += 1;
            customer.remove();
        },
    }
}

impl Behaviour for Customer {
    fn on_spawn(customer: &mut Live<Self>) {
        let id = customer.id();
        customer.rival = customer.model_mut().latest.replace(id);
        customer.model_mut().totals.arrived += 1;
    }

    fn on_remove(customer: &mut Live<Self>) {
        let (stays, stay) = (customer.model().stays, customer.now() - customer.arrived);
        stays.record(customer, stay);
        customer.model_mut().totals.left += 1;
    }
}

pub fn shop() -> Simulation<Shop> {
    let shop = Shop {
        tills: Resource::new(30),
        stays: Tally::new(),
        latest: None,
        totals: Totals::default(),
    };
    let mut sim = Simulation::new(shop, 1);
    sim.arrivals(every(exponential_rate(ARRIVAL_RATE)), |shop| Customer {
        arrived: shop.now(),
        rival: None,
        timeout: None,
        has_chatted: false,
    });
    sim
}

/// Panics unless the books balance, and the rates came out as they were set.
pub fn check(sim: &Simulation<Shop>) {
    let (shop, totals) = (sim.model(), &sim.model().totals);
    let (inside, reneged) = (sim.count::<Customer>(), shop.tills.usage(sim).reneged);
    assert_eq!(totals.arrived, totals.left + inside as u64);
    assert_eq!(totals.left, totals.paid + reneged + totals.expelled);
    let chatted = sim.agents::<Customer>().filter(|one| one.has_chatted);
    assert_eq!(sim.count_where::<Customer>(true), chatted.count());

    let stays = shop.stays.summary(sim);
    assert_eq!(stays.weight(), totals.left as f64);
    for (count, mean) in [
        (totals.arrived, ARRIVAL_RATE * sim.now()),
        (totals.expelled, EXPULSION_RATE * stays.total()),
    ] {
        assert!((count as f64 - mean).abs() < 5.0 * mean.sqrt(), "{count}");
    }
    for count in [
        reneged,
        totals.interrupted,
        totals.cancelled,
        totals.noticed,
    ] {
        assert!(count > totals.arrived / 20, "{totals:?}");
    }
}
