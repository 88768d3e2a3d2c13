//! The library through its public API, one module a topic.

mod beta_stream;
mod dragons;
mod enderfall;
mod entities;
mod examples;
mod items;
mod limits;
mod mirror;
mod mistakes;
mod modern_connection;
mod modern_values;
mod nbt;
mod nesting;
mod osl_connection;
mod own_mobs;
mod own_types;
mod parsers;
mod publisher;
mod retroapi_channels;
mod running;
mod support;
mod text;
mod tracked;
mod versions;
mod walker;
mod wire;
