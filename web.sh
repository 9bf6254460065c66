#!/usr/bin/env bash
# Builds the web engine and its pages, into the folder given or else where `cargo run` finds them.
# It needs Node.js, Emscripten, and `rustup target add wasm32-unknown-emscripten`.
set -euo pipefail
cd "$(dirname "$0")"
target="${CARGO_TARGET_DIR:-$PWD/target}"

for tool in emcc node; do
  command -v "$tool" >/dev/null || { echo "error: $tool is missing; see docs/browser.md" >&2 && exit 1; }
done

cargo rustc --locked -p cabinet-browser --profile web --target wasm32-unknown-emscripten --target-dir "$target/wasm" -- \
  -Clink-arg=-s{MODULARIZE,EXPORT_ES6,ENVIRONMENT=worker,FILESYSTEM=0,DYNAMIC_EXECUTION=0} \
  -Clink-arg=-s{EXPORTED_FUNCTIONS=_main\,_cabinet_call\,_free,EXPORTED_RUNTIME_METHODS=HEAPU8\,UTF8ToString\,stringToNewUTF8}

[ -d host/web/node_modules/esbuild ] || npm ci --prefix host/web --no-audit --no-fund
node host/web/build.js "$target/wasm/wasm32-unknown-emscripten/web" "${1:-$target/web}"
