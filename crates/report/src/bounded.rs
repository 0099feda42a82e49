//! Parameter types that are validated when deserialised. Each dereferences to its inner value.

use std::cell::Cell;
use std::ops::{Bound, Deref, RangeBounds, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::protocol::{LimitKind, Limits};

/// The largest magnitude of a real parameter. Its square is still far from overflow in `f32`.
const MAX_MAGNITUDE: f64 = 1e6;
/// The smallest positive parameter. Its square is still a normal `f32`.
const MIN_POSITIVE: f64 = 1e-12;
/// The relative rounding error that [`is_in_range`] allows.
const RANGE_TOLERANCE: f64 = 1e-9;

thread_local! {
    /// The limits of the type that last rejected a value.
    pub(crate) static VIOLATED_LIMITS: Cell<Option<Limits>> = const { Cell::new(None) };
}

/// Records that a type has rejected a value, because a quantity of this `kind` is outside `range`.
pub fn record_violation(kind: LimitKind, range: impl RangeBounds<f64>) {
    if let (Bound::Included(&min), end @ (Bound::Included(&max) | Bound::Excluded(&max))) =
        (range.start_bound(), range.end_bound())
    {
        let excludes_max = matches!(end, Bound::Excluded(_));
        VIOLATED_LIMITS.set(Some(Limits { kind, min, max, excludes_max }));
    }
}

/// Returns whether `value` is in `range`, up to rounding error.
///
/// Use it for a value derived from several parameters: `0.15 / 0.1` is just below 1.5.
pub fn is_in_range(value: f64, range: RangeInclusive<f64>) -> bool {
    let (start, end) = range.into_inner();
    (start - RANGE_TOLERANCE * start.abs()..=end + RANGE_TOLERANCE * end.abs()).contains(&value)
}

/// Defines a real parameter type from its name, its range, and that range in words.
///
/// ```
/// report::define_bounded_real! {
///     /// The step size of gradient descent.
///     StepSize, (0.01..=1.9), "from 0.01 to 1.9"
/// }
/// assert_eq!(*StepSize::try_from(1.9).unwrap(), 1.9);
/// assert_eq!(StepSize::try_from(2.0).unwrap_err(), "must be from 0.01 to 1.9, but is 2.0");
/// ```
#[macro_export]
macro_rules! define_bounded_real {
    ($(#[$doc:meta])* $name:ident, $range:expr, $requirement:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, ::serde::Deserialize, PartialEq, PartialOrd, ::serde::Serialize)]
        #[serde(try_from = "f64")]
        pub struct $name(f64);

        impl TryFrom<f64> for $name {
            type Error = String;

            fn try_from(x: f64) -> ::std::result::Result<Self, String> {
                if $range.contains(&x) {
                    Ok(Self(x))
                } else {
                    #[allow(unused_parens)]
                    let range = $range;
                    $crate::record_violation($crate::protocol::LimitKind::Real, range);
                    Err(format!("must be {}, but is {x:?}", $requirement))
                }
            }
        }

        impl ::std::ops::Deref for $name {
            type Target = f64;

            fn deref(&self) -> &f64 {
                &self.0
            }
        }
    };
}

define_bounded_real! {
    /// A number of either sign, such as a mean.
    Real, (-MAX_MAGNITUDE..=MAX_MAGNITUDE), "between -1e6 and 1e6"
}
define_bounded_real! {
    /// A number above zero, such as a standard deviation.
    Positive, (MIN_POSITIVE..=MAX_MAGNITUDE), "positive (from 1e-12 to 1e6)"
}
define_bounded_real! {
    /// Zero or more, such as the weight of a penalty.
    NonNegative, (0.0..=MAX_MAGNITUDE), "zero or positive (up to 1e6)"
}
define_bounded_real! {
    /// A number from 0 to 1.
    Probability, (0.0..=1.0), "between 0 and 1"
}
define_bounded_real! {
    /// A learning rate that is small enough for a network.
    LearningRate, (MIN_POSITIVE..=0.1), "positive (from 1e-12 to 0.1)"
}
define_bounded_real! {
    /// The decay rate of an exponential moving average.
    Decay, (0.0..1.0), "at least 0 and below 1"
}

impl NonNegative {
    /// The weight that disables a loss term.
    pub const ZERO: Self = Self(0.0);
}

impl Probability {
    /// Probability zero.
    pub const ZERO: Self = Self(0.0);
}

impl Decay {
    /// No averaging: only the latest value counts.
    pub const ZERO: Self = Self(0.0);
}

/// An integer from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(try_from = "f64")]
pub struct Count<const MIN: usize, const MAX: usize>(usize);

impl<const MIN: usize, const MAX: usize> TryFrom<f64> for Count<MIN, MAX> {
    type Error = String;

    fn try_from(x: f64) -> Result<Self, String> {
        convert_to_count(x, MIN, MAX).map(Self)
    }
}

fn convert_to_count(x: f64, min: usize, max: usize) -> Result<usize, String> {
    let range = min as f64..=max as f64;
    if x.fract() == 0.0 && range.contains(&x) {
        return Ok(x as usize);
    }
    record_violation(LimitKind::Integer, range);
    Err(format!("must be a whole number from {min} to {max}, but is {x}"))
}

impl<const MIN: usize, const MAX: usize> Deref for Count<MIN, MAX> {
    type Target = usize;

    fn deref(&self) -> &usize {
        &self.0
    }
}

/// A list of `MIN` to `MAX` items.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(try_from = "Vec<T>")]
pub struct List<T, const MIN: usize, const MAX: usize>(Vec<T>);

impl<T, const MIN: usize, const MAX: usize> TryFrom<Vec<T>> for List<T, MIN, MAX> {
    type Error = String;

    fn try_from(items: Vec<T>) -> Result<Self, String> {
        if (MIN..=MAX).contains(&items.len()) {
            return Ok(Self(items));
        }
        record_violation(LimitKind::Length, MIN as f64..=MAX as f64);
        match items.len() {
            0 => Err(format!("must have {MIN} to {MAX} items, but is empty")),
            n => Err(format!("must have {MIN} to {MAX} items, but has {n}")),
        }
    }
}

impl<T, const MIN: usize, const MAX: usize> Deref for List<T, MIN, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Deref<Target: Copy>, const MIN: usize, const MAX: usize> List<T, MIN, MAX> {
    /// Returns the inner value of each item.
    pub fn values(&self) -> Vec<T::Target> {
        self.0.iter().map(|item| **item).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::from_str;

    #[test]
    fn derived_values_on_a_limit_are_in_range() {
        assert!(is_in_range(0.15 / 0.1, 1.5..=9.0) && is_in_range(-0.15 / 0.1, -9.0..=-1.5));
        assert!(!is_in_range(1.499_999, 1.5..=9.0) && !is_in_range(f64::NAN, 1.5..=9.0));
    }

    #[test]
    fn integers_and_floats_convert_in_both_directions() {
        assert_eq!(*from_str::<Count<1, 9>>("3.0").unwrap(), 3);
        assert_eq!(*from_str::<Positive>("3").unwrap(), 3.0);
    }

    #[test]
    fn out_of_range_values_are_rejected_with_the_range() {
        let message = from_str::<Count<1, 9>>("2.5").unwrap_err().to_string();
        assert!(message.contains("whole number from 1 to 9, but is 2.5"), "{message}");
        assert!(from_str::<Count<1, 9>>("10").is_err());
        assert!(from_str::<Positive>("0").is_err());
        assert!(from_str::<Probability>("1.01").is_err());
        assert!(
            from_str::<LearningRate>("0.1").is_ok() && from_str::<LearningRate>("0.11").is_err()
        );
        assert!(from_str::<Decay>("0").is_ok() && from_str::<Decay>("1").is_err());
        assert!(from_str::<List<Real, 1, 3>>("[]").unwrap_err().to_string().contains("empty"));
        assert!(Real::try_from(f64::NAN).is_err());
    }
}
