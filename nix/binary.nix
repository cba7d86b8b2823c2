# The Go binary and its shell completions, without the programs that it runs.
{
  lib,
  buildGo126Module,
  installShellFiles,
  src,
  commit,
}:
buildGo126Module {
  pname = "ios-safari";
  version = "0-unstable";
  inherit src;
  # Written by nix/vendor-hash.
  vendorHash = lib.fileContents ./vendor.sha256;

  subPackages = [ "cmd/ios-safari" ];
  env.CGO_ENABLED = 0;
  ldflags = [
    "-s"
    "-X github.com/iossafari/ios-safari/internal/base/version.commit=${commit}"
  ];
  # The tests start WebKit and QEMU, and fetch a Debian guest.
  doCheck = false;

  nativeBuildInputs = [ installShellFiles ];
  postInstall = ''
    installShellCompletion --cmd ios-safari \
      --bash <($out/bin/ios-safari completion bash) \
      --fish <($out/bin/ios-safari completion fish) \
      --zsh <($out/bin/ios-safari completion zsh)
  '';

  meta = {
    description = "See what a page does in iOS Safari, keyboard included, from Linux";
    license = lib.licenses.mit;
    platforms = lib.platforms.linux;
    mainProgram = "ios-safari";
  };
}
