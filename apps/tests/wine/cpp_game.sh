#!/usr/bin/env bash
# Packs examples/cpp for Windows from the archive, as docs/cpp.md says, and plays it under Wine.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

tar -xf "$(python "$root/tools/package.py" "$work")"
home=$(echo "$work"/cairn-*/)
cd "$home/examples/cpp"
configure=(cmake -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$home")
"${configure[@]}" -B build -DCMAKE_CXX_COMPILER=g++
cmake --build build
"${configure[@]}" -B build-windows --toolchain "$home/share/cairn/windows/cpp/toolchain.cmake"
cmake --build build-windows
build/orbits pack game --target windows --player build-windows/orbits-player.exe -o out
build/orbits run game --headless --random-input --ticks 2000 --hash-every 1 --record linux.replay
CAIRN_CACHE='' wine out/play.exe --headless --replay linux.replay
