#!/bin/sh
# Opens the editor and waits, selects the crates in a box at the middle, and drags them up and down. It takes the
# program, the game and a file for the stats.
set -eu
"$1" edit "$2" --size 1000x700 --stats "$3" &
editor=$!
trap 'kill "$editor"; wait "$editor"' EXIT
window=$(timeout 60 xdotool search --sync --onlyvisible --name 'level.scene.json')
point() {
  xdotool mousemove --window "$window" "$1" "$2" sleep "$3"
}
xdotool windowfocus --sync "$window" sleep 8
point 430 274 0.5
xdotool mousedown 1 sleep 0.5
point 450 284 0.5
xdotool mouseup 1 sleep 2
point 440 220 0.5
xdotool mousedown 1 sleep 0.5
# One process makes all the moves, since starting one for each would take a share of the cores from the editor.
for step in $(seq 200); do
  echo "mousemove --window $window 440 $((200 + step % 20)) sleep 0.025"
done | xdotool -
xdotool mouseup 1 sleep 0.5
