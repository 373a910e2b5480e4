use modelly::prelude::*;

#[parameters]
struct Ward {
    beds: u32,
    #[parameter(default = 2, rang = 1..)]
    nurses: u32,
    #[parameter(default = true, range = false..)]
    open: bool,
}

#[parameters]
enum Order {
    Longest,
    Above(f64),
}

fn main() {}
