//! The filters and preferences of waiting actions. They are code, so the action is asked again.

use std::sync::Arc;

use crate::stored::{Loaded, Unsaved, unfit};
use crate::waiting::{ClaimId, Matcher, Need, Request};
use crate::world::{ActionSet, Host, Live, Task};

fn matchers(request: &Request) -> impl Iterator<Item = (&Need, &Arc<dyn Matcher>)> {
    let needs = request.needs.iter().filter(|need| need.amount > 0.0);
    needs.filter_map(|need| Some((need, need.matcher.as_ref()?)))
}

/// The matchers that a waiting agent would make now, if they are for the same stocks as its own.
fn asked_again<H: Host>(agent: &Live<'_, H>, own: &Request) -> Option<Vec<Arc<dyn Matcher>>> {
    let (activity, mut again) = (agent.activity(), Request::default());
    if let Task::Waiting(data) = &activity.task {
        agent.write_request(data, activity.record, &mut again);
    }
    let stocks = |request| matchers(request).map(|(need, _)| need.stock);
    let are_same = stocks(own).eq(stocks(&again));
    are_same.then(|| {
        matchers(&again)
            .map(|(_, matcher)| Arc::clone(matcher))
            .collect()
    })
}

/// Makes sure that [`restore`] would give a waiting agent the matchers that it has.
pub(super) fn check<H: Host>(agent: &Live<'_, H>) -> Result<(), Unsaved> {
    let (Some(id), Task::Waiting(data)) = (agent.claim(), &agent.activity().task) else {
        return Ok(());
    };
    let own = &agent.world.parts.desk.claims[id].request;
    let are_same = |again: Vec<Arc<dyn Matcher>>| {
        matchers(own)
            .zip(again)
            .all(|((_, own), again)| own.equals(&*again))
    };
    if matchers(own).next().is_none() || asked_again(agent, own).is_some_and(are_same) {
        return Ok(());
    }
    let (agent, action) = (
        agent.population().id(agent.slot),
        H::Actions::NAMES[usize::from(data.kind())],
    );
    let why = format!(
        "{agent} waits in `{action}` with a `matching` or `preferring` that it would now write \
         differently; copy what that depends on into a field of the action"
    );
    Err(Unsaved(why, Some(data.outline().location)))
}

pub(super) fn restore<H: Host>(agent: &mut Live<'_, H>, id: ClaimId) -> Loaded {
    let claim = &agent.world.parts.desk.claims[id];
    if !claim.is_waiting() || matchers(&claim.request).next().is_none() {
        return Ok(());
    }
    let again = asked_again(agent, &claim.request);
    let again = again.ok_or_else(|| unfit("an action picks from other resources"))?;
    let needs = agent.world.parts.desk.claims[id].request.needs.iter_mut();
    for (own, matcher) in needs.filter_map(|need| need.matcher.as_mut()).zip(again) {
        *own = matcher;
    }
    Ok(())
}
