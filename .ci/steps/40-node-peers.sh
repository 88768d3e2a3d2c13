#!/usr/bin/env bash
# Joins the modern examples and the live checks to minecraft-protocol and flying-squid, on loopback.
set -euo pipefail
if ! command -v npm >/dev/null; then
  as_root=$(command -v sudo || true)
  $as_root apt-get update -qq
  $as_root apt-get install -y -qq nodejs npm
fi
cargo build --locked --quiet --workspace --bins --examples
cd protocol/interop/node
npm ci --no-audit --no-fund --loglevel error
npm run --silent check
timeout 300 npm test --silent
