#!/usr/bin/env bash
# Exchanges packets and NBT with valence's crates.
set -euo pipefail
cd protocol/interop
cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
cargo test --locked
