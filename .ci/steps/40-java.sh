#!/usr/bin/env bash
# Lints the Java adapter, and runs the suite on it.
set -euo pipefail
adapter=conformance/adapters/java
export GSON_JAR=${GSON_JAR:-/usr/share/java/gson.jar}

missing=()
command -v javac >/dev/null || missing+=(default-jdk-headless)
command -v checkstyle >/dev/null || missing+=(checkstyle)
[[ -f $GSON_JAR ]] || missing+=(libgoogle-gson-java)
if ((${#missing[@]})); then
  root=()
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
find "$adapter/src" -name '*.java' -exec \
  javac --release 17 -Xlint:all -Werror -cp "$GSON_JAR" -d "$scratch" {} +
# Google's rules only warn, and a warning leaves the exit status at 0.
checkstyle -c /google_checks.xml "$adapter/src" | tee "$scratch/style"
if grep -q '^\[WARN\]' "$scratch/style"; then exit 1; fi

cargo build --locked --bin mobwire
subjects='{aerbunny/jump,beta/tracker,retroapi/spawn-mob,dragons/effect-state,enderfall/items,enderfall/tanks,enderfall/animation,enderfall/snapshot,enderfall/replica}/*'
MOBWIRE=${CARGO_TARGET_DIR:-target}/debug/mobwire "$adapter/check.sh" \
  --filter "$subjects" --differential 500 --seed 1 | tee "$scratch/report"
# A skip is no failure to the runner, but the adapter claims all of these.
grep -q '^ok: .* 0 skipped' "$scratch/report"
