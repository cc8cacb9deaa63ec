# Sourced before a command that has crashed, with this folder in $fleet_native, so that its next crash leaves a backtrace.

# What the command builds gets line numbers.
mkdir "$FLEET_RECORDS/bin"
for fleet_name in cc c++ gcc g++ clang clang++; do
  fleet_path=$(command -v "$fleet_name") || continue
  printf '#!/bin/sh\nexec "%s" -g "$@"\n' "$fleet_path" >"$FLEET_RECORDS/bin/$fleet_name"
  chmod +x "$FLEET_RECORDS/bin/$fleet_name"
done
export PATH="$FLEET_RECORDS/bin:$PATH" RUST_BACKTRACE=1

if command -v gdb >/dev/null && cc -shared -fPIC -o "$FLEET_RECORDS/crash.so" "$fleet_native/crash.c" -ldl 2>/dev/null; then
  export LD_PRELOAD="$FLEET_RECORDS/crash.so" ASAN_OPTIONS="verify_asan_link_order=0:$ASAN_OPTIONS"
elif fleet_path=$(cc -print-file-name=libasan.so 2>/dev/null) && [ -f "$fleet_path" ]; then
  # The sanitizer's library reports a fatal signal even in a program that was built without it.
  export LD_PRELOAD="$fleet_path" ASAN_OPTIONS="detect_leaks=0:handle_abort=1:handle_sigill=1:$ASAN_OPTIONS"
fi
