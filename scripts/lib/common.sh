# shellcheck shell=bash disable=SC2034 # The variables are for the scripts that source this file.
# Where things are, and how Maven is called.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
environments=${XDG_CACHE_HOME:-$HOME/.cache}/ndcl
python_env=$environments/python
pocl_icd=/etc/OpenCL/vendors/pocl.icd
oclgrind_library=/usr/lib/oclgrind/liboclgrind-rt-icd.so
rusticl_root=$environments/rusticl
# The same JDK as Maven's.
jdk_bin=${JAVA_HOME:+$JAVA_HOME/bin/}

step() {
  echo "== $*"
}

die() {
  echo "$*" >&2
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

# Prints the path of the OpenCL ICD loader, and fails if there is none.
icd_loader() {
  PATH=$PATH:/sbin ldconfig -p 2>/dev/null |
    awk '$1 == "libOpenCL.so.1" && !found { print $NF; found = 1 } END { exit !found }'
}

# Prints the home of a JDK 25, and fails if there is none.
jdk25_home() {
  local home
  for home in ${NDCL_JDK25:+"$NDCL_JDK25"} /usr/lib/jvm/* "$environments/jdk25/lib/jvm"; do
    if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."-]' "$home/release"; then
      echo "$home"
      return
    fi
  done
  return 1
}

# Points NDCL_PYTHON at the interpreter that scripts/setup made, unless the caller chose one.
export_python() {
  if [[ -z ${NDCL_PYTHON:-} && -x $python_env/bin/python ]]; then
    export NDCL_PYTHON=$python_env/bin/python
  fi
}

# maven FOLDER ARGUMENT...: runs Maven on the project in FOLDER, silently unless it fails.
maven() {
  # A build ends before Java's optimising compiler repays its time.
  local output options="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}"
  if ! output=$(cd "$1" && MAVEN_OPTS=$options mvn --batch-mode --no-transfer-progress "${@:2}" 2>&1); then
    # --quiet would hide the warnings, and under -Werror they are the reason for the failure.
    die "$(grep -vF '[INFO]' <<<"$output")"
  fi
}

# class_path FOLDER SCOPE ARGUMENT...: runs Maven, then prints the project's class path.
class_path() {
  maven "$1" "${@:3}" dependency:build-classpath \
    -DincludeScope="$2" -Dmdep.outputFile="target/$2.classpath"
  echo "$1/target/classes:$(<"$1/target/$2.classpath")"
}

# Prints the version of the jar that was built last.
built_version() {
  sed -n 's/^version=//p' "$root/target/maven-archiver/pom.properties"
}
