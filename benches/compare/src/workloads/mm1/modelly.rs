use modelly::prelude::*;

use super::{ARRIVAL_RATE, CUSTOMERS, SERVICE_RATE, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

#[model(agents(Customer))]
struct Shop {
    server: Resource,
    served: u64,
    total_time: f64,
}

#[agent(actions(Service), starts = Service)]
struct Customer {
    arrived: f64,
}

#[action(agent = Customer, uses = server, duration = exponential_rate(SERVICE_RATE), then = leave)]
struct Service;

impl Action<Customer> for Service {
    fn on_complete(&mut self, customer: &mut Live<Customer>) {
        let time = customer.now() - customer.arrived;
        let mut shop = customer.model_mut();
        shop.total_time += time;
        shop.served += 1;
        if shop.served == CUSTOMERS {
            shop.stop();
        }
    }
}

pub fn run() -> Outcome {
    let shop = Shop {
        server: Resource::new(1),
        served: 0,
        total_time: 0.0,
    };
    let mut sim = Simulation::new(shop, SEED);
    sim.arrivals(every(exponential_rate(ARRIVAL_RATE)), |shop| Customer {
        arrived: shop.now(),
    });
    sim.run().expect("the model is sound");
    outcome(sim.model().served, sim.model().total_time)
}
