#!/bin/sh
# Runs `mizi learn` here, and feeds it from workers in GNU parallel's job slots. Run it again to resume.
# Usage: learn-parallel.sh OUT TIME WORKERS [OPTIONS FOR PARALLEL]...
# For several machines, add --sshlogin HOST,HOST --workdir . in a folder that they all share.
set -eu
out=$1 time=$2 workers=$3
shift 3

seq "$workers" | parallel -N0 --line-buffer --quote "$@" mizi learn --out "$out" --time "$time" --worker -j 1 &
trap 'kill -HUP $! 2> /dev/null; kill $! 2> /dev/null' EXIT
mizi learn --out "$out" --time "$time"
wait $!
trap - EXIT
