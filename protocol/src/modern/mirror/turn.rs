//! Turning a velocity as the game does, whose sines come from a table of 65,536.

use core::f64::consts::TAU;

const QUARTER: i32 = 16_384;

/// Turns by `pitch` degrees about the east axis, and then by `yaw` about the upright one.
pub(super) fn velocity([x, y, z]: [f64; 3], yaw: f32, pitch: f32) -> [f64; 3] {
    let rotate = |one: f64, other: f64, degrees: f32| {
        let step = f64::from(degrees).to_radians() as f32 * 10_430.378;
        let (sin, cos) = (sine(step as i32), sine((step + QUARTER as f32) as i32));
        let (sin, cos) = (f64::from(sin), f64::from(cos));
        (one * cos + other * sin, other * cos - one * sin)
    };
    let (y, z) = rotate(y, z, pitch);
    let (x, z) = rotate(x, z, yaw);
    [x, y, z]
}

/// An entry of that table. `f64::sin` needs `std`, so this sums the series.
fn sine(step: i32) -> f32 {
    let angle = f64::from(step as i16) * TAU / f64::from(4 * QUARTER);
    let factor = |term: i32| angle * angle / f64::from(2 * term * (2 * term + 1));
    (angle
        * (1..16)
            .rev()
            .fold(1.0, |sum, term| 1.0 - factor(term) * sum)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sine_is_that_of_the_table() {
        for step in 0..4 * QUARTER {
            let expected = (f64::from(step) * TAU / 65_536.0).sin() as f32;
            assert!((sine(step) - expected).abs() < 1e-15, "{step}");
        }
    }
}
