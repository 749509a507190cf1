//! Putting one window's changes on top of what others have stored meanwhile.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// `theirs`, but for each field and each key of a map in which `mine` differs from `base`.
pub fn merge<T: Clone + Serialize + DeserializeOwned>(base: &T, mine: &T, theirs: Option<T>) -> T {
    let merged = || {
        let [base, mine, theirs] = [base, mine, &theirs?].map(|value| serde_json::to_value(value).ok());
        serde_json::from_value(merge_values(base.as_ref(), mine.as_ref(), theirs.as_ref())?).ok()
    };
    merged().unwrap_or_else(|| mine.clone())
}

fn merge_values(base: Option<&Value>, mine: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
    let (Some(Value::Object(base)), Some(Value::Object(mine)), Some(Value::Object(theirs))) = (base, mine, theirs)
    else {
        return if mine == base { theirs } else { mine }.cloned();
    };
    let merged = |key: &String| Some((key.clone(), merge_values(base.get(key), mine.get(key), theirs.get(key))?));
    Some(Value::Object(theirs.keys().chain(mine.keys()).filter_map(merged).collect()))
}

/// `base` without what `mine` leaves unset. A [`merge`] from there adds and changes, but removes nothing.
pub fn without_unset<T: Default + Serialize + DeserializeOwned>(base: &T, mine: &T) -> T {
    fn narrow(base: &Value, mine: &Value) -> Value {
        match (base, mine) {
            (Value::Object(base), Value::Object(mine)) => {
                base.iter().filter_map(|(key, value)| Some((key.clone(), narrow(value, mine.get(key)?)))).collect()
            }
            (_, Value::Null) => Value::Null,
            _ => base.clone(),
        }
    }
    serde_json::from_value(narrow(&json!(base), &json!(mine))).unwrap_or_default()
}
