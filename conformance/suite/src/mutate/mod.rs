//! Changing bytes, values and messages in the ways that find faults. The fuzz targets draw the
//! choices from their input, and the differential mode from its seed.

mod dice;
pub(crate) mod message;
mod value;

pub(crate) use dice::Dice;
pub(crate) use value::edit;
