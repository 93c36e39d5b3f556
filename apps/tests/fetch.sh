#!/usr/bin/env bash
# Builds examples/cpp with Cairn from a git URL, through FetchContent.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
environment=$(readlink -f "$root/build/env")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PATH=$environment/bin:$PATH

# The files as they are now, committed or not.
mkdir "$work/origin"
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --ignore-failed-read -cf - -T - | tar -C "$work/origin" -xf -
git -C "$work/origin" init --quiet --initial-branch main
git -C "$work/origin" add --all
git -C "$work/origin" -c user.name=test -c user.email=test@example.invalid commit --quiet --message snapshot
cp -r "$root/examples/cpp" "$work/orbits"

configure() {
  cmake -S "$work/orbits" -G Ninja --log-level=WARNING -DCAIRN_GIT="file://$work/origin" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_PREFIX_PATH="$environment" -DCMAKE_CXX_COMPILER="$environment/bin/g++" -DCMAKE_LINKER_TYPE=MOLD "$@"
}
configure -B "$work/first"

# The clone is built from where ./dev would build it, and with the same warnings, so that ccache has every object already.
clone=$work/first/_deps/cairn-src
build=$clone/build/release
configure -B "$build" -DFETCHCONTENT_SOURCE_DIR_CAIRN="$clone" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCAIRN_WERROR=ON
CCACHE_BASEDIR=$clone CCACHE_NOHASHDIR=1 cmake --build "$build" --parallel "$(nproc)"

"$build/orbits" test "$work/orbits/game"
"$build/orbits" pack "$work/orbits/game" -o "$work/packed"
"$work/packed/play" --headless --ticks 120 --record "$work/orbits.replay"
"$build/orbits" run "$work/orbits/game" --headless --replay "$work/orbits.replay"
