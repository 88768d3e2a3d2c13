//! The test vectors and recorded connections of `mobwire`.
