#!/bin/sh
# A brain for the referee's tests. It appends its input to the file `heard`, and answers each
# request for a move by running its next argument, or by printing it if it is a point.
while read -r line; do
    echo "$line" >> heard
    case $line in
        START* | RECTSTART*) echo OK ;;
        BEGIN | TURN* | DONE | PLAY*)
            case $1 in
                [0-9]* | SWAP) echo "$1" ;;
                *) eval "$1" ;;
            esac
            shift ;;
        END) exit ;;
    esac
done
