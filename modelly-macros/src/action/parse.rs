use proc_macro2::TokenStream;
use syn::{Expr, Pat, Path};

use crate::syntax::{Formula, Mistakes, Options, Style};

const OPTIONS: &[(&str, &str)] = &[
    ("duration", "duration = 5.0"),
    ("priority", "priority = 1"),
    ("interruptible", "interruptible = false"),
    ("requires", "requires = |agent| agent.energy > 0.0"),
    ("completes_if", "completes_if = |agent| agent.energy > 0.0"),
    ("name", "name = \"grazing\""),
    ("agent", "agent = Sheep"),
    ("crate", "crate = ::renamed"),
];

pub struct Action {
    pub runtime: TokenStream,
    /// None if the action serves any agent.
    pub agents: Option<Vec<Path>>,
    pub name: Option<Expr>,
    pub duration: Option<Formula>,
    pub priority: Option<Formula>,
    pub interruptible: Option<Formula>,
    pub requires: Option<Formula>,
    pub completes_if: Option<Formula>,
}

impl Action {
    pub fn parse(tokens: TokenStream, mistakes: &mut Mistakes) -> Self {
        let options = &mut Options::parse(tokens, Style::Equals, OPTIONS, mistakes);
        if options.is_missing("duration") {
            let advice = "add `duration = ..` with a number, a distribution or a closure";
            options
                .mistakes
                .at_macro(format!("an action needs a duration; {advice}"));
        }
        let agent_is_missing = options.is_missing("agent");
        let mut action = Self {
            runtime: options.runtime(),
            agents: options
                .alternatives("agent")
                .filter(|agents| !agents.is_empty()),
            name: options.value("name"),
            duration: Formula::parse_not_negative(options, "duration"),
            priority: Formula::parse(options, "priority"),
            interruptible: Formula::parse(options, "interruptible"),
            requires: Formula::parse(options, "requires"),
            completes_if: Formula::parse(options, "completes_if"),
        };
        if action.agents.is_none()
            && let Some(parameter) = action.drop_formulas_that_read_the_agent()
            && agent_is_missing
        {
            let message =
                "this closure reads the agent, so name its type: add `agent = ..` to the options";
            options.mistakes.at(parameter, message);
        }
        action
    }

    /// Returns the parameter of the first.
    fn drop_formulas_that_read_the_agent(&mut self) -> Option<Pat> {
        let formulas = [
            &mut self.duration,
            &mut self.priority,
            &mut self.interruptible,
            &mut self.requires,
            &mut self.completes_if,
        ];
        let reads = |formula: &mut Formula| !matches!(formula.parameter, None | Some(Pat::Wild(_)));
        let dropped = formulas.map(|formula| formula.take_if(reads));
        dropped.into_iter().flatten().next()?.parameter
    }
}
