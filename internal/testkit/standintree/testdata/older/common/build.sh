#!/bin/bash
set -e
cd "$(dirname "$0")/.."
[ "$1" = qemu-virt ]
echo "common: building for $1"
REST=1 exec userland/build.sh
