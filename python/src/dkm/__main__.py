"""The dkm command."""

import os
import subprocess
import sys
from pathlib import Path


def main() -> None:
    launcher = str(Path(__file__).parent / "bin" / "dkm")
    if os.name == "nt":
        sys.exit(subprocess.call([launcher + ".cmd", *sys.argv[1:]]))
    os.execv("/bin/sh", ["sh", launcher, *sys.argv[1:]])


if __name__ == "__main__":
    main()
