#!/usr/bin/env bash
# The Node adapter: its lints and types, then the suite against its known failures. Last, the
# built-in codecs on the packets that minecraft-packets captured from a real server.
set -euo pipefail
if ! command -v npm >/dev/null; then
  as_root=$(command -v sudo || true)
  $as_root apt-get update -qq
  $as_root apt-get install -y -qq nodejs npm
fi
adapter=conformance/adapters/node
npm ci --prefix "$adapter" --no-audit --no-fund --loglevel error
npm run --prefix "$adapter" --silent check
cargo run --locked --quiet --bin mobwire -- conformance --filter modern --timeout 60 \
  --known-failures "$adapter/known-failures.txt" -- node "$adapter/adapter.js"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
node "$adapter/captured.js" "$scratch/captured"
cargo run --locked --quiet --bin mobwire -- conformance --vectors "$scratch/captured" | tee "$scratch/report"
grep -q '^ok: 21 passed, 0 failed, 0 skipped' "$scratch/report"
