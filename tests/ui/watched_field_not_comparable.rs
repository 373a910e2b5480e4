use modelly::prelude::*;

#[derive(Clone)]
struct Weather;

#[model]
struct Pasture {
    #[watch]
    weather: Weather,
}

fn main() {}
