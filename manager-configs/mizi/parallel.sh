#!/bin/sh
# Spreads a tournament over GNU parallel's job slots, and joins the shards. Run it again to resume.
# Usage: parallel.sh FILE.toml SHARDS OUT [OPTIONS FOR PARALLEL]...
# For several machines, add --sshlogin HOST,HOST --workdir . in a folder that they all share.
set -eu
file=$1 shards=$2 out=$3
shift 3

seq "$shards" | parallel --quote "$@" mizi tournament "$file" --shard "{}/$shards" --out "$out/shard-{}" --json > /dev/null
mizi merge "$out"/shard-* --out "$out"
