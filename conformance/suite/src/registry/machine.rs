//! State machines behind JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::context::Context;
use super::json::{Json, from_json, to_json};
use super::refusal::Refusal;

/// A state machine as the suite sees it. [`Row::machine`](super::Row::machine) makes it a row.
pub trait Machine: Sized {
    /// The `do` of a step. An enum in snake case reads `{"receive": …}`.
    type Action: DeserializeOwned;
    /// The whole visible state. An adapter's states are read into this type to be compared.
    type State: Serialize + DeserializeOwned;

    /// A machine on which nothing has happened yet.
    fn new(context: Context<'_>) -> Result<Self, Refusal>;

    /// Takes one action, and says whether it was accepted.
    fn apply(&mut self, action: Self::Action) -> bool;

    /// What can be seen of the machine now.
    fn state(&self) -> Self::State;
}

/// Takes a new `M` through an array of actions.
pub(super) fn run<M: Machine>(context: Context<'_>, actions: &str) -> Result<Json, Refusal> {
    let mut machine = M::new(context)?;
    replay(actions, |action| (machine.apply(action), machine.state()))
}

/// The array of outcomes of an array of actions. `step` says whether it accepts one, and gives the state.
pub(crate) fn replay<A: DeserializeOwned, S: Serialize>(
    actions: &str,
    mut step: impl FnMut(A) -> (bool, S),
) -> Result<Json, Refusal> {
    let mut outcomes = Vec::new();
    for action in from_json::<Vec<A>>(actions)? {
        let (accepted, state) = step(action);
        outcomes.push(to_json(&Outcome { accepted, state })?);
    }
    to_json(&outcomes)
}

#[derive(Serialize)]
struct Outcome<S> {
    accepted: bool,
    state: S,
}
