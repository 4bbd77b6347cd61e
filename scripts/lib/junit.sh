# shellcheck shell=bash disable=SC2034 # The variables are for the scripts that source this file.
# How the suite is started outside Maven, here and in the bundle.

# Arrow needs java.nio opened.
test_jvm_flags=(-Xmx1g --enable-native-access=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED)
junit_launcher=(
  org.junit.platform.console.ConsoleLauncher execute
  --disable-banner --disable-ansi-colors --details=summary
  --include-classname '.*' --fail-if-no-tests
)
