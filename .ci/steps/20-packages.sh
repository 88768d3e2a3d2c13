#!/usr/bin/env bash
# What users build: the library with each feature alone, and the packaged crates.
set -euo pipefail
for features in "" std names serde arbitrary tokio zlib encryption tokio,zlib; do
  cargo clippy --locked -p mobwire --no-default-features --features "$features" -- -D warnings
done
# The suite is a dev-dependency of other people's crates, and stays light.
cargo clippy --locked -p mobwire-suite -- -D warnings
if cargo tree --locked -p mobwire-suite -e normal --prefix none | grep -E '^(clap|pcap)'; then exit 1; fi

# Cargo keeps what it unpacked from a folder by version, so a folder used before would be stale.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cargo package --locked --workspace --allow-dirty --target-dir "$scratch"
too_large=$(find "$scratch/package" -maxdepth 1 -name '*.crate' -size +10000000c)
[ -z "$too_large" ] || { echo "over 10 MB: $too_large" >&2; exit 1; }
