#!/usr/bin/env bash
# Prints the passes that Nsight Compute counts for each bank pattern. Needs a GPU, nvcc and ncu.
set -euo pipefail
patterns=$(dirname "$0")/../lit/mechanisms/Inputs/bank-patterns.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

nvcc -arch=native -o "$work/patterns" "$patterns"
counter=l1tex__data_pipe_lsu_wavefronts_mem_shared_op
ncu --csv --print-kernel-base function --metrics "${counter}_ld.sum,${counter}_st.sum" "$work/patterns" |
  awk -F '","' '($5 ~ /^load/ && /op_ld/) || ($5 ~ /^store/ && /op_st/) { print $5 "\t" $NF + 0 }'
