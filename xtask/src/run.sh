#!/bin/sh
# Runs the packed course. It needs no Rust, and uses a GPU if there is one.
#
#   ./run.sh             the chapters, then the tests
#   ./run.sh chapters    every chapter; further arguments go to each, such as --device gpu:0
#   ./run.sh tests       every test; further arguments choose tests by name
#   ./run.sh sanitize    compute-sanitizer on every chapter, tuned operation and solution
#   ./run.sh bench       the GPU benchmarks, which write recorded.json here
#   ./run.sh sweep       every operation on many shapes, which writes sweep.json here
cd "$(dirname "$0")" || exit 2
COURSE_ROOT=$(pwd)
export COURSE_ROOT
unset CARGO_TARGET_DIR
failed=""

each() {
    pattern=$1
    shift
    for program in $pattern; do
        printf '\n### %s\n' "$program"
        "./$program" "$@" || failed="$failed $program"
    done
}

# A line for each run of one tool: its log, the tool, and the rest of the command.
runs_of() {
    tool=$1
    # initcheck does not see bulk stores, which the bf16 products make.
    operations=gpu::small_
    [ "$tool" != initcheck ] || operations=gpu::small_cases
    echo "sanitized/$tool-labs.log $tool tests/labs reference --test-threads 1"
    echo "sanitized/$tool-operations.log $tool tests/operations $operations --test-threads 1"
    for chapter in bin/ch*; do
        options=
        case $tool:$chapter in
        # It reads what those products have stored.
        initcheck:bin/ch18-*) continue ;;
        # It launches them too often for synccheck's table of mbarriers. Chapter 12 and the tests have them too.
        synccheck:bin/ch18-*) options="--kernel-name-exclude kns=tile_" ;;
        esac
        echo "sanitized/$tool-${chapter#bin/}.log $tool $options $chapter --device gpu --size 130"
    done
}

# Eight at a time, since more only take turns at the GPU. A log without a clean summary fails.
sanitize() {
    mkdir -p sanitized
    # shellcheck disable=SC2016
    run='compute-sanitizer --num-cuda-barriers 512 --error-exitcode 1 --tool "$@" >"$0" 2>&1 || echo "failed with $?" >>"$0"'
    for tool in racecheck memcheck initcheck synccheck; do runs_of $tool; done | xargs -P 8 -L 1 sh -c "$run"
}

judge_logs() {
    for log in sanitized/*.log; do
        printf '%s: %s\n' "$log" "$(tail -n 1 "$log")"
        tail -n 1 "$log" | grep -Eq 'SUMMARY: 0 (errors|hazards)' || failed="$failed $log"
        ! grep -q 'Target application returned an error' "$log" || failed="$failed $log"
    done
}

what=${1:-all}
[ $# -gt 0 ] && shift
case $what in
all) each 'bin/ch*' && each 'tests/*' ;;
chapters) each 'bin/ch*' "$@" ;;
tests) each 'tests/*' "$@" ;;
sanitize) sanitize && judge_logs ;;
bench) COURSE_RECORD=recorded.json && export COURSE_RECORD && each 'benches/gpu' --bench "$@" ;;
sweep) COURSE_RECORD=sweep.json && export COURSE_RECORD && each 'benches/sweep' ;;
*) echo "usage: $0 [chapters|tests|sanitize|bench|sweep] [ARGUMENT...]" >&2 && exit 2 ;;
esac

[ -z "$failed" ] || { printf '\nfailed:%s\n' "$failed" && exit 1; }
