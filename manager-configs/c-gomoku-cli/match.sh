#!/bin/sh
# Mizi against another brain under c-gomoku-cli, at 10 s a game and 2 s a move.
# Usage: match.sh PATH/TO/pbrain-mizi PATH/TO/pbrain-rival
set -eu
exec c-gomoku-cli -each tc=10/2 maxmemory=134217728 \
    -engine name=Mizi cmd="$1" option.search=hybrid \
    -engine name=Rival cmd="$2" \
    -rule 0 -boardsize 15 -games "${GAMES:-48}" -repeat -concurrency 2 \
    -openings file="$(dirname "$0")/../mizi/openings/freestyle15.txt" type=pos -sgf games.sgf
