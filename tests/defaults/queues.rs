use modelly::prelude::*;
use modelly::rand::RngExt;

use crate::refusal;

#[model(agents(Customer))]
struct Shop {
    till: Resource,
    trolleys: Pool<f64>,
    shelf: Store<u32>,
    is_open: bool,
    done: Vec<(f64, u64)>,
    routine_stays: Tally,
}

fn shop(till: Resource, seed: u64) -> Simulation<Shop> {
    let (trolleys, shelf, routine_stays) = (Pool::new(), Store::new(9), Tally::new());
    let shop = Shop {
        till,
        trolleys,
        shelf,
        is_open: true,
        done: Vec::new(),
        routine_stays,
    };
    Simulation::new(shop, seed)
}

#[agent(actions(Pay, Browse, Choose, Order, Borrow), events(Tire))]
#[derive(Default)]
struct Customer {
    arrived: f64,
    tired: u32,
}

#[action(agent = Customer, uses = till, priority = self.0, preempts = true, duration = self.1, then = leave)]
struct Pay(u8, f64);

#[action(agent = Customer, takes = shelf, uses = till, requires = |c| c.model().is_open, duration = 5.0,
         then = leave, if_failed = leave)]
struct Browse;

#[action(agent = Customer, uses = trolleys.preferring((), |(), &cost| cost), duration = 1.0)]
struct Choose;

#[action(agent = Customer, takes = shelf.matching((), |(), &item| item > 100), duration = 1.0)]
struct Order;

#[action(agent = Customer, duration = self.time, priority = self.priority, patience = self.patience,
         uses = |c| (self.pooled.then(|| c.model().trolleys.units(self.units)),
                     (!self.pooled).then(|| c.model().till.units(self.units))),
         then = leave, if_reneged = leave)]
struct Borrow {
    pooled: bool,
    units: u32,
    priority: u8,
    time: f64,
    patience: f64,
}

fn log(customer: &mut Live<Customer>) {
    let entry = (customer.now(), customer.id().number());
    customer.model_mut().done.push(entry);
}

impl Action<Customer> for Pay {
    fn on_complete(&mut self, customer: &mut Live<Customer>) {
        log(customer);
        if self.0 == 0 {
            let stay = customer.now() - customer.arrived;
            customer.model().routine_stays.record(customer, stay);
        }
    }
}

impl Action<Customer> for Borrow {
    fn on_complete(&mut self, customer: &mut Live<Customer>) {
        log(customer);
    }
}

conditional_event! {
    Tire for Customer {
        when: |customer| customer.is_doing::<Browse>(),
        after: 2.0,
        repeat: true,
        then: |customer| customer.tired += 1,
    }
}

fn arrive(shop: &mut Live<Shop>, action: Pay) {
    let arrived = shop.now();
    shop.spawn(Customer { arrived, tired: 0 })
        .start_action(action);
}

#[test]
fn a_preempted_action_keeps_its_place_and_is_never_turned_away() {
    let one = Resource::new(1);
    for till in [one, one.first_come(), one.queue_limit(1)] {
        let mut sim = shop(till, 1);
        for (time, priority) in [(0.0, 0), (1.0, 0), (2.0, 1)] {
            sim.schedule_fn(at(time), move |shop| arrive(shop, Pay(priority, 10.0)));
        }
        sim.run().unwrap();
        assert_eq!(sim.model().done, [(12.0, 3), (20.0, 1), (30.0, 2)]);
    }
}

#[test]
fn preemptive_resume_gives_the_textbook_stay() {
    let mut sim = shop(Resource::new(1), 1);
    sim.schedule_fn(every(exponential_rate(1.0)), |shop| {
        arrive(shop, Pay(1, 0.2));
    });
    sim.schedule_fn(every(exponential_rate(0.3)), |shop| {
        arrive(shop, Pay(0, 2.0));
    });
    sim.run_until(400_000.0).unwrap();
    // 2 / 0.8 + 0.62 / (0.8 × 0.2). Rejoining at the back would give 8.25.
    let stay = sim.model().routine_stays.summary(&sim).mean();
    assert!((stay - 6.375).abs() < 0.25, "{stay}");
}

#[test]
fn waiting_for_an_action_is_not_doing_it() {
    let mut sim = shop(Resource::new(1), 1);
    let id = sim.spawn(Customer::default()).id();
    sim.get_mut(id).unwrap().start_action(Browse);
    sim.schedule_fn(at(10.0), |shop| shop.shelf.try_put(shop, 1).unwrap());
    for (time, expected) in [(9.0, (true, false, 0)), (13.0, (false, true, 1))] {
        sim.run_until(time).unwrap();
        let customer = sim.get(id).unwrap();
        let found = (
            customer.is_waiting_to::<Browse>(),
            customer.is_doing::<Browse>(),
            customer.tired,
        );
        assert_eq!(found, expected);
    }
}

#[test]
fn a_requirement_is_asked_again_before_anything_is_granted() {
    let mut sim = shop(Resource::new(1), 1);
    let shelf = sim.model().shelf;
    shelf.try_put(&mut sim, 1).unwrap();
    arrive(&mut sim.model_mut(), Pay(0, 4.0));
    sim.spawn(Customer::default()).start_action(Browse);
    sim.schedule_fn(at(1.0), |shop| arrive(shop, Pay(0, 1.0)));
    sim.schedule_fn(at(2.0), |shop| shop.is_open = false);
    sim.run().unwrap();
    assert_eq!(sim.model().done, [(4.0, 1), (5.0, 3)]);
    assert_eq!((shelf.count(&sim), sim.count::<Customer>()), (1, 0));
}

#[test]
fn taking_without_waiting_does_not_depend_on_other_queues() {
    let mut sim = shop(Resource::new(1), 1);
    let shelf = sim.model().shelf;
    shelf.try_put(&mut sim, 1).unwrap();
    sim.spawn(Customer::default()).start_action(Order);
    sim.run().unwrap();
    arrive(&mut sim.model_mut(), Pay(0, 1.0));
    arrive(&mut sim.model_mut(), Pay(0, 1.0));
    assert_eq!(shelf.try_take(&mut sim), Some(1));

    // The order was there first, so it is offered a new item first.
    shelf.try_put(&mut sim, 200).unwrap();
    assert_eq!(shelf.try_take(&mut sim), None);
}

#[test]
fn a_cost_that_is_no_number_is_an_error() {
    for nan in [f64::NAN, -f64::NAN] {
        let mut sim = shop(Resource::new(1), 1);
        let trolleys = sim.model().trolleys;
        for cost in [1.0, nan] {
            trolleys.add(&mut sim, cost);
        }
        sim.spawn(Customer::default()).start_action(Choose);
        assert!(refusal(sim.run()).contains("`Choose`: the cost in `preferring` is NaN"));
    }
}

#[test]
fn a_pool_of_units_that_are_all_alike_serves_as_a_resource_does() {
    for seed in 0..20 {
        let [pooled, counted] = [true, false].map(|pooled| {
            let mut sim = shop(Resource::new(5), seed);
            let trolleys = sim.model().trolleys;
            for _ in 0..5 {
                trolleys.add(&mut sim, 0.0);
            }
            sim.schedule_fn(every(exponential_mean(0.6)).count(300), move |shop| {
                let (units, priority) = (
                    shop.rng().random_range(1..=5),
                    shop.rng().random_range(0..2),
                );
                let [time, patience] = [2.0, 6.0].map(|most| shop.draw(uniform(0.0, most)));
                shop.spawn(Customer::default()).start_action(Borrow {
                    pooled,
                    units,
                    priority,
                    time,
                    patience,
                });
            });
            sim.run().unwrap();
            sim.model().done.clone()
        });
        assert!(counted.len() > 100);
        assert_eq!(pooled, counted, "seed {seed}");
    }
}

#[test]
fn usage_tells_of_those_who_gave_up_or_still_wait() {
    let mut sim = shop(Resource::new(1), 1);
    for (time, patience) in [(0.0, 9.0), (1.0, 2.0), (2.0, 4.0), (3.0, 99.0), (6.0, 99.0)] {
        sim.schedule_fn(at(time), move |shop| {
            let action = Borrow {
                pooled: false,
                units: 1,
                priority: 0,
                time: 20.0,
                patience,
            };
            shop.spawn(Customer::default()).start_action(action);
        });
    }
    sim.run_until(10.0).unwrap();
    assert_eq!(
        sim.model().till.usage(&sim).to_string(),
        "100% in use; 1 served after a mean wait of 0.0; 2 gave up after 3.0; 2 still waiting after 5.5"
    );
}
