#!/usr/bin/env bash
# full_disk.sh FOLDER KILOBYTES COMMAND...: runs the command while the folder is a disk with only that much free space.
# It needs a mount namespace of its own: start it with `unshare --map-root-user --mount`.
set -euo pipefail
folder=$1 room=$2
shift 2
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

cp -a "$folder" "$copy/before"
mount -t tmpfs -o size=200m none "$folder"
cp -a "$copy/before/." "$folder"
used=$(df --output=used -k "$folder" | tail -1)
# A size of zero would mean no limit, so an empty folder will not work.
mount -o "remount,size=$((used + room))k" "$folder"
code=0
"$@" || code=$?

cp -a "$folder" "$copy/after"
umount "$folder"
find "$folder" -mindepth 1 -delete
cp -a "$copy/after/." "$folder"
exit "$code"
