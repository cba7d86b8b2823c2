# The names of nixpkgs that the flake uses, as derivations that evaluate their arguments and
# build nothing. This catches a slip in our expressions, and says nothing about nixpkgs.
system:
let
  lib = import ./lib.nix;
  fake =
    name: inputs:
    derivation {
      inherit name system;
      builder = "/bin/false";
      inputs = builtins.toJSON inputs;
    };
  named = names: lib.genAttrs names (name: fake name { });

  pkgs =
    named [
      "_7zz"
      "actionlint"
      "bubblewrap"
      "curl"
      "dejavu_fonts"
      "glib-networking"
      "go_1_26"
      "golangci-lint"
      "installShellFiles"
      "inter"
      "liberation_ttf"
      "libglvnd"
      "lz4"
      "mesa"
      "nodejs"
      "noto-fonts"
      "noto-fonts-cjk-sans"
      "noto-fonts-color-emoji"
      "python3"
      "qemu"
      "shellcheck"
      "statix"
      "unzip"
      "webkitgtk_4_1"
      "xvfb"
    ]
    // {
      inherit lib;
      stdenv = named [ "cc" ];
      gst_all_1 = named [
        "gst-libav"
        "gst-plugins-bad"
        "gst-plugins-base"
        "gst-plugins-good"
        "gstreamer"
      ];
      llvmPackages = named [
        "clang-unwrapped"
        "lld"
      ];
      callPackage =
        file: given:
        let
          make = import file;
        in
        make (builtins.intersectAttrs (builtins.functionArgs make) pkgs // given);

      buildFHSEnv = args: fake args.name (args // { targetPkgs = args.targetPkgs pkgs; });
      buildGo126Module = args: fake args.pname args // { inherit (args) version meta; };
      mkShell = fake "shell";
      runCommand = name: _: fake name;
      symlinkJoin = args: fake args.name args // args.passthru;
      writeShellScript = fake;
      writeShellScriptBin = fake;
    };
in
pkgs
