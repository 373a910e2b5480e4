//! Every method of a handle is among those that a model may not give its own structs.

use crate::files::source_files;

/// These cannot be called without naming a type, so no call to a model's own is taken for them.
const NEED_A_TYPE: [&str; 5] = [
    "agents",
    "count",
    "is_doing",
    "is_waiting_to",
    "random_agent",
];

/// The probe goes up to two arguments. A struct's own method is unlikely to take two ids and a closure.
const UNMISTAKABLE: [&str; 1] = ["with_both"];

#[test]
fn the_list_of_clashes_has_every_method_of_a_handle() {
    let sources: Vec<_> = source_files().into_iter().map(|file| file.text).collect();
    let list = sources
        .iter()
        .find(|source| source.contains("macro_rules! __refuse_clashes"))
        .unwrap();
    let listed: Vec<_> = list
        .split([' ', ';', '\n'])
        .chain(NEED_A_TYPE)
        .chain(UNMISTAKABLE)
        .collect();

    let (mut prefix, mut methods) = (None, Vec::new());
    for line in sources.iter().flat_map(|source| source.lines()) {
        let is_handle = |name| line.starts_with("impl") && line.contains(&format!("> {name}<"));
        if ["Live", "View", "AgentRef", "Neighbour"]
            .into_iter()
            .any(is_handle)
        {
            prefix = Some("    pub fn ");
        } else if line.starts_with("pub trait Context") {
            prefix = Some("    fn ");
        } else if line == "}" {
            prefix = None;
        }
        let method = prefix.and_then(|prefix| line.strip_prefix(prefix)?.split(['<', '(']).next());
        methods.extend(method.filter(|name| !name.starts_with("__")));
    }
    assert!(methods.len() > 60);
    methods.retain(|method| !listed.contains(method));
    assert_eq!(methods, [""; 0]);
}
