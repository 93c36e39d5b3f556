#!/usr/bin/env bash
# Unpacks Godot 4.6 and its libraries from Debian sid into Cairn's cache folder, where ./dev bench looks for it.
# Needs apt and Debian's keyring, but not root. It installs nothing, and leaves the system's apt state unchanged.
#
# usage: bench/godot/fetch.sh [MIRROR]    (default: the Debian mirror that the system's apt uses)
set -euo pipefail

version=4.6
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
cache=${CAIRN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cairn}
target=$cache/godot-$version

fail() {
  echo "fetch.sh: $1" >&2
  exit 1
}

command -v apt-get >/dev/null || fail "this needs apt-get"
[ -e "$keyring" ] || fail "there is no $keyring: install debian-archive-keyring"
# shellcheck disable=SC2016 # apt expands the field.
mirror=${1:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
[ -n "$mirror" ] || fail "apt knows no Debian mirror: give one, such as http://deb.debian.org/debian"

mkdir -p "$cache"
work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,archives/partial,empty,root}
touch "$work/status"
echo "deb [signed-by=$keyring] $mirror sid main" >"$work/sources.list"
# The system's proxy settings still apply. The dates go unchecked because the mirror may be a snapshot.
cat >"$work/apt.conf" <<TEXT
#clear APT::Update;
Dir::Etc::SourceList "$work/sources.list";
Dir::Etc::SourceParts "$work/empty";
Dir::Etc::Preferences "$work/empty/none";
Dir::Etc::PreferencesParts "$work/empty";
Dir::State "$work";
Dir::State::status "$work/status";
Dir::Cache "$work";
APT::Default-Release "";
APT::Sandbox::User "$(id -un)";
Acquire::Check-Valid-Until "false";
Acquire::Languages "none";
TEXT

apt=(apt-get --config-file "$work/apt.conf" -qq)
"${apt[@]}" update --error-on=any
"${apt[@]}" install --download-only --no-install-recommends "godot=$version*" "godot-template-release=$version*" ||
  fail "could not download Godot $version from $mirror: try a dated mirror from snapshot.debian.org"
for package in "$work"/archives/*.deb; do
  dpkg-deb --extract "$package" "$work/root"
done
rm -rf "$target"
mv "$work/root" "$target"
echo "Godot $version is in $target"
