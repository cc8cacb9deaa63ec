# Sourced by a command that shell.cjs has rewritten. `fleet_next MODE STEP` ends one step and starts the next.
# If the step failed, `go` goes on and `halt` ends this command and those around it. With `-stop` added, the next step
# starts only if nothing has failed.
fleet_code=0
fleet_first=0

fleet_next() {
  echo "{\"type\":\"exit\",\"step\":\"$FLEET_STEP\",\"code\":$fleet_code}" >>"$fleet_records/events.jsonl"
  [ "$fleet_first" != 0 ] || fleet_first=$fleet_code
  if [ "$fleet_code" != 0 ]; then
    # 126 and 127 mean that the program is missing.
    case $1:$fleet_code in halt* | *:126 | *:127) : >"$fleet_records/halted" ;; esac
    [ ! -e "$fleet_records/halted" ] || exit "$fleet_first"
    [ -z "$2" ] || echo "[FAILED Fleet step $FLEET_STEP]" >&2
  fi
  [ -n "$2" ] || exit "$fleet_first"
  if [ "${1#*-}" = stop ]; then
    [ "$fleet_first" = 0 ] || exit "$fleet_first"
    [ ! -e "$fleet_records/deferred" ] || exit 1
  fi
  fleet_code=0
  export FLEET_STEP="$2"
  echo "{\"type\":\"start\",\"step\":\"$2\"}" >>"$fleet_records/events.jsonl"
}
