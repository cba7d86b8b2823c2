import pathlib
import plistlib
import sys

for name, service in ("com.apple.webinspectord", "com.apple.webinspector"), ("com.apple.trustd", "com.apple.trustd"):
    job = {"Label": name, "MachServices": {service: True}}
    pathlib.Path(sys.argv[1], name + ".plist").write_bytes(plistlib.dumps(job, fmt=plistlib.FMT_BINARY))
