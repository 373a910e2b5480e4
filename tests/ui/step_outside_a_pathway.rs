use modelly::prelude::*;

fn main() {
    step!(Turn, duration = 1.0);
}
