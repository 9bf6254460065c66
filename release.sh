#!/usr/bin/env bash
# Builds an archive that plays wherever it is unpacked, and prints its path.
# The one argument is Cargo's profile, which is `release` unless given.
set -euo pipefail
cd "$(dirname "$0")"

profile="${1:-release}"
target="${CARGO_TARGET_DIR:-target}"
built="$target/${profile/#dev/debug}"
cargo build --locked --profile "$profile"

name="$("$built/cabinet" --version | tr ' ' -)-$(rustc --print host-tuple)"
staging="$(mktemp -d)"
trap 'rm -r "$staging"' EXIT
mkdir -p "$staging/$name/sdk/assets"

shopt -s nullglob extglob
cp "$built"/cabinet?(.exe) "$built"/?(lib)cabinet_@(bomberman|cervi|predator).@(so|dylib|dll) "$staging/$name"
cp -r scripts arenas docs README.md LICENSE "$staging/$name"
cp sdk/assets/Inter-LICENSE.txt "$staging/$name/sdk/assets"

tar -czf "$target/$name.tar.gz" -C "$staging" "$name"
echo "$target/$name.tar.gz"
