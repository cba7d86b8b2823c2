# The part of nixpkgs.lib that the flake uses.
let
  searchPath =
    folder: packages: builtins.concatStringsSep ":" (map (package: "${package}/${folder}") packages);
in
{
  genAttrs =
    names: make:
    builtins.listToAttrs (
      map (name: {
        inherit name;
        value = make name;
      }) names
    );
  fileContents = path: builtins.replaceStrings [ "\n" ] [ "" ] (builtins.readFile path);
  makeBinPath = searchPath "bin";
  makeLibraryPath = searchPath "lib";
  makeSearchPathOutput = _: searchPath;
  licenses.mit = "MIT";
  platforms.linux = [
    "x86_64-linux"
    "aarch64-linux"
  ];
}
