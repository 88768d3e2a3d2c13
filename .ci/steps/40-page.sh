#!/usr/bin/env bash
# The page of `inspect --html`: its script's lints and types, and then the page in headless Chromium.
set -euo pipefail
if ! command -v chromium >/dev/null; then
  as_root=$(command -v sudo || true)
  $as_root apt-get update -qq
  $as_root apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi
page=conformance/inspect/page
npm ci --prefix "$page" --no-audit --no-fund --loglevel error
npm run --prefix "$page" --silent check
cargo build --locked --quiet --bin mobwire
MOBWIRE=$(realpath "${CARGO_TARGET_DIR:-target}/debug/mobwire") CHROMIUM=$(command -v chromium) \
  npm run --prefix "$page" --silent test
