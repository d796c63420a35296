#!/bin/sh
# Measures each pattern in nsight.tsv again with Nsight Compute, and prints the new file.
# Usage: record-nsight.sh PATH-TO-THE-LAB-PROGRAM > new.tsv
set -euf
here=$(dirname "$0")
lab=$1
global=l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum
sectors=l1tex__t_sectors_pipe_lsu_mem_global_op
metrics="$global ${sectors}_ld.sum ${sectors}_st.sum l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"
echo "# $(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1). Columns: pattern; kernel, grid, block and arguments; $metrics"
grep -v '^#' "$here/nsight.tsv" | while IFS=$(printf '\t') read -r name launch _; do
    # shellcheck disable=SC2086 # The launch is meant to split into words.
    set -- $launch
    kernel=$1 grid=$2 block=$3
    shift 3
    report=$(ncu --csv --clock-control none --metrics "$(echo "$metrics" | tr ' ' ,)" \
        "$lab" run "$here/patterns.rs" "$kernel" --grid "$grid" --block "$block" --device gpu "$@")
    counts=$(for metric in $metrics; do echo "$report" | grep -F "\"$metric\"" | awk -F'"' '{ print $(NF - 1) }' | tr -d ,; done | xargs)
    printf '%s\t%s\t%s\n' "$name" "$launch" "$counts"
done
