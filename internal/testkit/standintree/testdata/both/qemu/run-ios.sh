#!/bin/bash
# shellcheck disable=SC2054 # the commas are QEMU's
set -e
cd "$(dirname "$(readlink -f "$0")")"
if [ "${0##*/}" = run-darwin.sh ] && [ ! -f ../xnuloader/loader.efi ]; then
	echo "the loader is missing"
	exit 1
fi
seconds=$1
shift
gigabytes=${QEMU_RAM_GB:-7}
if [ ! -f ram.img ] || [ ../userland/system.apfs -nt ram.img ]; then
	dd if=../userland/system.apfs of=ram.img bs=4M seek=1 status=none
	truncate --size 12G ram.img
fi
network=() sound=()
if [ "$QEMU_NET" = 1 ]; then
	network=(-netdev user,id=net0 -device virtio-net-device,netdev=net0)
fi
if qemu-system-aarch64 -device help 2>/dev/null | grep -q '"virtio-sound-device"'; then
	sound=(-audiodev none,id=snd -device virtio-sound-device,audiodev=snd,streams=1)
	CMDLINE="sound=1 $CMDLINE"
fi
if [ -d ../sysimage ] && [ "$QEMU_LAUNCHD_LOG" != 1 ]; then
	CMDLINE="quiet $CMDLINE"
fi
printf '%s seconds=%s\0' "$CMDLINE" "$seconds" >payload.bin
cp "$QEMU_VARS" vars.fd
mkdir -p esp/EFI/BOOT
echo "a loader" >esp/EFI/BOOT/BOOTAA64.EFI
timeout $((seconds + 40)) qemu-system-aarch64 \
	-M virt,gic-version=3 -cpu cortex-a76 -smp "${QEMU_SMP:-1}" -m "${gigabytes}G" -accel tcg,tb-size=384 \
	-drive if=pflash,format=raw,readonly=on,file="$QEMU_EFI" -drive if=pflash,format=raw,file=vars.fd \
	-drive file=fat:rw:esp,format=raw,if=virtio -device loader,file=payload.bin,addr=0xF0000000,force-raw=on \
	-display none -serial stdio -monitor none -no-reboot \
	-object memory-backend-file,id=ram,size=$((gigabytes << 30)),mem-path="$PWD/ram.img",share=off -machine memory-backend=ram \
	-global virtio-mmio.force-legacy=false -device virtio-tablet-device -device virtio-keyboard-device \
	"${network[@]}" "${sound[@]}" \
	-device ramfb -monitor tcp:127.0.0.1:4444,server,nowait -qmp tcp:127.0.0.1:4445,server,nowait "$@"
