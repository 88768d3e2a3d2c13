#!/usr/bin/env bash
# Runs the live checks on mc173-server, an independent Beta server, against its known failures.
set -euo pipefail
scratch=$(mktemp -d)
server=
finish() {
  [[ -z $server ]] || kill -KILL "$server" 2>/dev/null || true
  rm -rf "$scratch"
}
trap finish EXIT

CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --locked --debug \
  --root "$scratch" mc173-server --version 0.2.0
cargo build --locked --quiet --bin mobwire

# Its address is fixed, and it ends if that is taken. The checks wait for this very process to
# listen there, so that they never reach another server.
(cd "$scratch" && RUST_LOG=info exec bin/mc173-server >log 2>&1) &
server=$!
disown
listens() {
  local socket
  socket=$(awk '$2 == "0100007F:63DD" && $4 == "0A" { print $10 }' /proc/net/tcp)
  [[ -n $socket && -n $(find "/proc/$server/fd" -lname "socket:\[$socket\]" 2>/dev/null) ]]
}
for _ in {1..100}; do
  listens && break
  sleep 0.1
done
if ! listens; then
  echo "mc173-server does not listen on 127.0.0.1:25565:" >&2
  cat "$scratch/log" >&2
  exit 1
fi

cargo run --locked --quiet --bin mobwire -- check server 127.0.0.1:25565 --timeout 60 \
  --known-failures .ci/mc173-known-failures.txt | tee "$scratch/report"
# A skip is no failure to the checker, so the count guards against rules that stop applying.
# Whether a mob comes into view, and with it a tracker, is up to chance.
grep -Eq '^ok: (9|10) passed' "$scratch/report"
