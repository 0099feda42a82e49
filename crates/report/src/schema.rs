//! What a `Params` type accepts, for the page's parameter editor.
//!
//! serde has no reflection. So each value is replaced in turn by an invalid one, and the error that
//! deserialising gives says what would have been valid.

use serde_json::Value;

use crate::bounded::VIOLATED_LIMITS;
use crate::deserialize::ParamsCheck;
use crate::normalize::rejects_unknown_key;
use crate::protocol::Schema;

/// Returns the schema that `check` enforces, as far as the valid `params` reveal it.
pub(crate) fn probe_schema(params: &Value, check: ParamsCheck) -> Schema {
    let mut schema = Schema::default();
    let mut pending_values = vec![(String::new(), params)];
    while let Some((pointer, value)) = pending_values.pop() {
        let invalid_value = match value {
            Value::Object(table) if rejects_unknown_key(params, &pointer, check) => {
                pending_values.extend(table.iter().map(|(key, v)| (format!("{pointer}/{key}"), v)));
                schema.structs.insert(pointer);
                continue;
            }
            Value::Object(table) if pointer.is_empty() => {
                pending_values.extend(table.iter().map(|(key, v)| (format!("/{key}"), v)));
                continue;
            }
            Value::Array(items) => {
                pending_values.extend(items.first().map(|item| (format!("{pointer}/0"), item)));
                Value::Array(Vec::new())
            }
            Value::Number(_) => f64::MAX.into(),
            Value::String(_) => "?".into(),
            _ => continue,
        };
        let mut probed = params.clone();
        let Some(target) = probed.pointer_mut(&pointer) else { continue };
        *target = invalid_value;
        VIOLATED_LIMITS.take();
        let Err(invalid) = check(&probed) else { continue };
        schema.limits.extend(VIOLATED_LIMITS.take().map(|limits| (pointer.clone(), limits)));
        if let Some(variants) = invalid.message.strip_prefix("unknown variant `?`") {
            let names = variants.split('`').skip(1).step_by(2).map(String::from);
            schema.choices.insert(pointer, names.collect());
        }
    }
    schema
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;
    use serde_json::json;

    use super::*;
    use crate::bounded::{Count, Decay, List};
    use crate::deserialize::check_params;

    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Curve {
        Moons,
        Spiral,
    }

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code)]
    struct Params {
        curve: Curve,
        widths: List<Count<2, 9>, 1, 4>,
        decay: Decay,
        evidence: BTreeMap<String, String>,
    }

    #[test]
    fn limits_choices_and_structs_come_from_the_types() {
        let params = json!({ "curve": "moons", "widths": [3], "decay": 0.5, "evidence": {} });
        let expected = json!({
            "structs": [""],
            "limits": {
                "/decay": { "kind": "real", "min": 0.0, "max": 1.0, "excludes_max": true },
                "/widths": { "kind": "length", "min": 1.0, "max": 4.0, "excludes_max": false },
                "/widths/0": { "kind": "integer", "min": 2.0, "max": 9.0, "excludes_max": false },
            },
            "choices": { "/curve": ["moons", "spiral"] },
        });
        assert_eq!(json!(probe_schema(&params, check_params::<Params>)), expected);
    }
}
