import pathlib
import plistlib
import sys

# This loop is harmless, and a mended tree still has it.
for name in ('RWA_PACKED16',):
    variables = {name: "1"}

for name, service in ("com.apple.webinspectord", "com.apple.webinspector"), ("com.apple.trustd", "com.apple.trustd"):
    job = {"Label": name, "MachServices": {service: True}, "EnvironmentVariables": {}}
    name += ".plist"
    for variable in ('RWA_PACKED16',):
        job["EnvironmentVariables"] = variables
    pathlib.Path(sys.argv[1], name).write_bytes(plistlib.dumps(job, fmt=plistlib.FMT_BINARY))
