//! The state, as sections of JSON. A client is sent what differs from the state it last got.
//!
//! Nothing queues: one that is slow skips the states in between, and holds on to just one.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use axum::extract::ws::Utf8Bytes;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::bundle::Bundle;
use crate::protocol::{Audience, Section};

#[derive(Default)]
pub struct State {
    number: u64,
    sections: BTreeMap<Section, Arc<Value>>,
    pub bundle: Arc<Bundle>,
    /// For each audience, the message that leads here from the state before: most clients share it.
    step_from_previous: [OnceLock<Option<Utf8Bytes>>; 4],
}

impl State {
    pub fn to_json(&self) -> Value {
        json!(self.difference(&Self::default(), Audience::Script))
    }

    /// `{"state": …}` with what a client that has `known` lacks, if anything.
    pub fn message_since(&self, known: &Self, audience: Audience) -> Option<Utf8Bytes> {
        let compose = || {
            let changes = self.difference(known, audience);
            (!changes.is_empty()).then(|| json!({ "state": changes }).to_string().into())
        };
        match known.number + 1 == self.number {
            true => self.step_from_previous[audience as usize].get_or_init(compose).clone(),
            false => compose(),
        }
    }

    fn difference(&self, known: &Self, audience: Audience) -> BTreeMap<Section, Value> {
        let change = |(&name, new): (&Section, &Arc<Value>)| {
            let change = match (known.sections.get(&name).map(|old| (Arc::ptr_eq(old, new), &**old)), &**new) {
                (Some((true, _)), _) => return None,
                (Some((_, Value::Object(old))), Value::Object(new)) if name.is_keyed() => {
                    let changed = new.iter().filter(|(key, value)| old.get(*key) != Some(value));
                    let gone = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key, &Value::Null));
                    Value::Object(changed.chain(gone).map(|(key, value)| (key.clone(), value.clone())).collect())
                }
                (_, new) => new.clone(),
            };
            Some((name, change))
        };
        self.sections.iter().filter(|(name, _)| name.is_for(audience)).filter_map(change).collect()
    }
}

#[derive(Default)]
pub struct Board(watch::Sender<Arc<State>>);

impl Board {
    pub fn current(&self) -> Arc<State> {
        self.0.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Arc<State>> {
        self.0.subscribe()
    }

    /// Replaces these sections, and tells the clients if any of them differs.
    pub fn post(&self, mut sections: Vec<(Section, Value)>, bundle: Option<Arc<Bundle>>) {
        self.0.send_if_modified(|state| {
            sections.retain(|(name, value)| state.sections.get(name).is_none_or(|old| **old != *value));
            if sections.is_empty() {
                return false;
            }
            let bundle = bundle.unwrap_or_else(|| state.bundle.clone());
            let mut next =
                State { number: state.number + 1, sections: state.sections.clone(), bundle, ..State::default() };
            next.sections.extend(sections.into_iter().map(|(name, value)| (name, Arc::new(value))));
            *state = Arc::new(next);
            true
        });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Map;

    use super::*;

    /// What `docs/api.md` tells a client to do.
    fn merge(copy: &mut Map<String, Value>, message: &str) {
        for (name, change) in serde_json::from_str::<Value>(message).unwrap()["state"].as_object().unwrap() {
            match (copy.get_mut(name), change) {
                (Some(Value::Object(held)), Value::Object(change)) if name != "scene" => {
                    held.extend(change.clone());
                    held.retain(|_, value| !value.is_null());
                }
                _ => drop(copy.insert(name.clone(), change.clone())),
            }
        }
    }

    #[test]
    fn a_client_ends_with_the_state_however_many_it_skips() {
        let (mut random, board) = (fastrand::Rng::with_seed(6), Board::default());
        let mut clients = vec![(Arc::<State>::default(), Map::new()); 4];
        for _ in 0..400 {
            let entries = (0..random.usize(..4)).map(|_| (random.u8(..5).to_string(), json!(random.u8(..3))));
            let value = Value::Object(entries.collect());
            board.post(vec![([Section::Values, Section::Sources, Section::Scene][random.usize(..3)], value)], None);
            for (known, copy) in clients.iter_mut().filter(|_| random.bool()) {
                let state = board.current();
                state.message_since(known, Audience::Script).inspect(|message| merge(copy, message));
                assert_eq!(json!(copy), state.to_json());
                *known = state;
            }
        }
    }

    #[test]
    fn a_client_is_sent_only_what_it_reads_and_lacks() {
        let board = Board::default();
        board.post(vec![(Section::Values, json!({"a": 1, "b": 2}))], None);
        let known = board.current();
        board.post(vec![(Section::Values, json!({"a": 1, "b": 3})), (Section::RemoteFiles, json!(1))], None);
        let message = |audience| board.current().message_since(&known, audience);
        assert_eq!(message(Audience::Page), None);
        assert_eq!(message(Audience::Script).unwrap(), r#"{"state":{"values":{"b":3}}}"#);
        assert_eq!(message(Audience::Remote).unwrap(), r#"{"state":{"remote_files":1}}"#);
    }
}
