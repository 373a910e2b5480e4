//! Refuses data with which a resumed run would not go on as the original does.
//!
//! An experiment loads its checkpoints unseen, so the model has no chance to restore what they leave
//! out. As values are read back after saving, their types are checked here.

use std::any::type_name;
use std::cell::Cell;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Off,
    On,
    /// `skip_serializing_if` has left out a field, so a struct may lack one and still be whole.
    AllowingAbsentFields,
}

thread_local! {
    /// Serde has no other way to pass a setting.
    static MODE: Cell<Mode> = const { Cell::new(Mode::Off) };
}

/// What this thread saves is inspected until this is dropped.
#[cfg(feature = "experiments")]
pub(crate) struct Inspection(());

#[cfg(feature = "experiments")]
impl Inspection {
    pub fn begin() -> Self {
        MODE.set(Mode::On);
        Self(())
    }
}

#[cfg(feature = "experiments")]
impl Drop for Inspection {
    fn drop(&mut self) {
        MODE.set(Mode::Off);
    }
}

pub(crate) fn is_on() -> bool {
    MODE.get() != Mode::Off
}

pub(super) fn allow_absent_fields() {
    if MODE.get() == Mode::On {
        MODE.set(Mode::AllowingAbsentFields);
    }
}

/// The reason to refuse a field that serde skips.
pub(crate) fn skipped(field: &str) -> String {
    format!(
        "serde skips {field}, so a resumed run would reset it; remove the `#[serde(skip)]`, or run \
         without checkpoints"
    )
}

/// The fields of a struct that have been read.
#[derive(Default)]
pub(super) struct FieldsRead {
    pub count: usize,
    pub bytes: usize,
}

/// Serde never mentions a skipped field, but the struct is then larger than the fields that were
/// read. A small one can pass for padding, so the macros also look for the attribute where they can.
pub(super) fn check_struct<T>(listed: usize, read: &FieldsRead) -> Result<(), String> {
    let is_excused = read.count < listed && MODE.get() == Mode::AllowingAbsentFields;
    if !is_excused && read.bytes.next_multiple_of(align_of::<T>()) < size_of::<T>() {
        return Err(skipped(&format!("a field of `{}`", type_name::<T>())));
    }
    Ok(())
}

/// The order of a hash table depends on its history, which loading loses. With the standard hasher
/// the order is random in every run, so no repeatable result can depend on it.
pub(super) fn check_collection<T>() -> Result<(), String> {
    let name = type_name::<T>();
    let (path, arguments) = name.split_once('<').unwrap_or_default();
    // The name shows the hasher only if it is not the default.
    let (ordered, has_own_hasher) = match path.rsplit("::").next() {
        Some("HashMap") => ("BTreeMap", count_arguments(arguments) > 2),
        Some("HashSet") => ("BTreeSet", count_arguments(arguments) > 1),
        _ => return Ok(()),
    };
    if has_own_hasher {
        return Err(format!(
            "`{name}` would be in another order in a resumed run; use a `{ordered}`"
        ));
    }
    Ok(())
}

fn count_arguments(list: &str) -> usize {
    let (mut depth, mut count) = (0, 1);
    for character in list.chars() {
        match character {
            '<' | '(' => depth += 1,
            '>' | ')' => depth -= 1,
            ',' if depth == 0 => count += 1,
            _ => {}
        }
    }
    count
}

/// Loading gives each owner of an `Arc` a copy, so a change by one would no longer reach the others.
pub(super) fn check_value<T>() -> Result<(), String> {
    const MUTABLE: [&str; 4] = ["::Mutex<", "::RwLock<", "::atomic::", "::cell::"];
    let name = type_name::<T>();
    let shared = name
        .split_once("::Arc<")
        .or_else(|| name.split_once("::Rc<"));
    if shared.is_some_and(|(_, inner)| MUTABLE.iter().any(|mutable| inner.contains(mutable))) {
        return Err(format!(
            "`{name}` would no longer be shared in a resumed run; keep the value itself in the model"
        ));
    }
    Ok(())
}
