#!/usr/bin/env bash
# Formatting, lints, tests and rustdoc of the workspace.
set -euo pipefail
cargo fmt --all --check
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
cargo test --locked --workspace
RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --all-features --no-deps
