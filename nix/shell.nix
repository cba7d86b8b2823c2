{
  mkShell,
  actionlint,
  go_1_26,
  golangci-lint,
  shellcheck,
  statix,
  runtime,
}:
mkShell {
  packages = [
    actionlint
    go_1_26
    golangci-lint
    shellcheck
    statix
  ];
  shellHook = runtime.exports;
}
