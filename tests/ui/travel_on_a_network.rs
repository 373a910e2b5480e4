use modelly::prelude::*;

#[model(agents(Junction, Van))]
struct City {
    roads: Network<Junction, f64>,
}

#[agent]
struct Junction;

#[agent(actions(Drive))]
struct Van;

#[action(agent = Van, travels = roads, to = self.0, speed = 1.0)]
struct Drive(Id<Junction>);

fn main() {}
