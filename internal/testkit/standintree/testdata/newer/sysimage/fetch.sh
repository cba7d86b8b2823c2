#!/bin/bash
# Leaves empty files where the real script leaves Apple's.
set -e
cd "$(dirname "$0")"
mkdir -p rootfs/usr/lib cryptex-app cache
touch cache/dyld_shared_cache_arm64{,.{01..42}}
