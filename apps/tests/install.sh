#!/usr/bin/env bash
# Makes the archive, unpacks it elsewhere, and uses it as someone would who has neither the checkout nor its environment.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
environment=$(readlink -f "$root/build/env")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if ! unshare --map-root-user --mount true; then
  echo "needs a mount namespace, to hide the checkout in"
  [ -z "${CAIRN_CI:-}" ] && exit 77
  exit 1
fi

# hiding FOLDER... -- COMMAND...: runs the command with those folders empty, and with no variable of ours.
hiding() {
  # shellcheck disable=SC2016
  env --ignore-environment PATH=/usr/bin:/bin HOME="$work/home" unshare --map-root-user --mount bash -ec '
    while [ "$1" != -- ]; do mount -t tmpfs none "$1"; shift; done
    shift
    exec "$@"' hiding "$@"
}

alone() { hiding "$root" "$environment" -- "$@"; }

tar -xf "$("$environment/bin/python" "$root/tools/package.py" "$work")"
mv cairn-*/ "my cairn"
home="$work/my cairn"
cairn="$home/bin/cairn"
if alone test -e "$root/dev" || alone test -e "$environment/lib"; then
  echo "the checkout or its environment is still in reach"
  exit 1
fi

alone "$cairn" new game
alone "$cairn" run game --headless --ticks 30 --size 160x90 --screenshot run.png
alone "$cairn" test game
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >game/sail.obj
alone "$cairn" info game/sail.obj | grep 'triangles *1$'
alone "$cairn" pack game -o "packed game"
hiding "$root" "$environment" "$home" game -- env -C / "$work/packed game/play" --headless --ticks 30 --size 160x90 \
  --screenshot "$work/play.png" --record "$work/play.replay"
cmp run.png play.png
alone "$cairn" run game --headless --replay play.replay
cmp game/.cairn/cairn.lua "$home/share/cairn/editor/cairn.lua"

# The environment lends its compiler and CMake, but none of its headers or packages.
with_compiler() { hiding "$root" "$environment/include" "$environment/lib/cmake" -- env PATH="$environment/bin:/usr/bin" "$@"; }
cp -r "$home/examples/cpp" orbits
with_compiler cmake -S orbits -B orbits/build -G Ninja -DCMAKE_CXX_COMPILER=g++ -DCMAKE_PREFIX_PATH="$home"
with_compiler cmake --build orbits/build
awk '/^```/ { inside = $0 == "```cpp"; next } inside' "$home/docs/cpp.md" >sample.cpp
with_compiler g++ -std=c++23 -fsyntax-only -I"$home/include" sample.cpp
alone orbits/build/orbits check orbits/game
alone orbits/build/orbits test orbits/game
alone orbits/build/orbits api | grep '@class Attractor$'
alone orbits/build/orbits pack orbits/game -o "packed orbits"
hiding "$root" "$environment" "$home" orbits -- "packed orbits/play" --headless --ticks 120 --record orbits.replay
alone orbits/build/orbits run orbits/game --headless --replay orbits.replay
