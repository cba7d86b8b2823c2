#!/bin/bash
set -e
cd "$(dirname "$0")"
rm -rf root
mkdir -p root/bin root/etc root/LaunchDaemons
echo "a program" >root/bin/net_test
# shellcheck disable=SC2086 # HackiOS does not quote it either
cp ${RC_JOBS:-rc.jobs} root/etc/rc.jobs
[ -z "$REST" ] || python3 mkjobs.py root/LaunchDaemons
echo "userland: packing"
python3 ../tools/apfs/mkapfs.py -z --plain fw -o root.apfs redwood=root | tail -1
[ -f system.apfs ] || echo "the system image" >system.apfs
