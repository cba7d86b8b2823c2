#!/bin/bash
# Leaves empty files where the real script leaves Apple's.
set -e
[ -f "$1" ] || { echo "unpack.sh: name an IPSW" >&2 && exit 1; }
command -v cc >/dev/null || { echo "unpack.sh: there is no compiler" >&2 && exit 1; }
cd "$(dirname "$0")"
mkdir -p rootfs/usr/lib cryptex-app cache
touch cache/dyld_shared_cache_arm64{,.{01..42}}
