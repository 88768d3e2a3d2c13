#!/usr/bin/env bash
# The fuzz targets: their lints, and a short run of each from the vectors with a fixed seed.
set -euo pipefail
command -v cargo-fuzz >/dev/null || cargo install --locked --debug cargo-fuzz
cargo run --locked --quiet -p mobwire-conformance --example seed-corpora
cd fuzz
cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
# Unoptimised, since the build takes longer than these runs.
cargo fuzz build --sanitizer none --dev --codegen-units 16
cargo fuzz list | xargs -P 2 -I TARGET \
  cargo fuzz run --sanitizer none --dev --codegen-units 16 TARGET -- \
  -seed=1 -max_total_time=5 -max_len=4096 -verbosity=0 -print_funcs=0
