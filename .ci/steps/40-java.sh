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

# The mod file's cases pass on the template, and each planted fault fails the case beside it.
mobwire=${CARGO_TARGET_DIR:-target}/debug/mobwire
run() { "$mobwire" conformance --mod "$adapter/mymod.toml" "${@:2}" -- java -XX:TieredStopAtLevel=1 -cp "$1:$scratch:$GSON_JAR" adapter.Main; }
run "$scratch" --exclude mymod/tame-replica --differential 500 | tee "$scratch/report"
grep -q '^ok: .* 0 skipped' "$scratch/report"
while IFS='|' read -r case class honest planted; do
  source=$(<"$adapter/src/mod/mymod/$class.java")
  [[ $source == *"$honest"* ]] || { echo "$class.java lacks: $honest" >&2; exit 1; }
  folder=$(mktemp -d -p "$scratch")
  echo "${source/"$honest"/"$planted"}" >"$folder/$class.java"
  javac -J-XX:TieredStopAtLevel=1 -cp "$scratch" -d "$folder" "$folder/$class.java"
  run "$folder" --filter "$case" >"$scratch/report" </dev/null || true
  grep -xF "FAIL $case" "$scratch/report" || { echo "not caught: $planted" >&2; exit 1; }
done < <(grep -v '^#' .ci/java-faults.txt)
