use modelly::prelude::*;

#[agent]
struct Sheep<'a> {
    #[count]
    name: &'a str,
}

fn main() {}
