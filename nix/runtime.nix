# What the binary runs and loads, shared by the package and the development shell.
{
  lib,
  runCommand,
  stdenv,
  llvmPackages,
  _7zz,
  bubblewrap,
  curl,
  dejavu_fonts,
  glib-networking,
  gst_all_1,
  inter,
  liberation_ttf,
  libglvnd,
  lz4,
  mesa,
  nodejs,
  noto-fonts,
  noto-fonts-cjk-sans,
  noto-fonts-color-emoji,
  python3,
  qemu,
  unzip,
  webkitgtk_4_1,
  xvfb,
}:
let
  # HackiOS's scripts want 7-Zip 23 or later under this name.
  sevenZip = runCommand "7z" { } ''
    mkdir -p $out/bin
    ln -s ${_7zz}/bin/7zz $out/bin/7z
  '';
  programs = [
    stdenv.cc
    # The wrapped clang would add the host's headers and flags to a build for iOS.
    llvmPackages.clang-unwrapped
    llvmPackages.lld
    qemu
    xvfb
    # The simulator tries it before it turns WebKit's sandbox on.
    bubblewrap
    # For npm, with which the accessibility audit fetches axe-core.
    nodejs
    curl
    lz4
    python3
    sevenZip
    unzip
  ];
  libraries = [
    libglvnd
    mesa
    webkitgtk_4_1
  ];
  fontDirectories = [
    dejavu_fonts
    inter
    liberation_ttf
    noto-fonts
    noto-fonts-cjk-sans
    noto-fonts-color-emoji
  ];
  # Without any of these, a page that has media crashes.
  plugins = with gst_all_1; [
    gstreamer
    gst-plugins-base
    gst-plugins-good
    gst-plugins-bad
    gst-libav
  ];
in
{
  inherit programs;
  exports = ''
    export PATH="${lib.makeBinPath programs}:$PATH"
    # The program gives these, without the prefix, to the simulator alone. They would break the user's browser and ffmpeg.
    export IOS_SAFARI_SIM_LD_LIBRARY_PATH="${lib.makeLibraryPath libraries}"
    export IOS_SAFARI_SIM_GST_PLUGIN_SYSTEM_PATH_1_0="${lib.makeSearchPathOutput "lib" "lib/gstreamer-1.0" plugins}"
    # The simulator composites with Mesa's software driver, whatever the system's own OpenGL is.
    export IOS_SAFARI_SIM_LIBGL_DRIVERS_PATH="${mesa}/lib/dri"
    export IOS_SAFARI_SIM___EGL_VENDOR_LIBRARY_DIRS="${mesa}/share/glvnd/egl_vendor.d"
    # WebKit has no https without this module.
    export IOS_SAFARI_SIM_GIO_EXTRA_MODULES="${glib-networking}/lib/gio/modules"
    export IOS_SAFARI_FONT_FOLDERS="${lib.makeSearchPathOutput "out" "share/fonts" fontDirectories}"
    export QEMU_EFI="''${QEMU_EFI:-${qemu}/share/qemu/edk2-aarch64-code.fd}"
    export QEMU_VARS="''${QEMU_VARS:-${qemu}/share/qemu/edk2-arm-vars.fd}"
  '';
}
