//! The embedded files, their schema, and the loader.

mod loader;
mod schema;
