#!/usr/bin/env bash
# The benchmarks still build. They are not run, since a clock has no place in CI.
set -euo pipefail
cd protocol/bench
cargo fmt --check
cargo clippy --locked --all-targets --features mods,peers -- -D warnings
