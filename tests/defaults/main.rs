//! The obvious spelling of an ordinary model gives the textbook's answer, or an error that says what
//! to write.

mod deadlock;
mod decimals;
mod errors;
mod interruptions;
mod queues;
mod rates;
mod statistics;
mod strangers;
mod successors;

/// The message of an error that must be there.
#[track_caller]
fn refusal<T: std::fmt::Debug>(result: modelly::Result<T>) -> String {
    result.unwrap_err().to_string()
}

/// The message of a panic that must happen.
#[track_caller]
fn panic_of(code: impl FnOnce()) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(code)).unwrap_err();
    let text = payload.downcast_ref::<&str>().map(ToString::to_string);
    text.unwrap_or_else(|| *payload.downcast().unwrap())
}
