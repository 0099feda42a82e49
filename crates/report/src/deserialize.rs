//! Deserialising a parameter table, with the path of the key that is invalid.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::protocol::{ErrorLocation, Invalid};

/// [`check_params`] for one `Params` type.
pub(crate) type ParamsCheck = fn(&Value) -> Result<(), Invalid>;

/// Returns `params` as a `P`.
pub(crate) fn deserialize_params<P: DeserializeOwned>(params: &Value) -> Result<P, Invalid> {
    serde_path_to_error::deserialize(params).map_err(locate_error)
}

/// Returns an error unless `params` deserialises as a `P`.
pub(crate) fn check_params<P: DeserializeOwned>(params: &Value) -> Result<(), Invalid> {
    deserialize_params::<P>(params).map(drop)
}

fn locate_error(error: serde_path_to_error::Error<serde_json::Error>) -> Invalid {
    let path = error.path().iter().filter_map(|segment| match segment {
        Segment::Seq { index } => Some(index.to_string()),
        Segment::Map { key } | Segment::Enum { variant: key } => Some(key.clone()),
        Segment::Unknown => None,
    });
    Invalid { location: ErrorLocation::Key(path.collect()), message: error.inner().to_string() }
}
