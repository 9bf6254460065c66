#!/usr/bin/env bash
# Builds an archive that plays wherever it is unpacked, and prints its path.
# The arguments are Cargo's profile, which is `release` unless given, another system to build for,
# and more flags for `cargo build`.
set -euo pipefail
cd "$(dirname "$0")"

profile="${1:-release}"
system="${2:-$(rustc --print host-tuple)}"
target="${CARGO_TARGET_DIR:-target}"
built="$target/${2:-}/${profile/#dev/debug}"
cargo build --locked --profile "$profile" ${2:+--target "$2" --features cabinet/windows-icon} "${@:3}"

name="cabinet-$(cargo pkgid -p cabinet | sed 's/.*[#@]//')-$system"
staging="$(mktemp -d)"
trap 'rm -r "$staging"' EXIT
mkdir "$staging/$name"

case "$system" in
  *windows*) files=(cabinet.exe cabinet_{bomberman,cervi,predator}.dll) ;;
  *darwin*) files=(cabinet libcabinet_{bomberman,cervi,predator}.dylib) ;;
  *) files=(cabinet libcabinet_{bomberman,cervi,predator}.so) ;;
esac
cp "${files[@]/#/$built/}" "$staging/$name"
cp -r games scripts arenas docs README.md CHANGELOG.md LICENSE "$staging/$name"
if [ -d "$target/web" ]; then
  cp -r "$target/web" "$staging/$name"
else
  echo "warning: run ./web.sh first, or this archive can't export pages or serve the playground" >&2
fi
# The manual links to a few source files.
{ grep -Eoh '\]\(\.\./(sdk|host|plugins)/[^)]*' docs/*.md | cut -c 6- && ls host/tests/c_game/* sdk/assets/*LICENSE.txt host/gamepads/*LICENSE.txt; } | sort -u |
  tar -cf - -T - | tar -xf - -C "$staging/$name"

# The licences of the libraries inside ask for their notices to go along. Lua's is in its header.
cargo metadata --locked --format-version 1 --filter-platform "$system" | sed 's|\\\\|/|g' |
  grep -o '"manifest_path":"[^"]*/registry/[^"]*"' | cut -d '"' -f 4 | while read -r manifest; do
  crate="$(dirname "$manifest")"
  notices="$staging/$name/licenses/$(basename "$crate")"
  mkdir -p "$notices"
  find "$crate" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cp {} "$notices" \;
  find "$crate" -path '*/lua-5.4.*/lua.h' -exec cp {} "$notices" \;
done

case "$system" in
  *windows*) ending=zip pack=(zip -qr -) ;;
  *) ending=tar.gz pack=(tar -czf -) ;;
esac
(cd "$staging" && "${pack[@]}" "$name") >"$target/$name.$ending"
echo "$target/$name.$ending"
