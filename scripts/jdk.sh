# shellcheck shell=bash
# Source this file.

# Prints the home of a JDK of release 25 or later: JAVA_HOME, the one on the PATH, or an installed one.
find_jdk() {
  local home release on_path=
  command -v javac >/dev/null && on_path=$(readlink -f "$(command -v javac)")
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* ~/.sdkman/candidates/java/*; do
    [[ -n $home && -x $home/bin/javac && -f $home/release ]] || continue
    release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
    if ((${release:-0} >= 25)); then
      echo "$home"
      return
    fi
  done
  echo "warmsort: found no JDK 25 or later. Install one, or point JAVA_HOME at it." >&2
  return 1
}
