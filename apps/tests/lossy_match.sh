#!/usr/bin/env bash
# usage: lossy_match.sh TOOL GAME OUTPUT
# Run in a new network namespace, which is the host's. It links a second for the guest, and drops 15% of the datagrams
# in each direction. The game must find the host and join it by itself.
set -euo pipefail

unshare --net sleep 100 &
holder=$!
trap 'kill $(jobs -p) 2>/dev/null' EXIT
until [ "$(readlink /proc/$holder/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do
  sleep 0.01
done
guest=(nsenter --net="/proc/$holder/ns/net")

ip link add near type veth peer name far netns $holder
ip address add 192.0.2.1/24 dev near
ip link set near up
"${guest[@]}" ip address add 192.0.2.2/24 dev far
"${guest[@]}" ip link set far up
"${guest[@]}" ip route add default dev far

rules='table inet lossy { chain in { type filter hook input priority 0; meta l4proto udp numgen random mod 100 < 15 counter drop; }; }'
nft "$rules"
"${guest[@]}" nft "$rules"

run=(timeout 90 "$1" run "$2" --headless --ticks 900)
"${run[@]}" --host 0.0.0.0:27800 --code secret --listed --random-input --stats "$3/host.json" &
host=$!
"${guest[@]}" "${run[@]}" --stats "$3/guest.json"
wait $host
nft list ruleset
