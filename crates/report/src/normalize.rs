//! A canonical key order for parameter tables, so that reordering their lines reruns nothing.

use serde_json::Value;

use crate::deserialize::ParamsCheck;

/// A key that no struct has as a field.
const PROBE_KEY: &str = "<probe>";

/// Returns `params` with the keys sorted in each table whose order `check` cannot observe.
///
/// Those are the tables that it deserialises as structs, which shows in their rejecting an unknown
/// key. Any other table may be an ordered map, and keeps its order.
pub(crate) fn normalize_params(params: &Value, check: ParamsCheck) -> Value {
    let mut normalized = params.clone();
    for pointer in list_table_pointers(params, "") {
        if let Some(Value::Object(table)) = normalized.pointer_mut(&pointer)
            && rejects_unknown_key(params, &pointer, check)
        {
            table.sort_keys();
        }
    }
    normalized
}

/// Returns the JSON pointer of each table in `value`, whose own pointer is `pointer`.
fn list_table_pointers(value: &Value, pointer: &str) -> Vec<String> {
    let mut pointers = Vec::new();
    if let Value::Object(table) = value {
        pointers.push(pointer.to_owned());
        for (key, child) in table {
            let key = key.replace('~', "~0").replace('/', "~1");
            pointers.extend(list_table_pointers(child, &format!("{pointer}/{key}")));
        }
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        pointers.extend(list_table_pointers(child, &format!("{pointer}/{index}")));
    }
    pointers
}

/// Returns whether `check` deserialises the table at `pointer` in `params` as a struct with fixed keys.
pub(crate) fn rejects_unknown_key(params: &Value, pointer: &str, check: ParamsCheck) -> bool {
    let mut probed = params.clone();
    if let Some(Value::Object(table)) = probed.pointer_mut(pointer) {
        table.shift_insert(0, PROBE_KEY.to_owned(), Value::Null);
    }
    check(&probed).is_err_and(|invalid| invalid.message.starts_with("unknown field"))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::{Map, json};

    use super::*;
    use crate::deserialize::check_params;

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code)]
    struct Params {
        map: Map<String, Value>,
        children: Vec<Params>,
    }

    #[test]
    fn structs_are_sorted_and_maps_keep_their_order() {
        let params =
            json!({ "map": { "z": 1, "a": 2 }, "children": [{ "map": {}, "children": [] }] });
        assert_eq!(
            normalize_params(&params, check_params::<Params>).to_string(),
            r#"{"children":[{"children":[],"map":{}}],"map":{"z":1,"a":2}}"#
        );
    }
}
