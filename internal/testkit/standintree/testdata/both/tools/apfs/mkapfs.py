"""Packs a tar archive, which a test can read, in place of an APFS container."""
import sys
import tarfile

volume, folder = sys.argv[-1].split("=")
with tarfile.open(sys.argv[sys.argv.index("-o") + 1], "w") as image:
    image.add(folder, volume)
print("packed", volume)
