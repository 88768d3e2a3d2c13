#!/usr/bin/env bash
# Compiles src/ and runs the suite on it. Arguments go to `mobwire conformance`.
#   GSON_JAR   Gson 2.10 or later
#   CLASSPATH  your mod's classes, and the jars that they need
#   MOBWIRE    the mobwire binary, if it is not on the PATH
set -euo pipefail
here=$(dirname "$0")
gson=${GSON_JAR:-/usr/share/java/gson.jar}
if [[ ! -f $gson ]]; then
  echo "error: $gson is missing. Set GSON_JAR to the jar of Gson 2.10 or later." >&2
  exit 2
fi
libraries=$gson${CLASSPATH:+:$CLASSPATH}

# A class left from an earlier run would hide yours of the same name.
rm -rf "$here/classes"
javac -proc:none -encoding UTF-8 -cp "$libraries" -sourcepath "$here/src" -d "$here/classes" \
  "$here"/src/adapter/*.java
exec "${MOBWIRE:-mobwire}" conformance "$@" -- java -cp "$here/classes:$libraries" adapter.Main
