#!/usr/bin/env bash
# Runs the corpora, and prints the lines that they reach in the library's decoders and replicas.
# llvm-cov and llvm-profdata must be on the PATH, from the LLVM version that `rustc -vV` names.
set -euo pipefail
cd "$(dirname "$0")"
out=target/coverage
RUSTFLAGS="-C instrument-coverage" LLVM_PROFILE_FILE="$PWD/$out/build.profraw" \
  cargo build --locked --target-dir "$out"

rm -f "$out"/*.profraw
objects=()
for target in $(cargo fuzz list); do
  objects+=(--object "$out/debug/$target")
  find "corpus/$target" -type f -print0 |
    LLVM_PROFILE_FILE="$out/$target-%p.profraw" xargs -0 -n 500 -P 2 "$out/debug/$target" 2>"$out/$target.log"
done
llvm-profdata merge --sparse "$out"/*.profraw -o "$out/all.profdata"

# Every compiled file of the library counts but those that only send, or make test input.
senders='publisher|authority|controller|packer|encoder|sink|store|cadence|generate'
llvm-cov export --format lcov --skip-functions --instr-profile "$out/all.profdata" "${objects[@]}" \
  --ignore-filename-regex "/($senders)(\.rs|/)" --sources ../protocol/src >"$out/lcov.info"
awk -F '[:,]' '
  $1 == "SF" { sub(/.*protocol\/src\//, ""); file = $0 }
  $1 == "DA" { lines[file]++; reached[file] += $3 > 0; all_lines++; all_reached += $3 > 0 }
  END {
    for (file in lines) printf "%4d of %4d  %s\n", reached[file], lines[file], file | "sort -k4"
    close("sort -k4")
    printf "%d of %d lines: %.1f%%\n", all_reached, all_lines, 100 * all_reached / all_lines
  }' "$out/lcov.info"
