use modelly::prelude::*;

#[derive(Part)]
enum Ward {
    Open(Resource),
    Closed,
}

fn main() {}
