use modelly::prelude::*;

#[model(agents(Robot))]
struct Warehouse {
    floor: Grid<Robot>,
}

#[agent(actions(Fetch, Return, Roam))]
struct Robot {
    dock: [i32; 2],
}

#[action(agent = Robot, travels = floor, to = [1, 1])]
struct Fetch;

#[action(agent = Robot, travels = floor, to = |robot| robot.dock, speed = 1.0)]
struct Return;

#[action(agent = Robot, travels = floor, to = [1, 1], speed = 1.0, duration = 2.0)]
struct Roam;

fn main() {}
