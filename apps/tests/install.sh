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

# with_hidden FOLDER... -- COMMAND...: runs the command with those folders empty, and with no variable of ours.
with_hidden() {
  # shellcheck disable=SC2016
  env --ignore-environment PATH=/usr/bin:/bin HOME="$work/home" unshare --map-root-user --mount bash -ec '
    while [ "$1" != -- ]; do mount -t tmpfs none "$1"; shift; done
    shift
    exec "$@"' with_hidden "$@"
}

isolated() { with_hidden "$root" "$environment" -- "$@"; }

tar -xf "$("$environment/bin/python" "$root/tools/package.py" "$work")"
mv cairn-*/ "my cairn"
home="$work/my cairn"
cairn="$home/bin/cairn"
if isolated test -e "$root/dev" || isolated test -e "$environment/lib"; then
  echo "the checkout or its environment is still visible"
  exit 1
fi

isolated "$cairn" new game
isolated "$cairn" run game --headless --ticks 30 --size 160x90 --screenshot run.png
isolated "$cairn" test game
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >game/sail.obj
isolated "$cairn" info game/sail.obj | grep 'triangles *1$'
isolated "$cairn" pack game -o "packed game"
with_hidden "$root" "$environment" "$home" game -- env -C / "$work/packed game/play" --headless --ticks 30 --size 160x90 \
  --screenshot "$work/play.png" --record "$work/play.replay"
cmp run.png play.png
isolated "$cairn" run game --headless --replay play.replay
cmp game/.cairn/cairn.lua "$home/share/cairn/editor/cairn.lua"

# The environment provides its compiler and CMake, but none of its headers or packages.
with_compiler() { with_hidden "$root" "$environment/include" "$environment/lib/cmake" -- env PATH="$environment/bin:/usr/bin" "$@"; }
cp -r "$home/examples/cpp" orbits
with_compiler cmake -S orbits -B orbits/build -G Ninja -DCMAKE_CXX_COMPILER=g++ -DCMAKE_PREFIX_PATH="$home"
with_compiler cmake --build orbits/build
awk '/^```/ { inside = $0 == "```cpp"; next } inside' "$home/docs/cpp.md" >sample.cpp
with_compiler g++ -std=c++23 -fsyntax-only -I"$home/include" sample.cpp
isolated orbits/build/orbits check orbits/game
isolated orbits/build/orbits test orbits/game
isolated orbits/build/orbits api | grep '@class Attractor$'
isolated orbits/build/orbits pack orbits/game -o "packed orbits"
with_hidden "$root" "$environment" "$home" orbits -- "packed orbits/play" --headless --ticks 120 --record orbits.replay
isolated orbits/build/orbits run orbits/game --headless --replay orbits.replay
