# The Debian package. .ci/dist runs nfpm on this, from a folder that holds the tarball's files.
name: ios-safari
version: ${VERSION}
version_schema: none
arch: ${GOARCH}
section: devel
priority: optional
maintainer: ${MAINTAINER}
license: MIT
description: |-
  See what a page does in iOS Safari, keyboard included
  An MCP server and command line that drives iOS Safari in QEMU, or a simulated
  phone on WebKitGTK, and reports what the software keyboard breaks.

# What the simulated phone needs. Its relay is compiled on first use.
depends:
  - libc6
  - libwebkit2gtk-4.1-0
  - libgl1-mesa-dri
  - libglx-mesa0
  - libegl-mesa0
  - xvfb
  - gcc | c-compiler
  - libc6-dev
  - ca-certificates
  # Text must wrap alike on every machine.
  - fonts-liberation
  - fonts-dejavu-core
  - fonts-inter
  - fonts-noto-core
  - fonts-noto-cjk
  - fonts-noto-color-emoji
recommends:
  # For H.264, AAC and HLS.
  - gstreamer1.0-libav
  - gstreamer1.0-plugins-bad
suggests:
  # For the accessibility audit, and for recording .webm and .mp4.
  - npm
  - ffmpeg
  # For a real iPhone.
  - usbmuxd
  # For the two VM devices.
  - qemu-system-arm
  - qemu-efi-aarch64
  - clang
  - lld
  - qemu-system-x86
  - mmdebstrap

contents:
  - src: ios-safari
    dst: /usr/bin/ios-safari
  - src: completions/ios-safari.bash
    dst: /usr/share/bash-completion/completions/ios-safari
  - src: completions/ios-safari.fish
    dst: /usr/share/fish/vendor_completions.d/ios-safari.fish
  - src: completions/ios-safari.zsh
    dst: /usr/share/zsh/vendor-completions/_ios-safari
  - src: LICENSE
    dst: /usr/share/doc/ios-safari/copyright
  - src: README.md
    dst: /usr/share/doc/ios-safari/README.md
  - src: CHANGELOG.md
    dst: /usr/share/doc/ios-safari/CHANGELOG.md
  - src: docs
    dst: /usr/share/doc/ios-safari/docs
    type: tree
  - src: examples
    dst: /usr/share/doc/ios-safari/examples
    type: tree
