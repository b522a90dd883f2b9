#!/usr/bin/env bash
# Runs the correct and the faulty version of each mechanism program, plain and under
# compute-sanitizer, and prints what saw a fault. Needs a Hopper GPU and nvcc.
# Usage: mechanisms.sh [further nvcc flags, such as -I for CUTLASS]
set -euo pipefail
programs=$(dirname "$0")/../lit/mechanisms
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

objections() {
  local seen=()
  timeout 20 "$1" >/dev/null 2>&1 || seen+=("plain")
  for tool in memcheck racecheck synccheck; do
    timeout 60 compute-sanitizer --tool "$tool" "$1" >"$1.log" 2>&1 || true
    grep -qE 'SUMMARY: 0 (errors|hazards)' "$1.log" || seen+=("$tool")
  done
  echo "${seen[*]:--}"
}

try() {
  local source=$1 name row
  shift
  name=$(basename "$source" .cu)
  row=$name
  for version in CORRECT FAULT; do
    if nvcc -std=c++17 -gencode arch=compute_90a,code=sm_90a "-D$version" "$@" "$source" -lcuda \
      -o "$work/$name.$version" 2>/dev/null; then
      row+=$'\t'$(objections "$work/$name.$version")
    else
      row+=$'\t'"not built"
    fi
  done
  echo "$row" >"$work/$name.row"
}

for source in "$programs"/*.cu; do
  try "$source" "$@" &
done
wait
printf 'program\tcorrect\tfaulty\n'
cat "$work"/*.row
