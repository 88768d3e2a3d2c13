#!/usr/bin/env bash
# The generator of the version tables: its lints and types, and that its committed output is current.
set -euo pipefail
protocol/tables/run --check
npm run --prefix protocol/tables --silent check
