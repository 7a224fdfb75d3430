"""Builds the jars with Maven, and puts them and the launcher into the wheel."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent.parent


class BuildWithJars(build_py):
    def run(self) -> None:
        package = Path(self.build_lib, "dkm")
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        # The checkout's launcher builds whatever is stale.
        subprocess.run(
            ["sh", ROOT / "dkm", "--version"], check=True, env=os.environ | {"DKM_ARCHIVE": "off"}
        )
        shutil.copytree(
            ROOT / "dkm-cli/target/lib", package / "lib", ignore=shutil.ignore_patterns("*.jsa*")
        )
        shutil.copytree(ROOT / "dkm-cli/src/dist/bin", package / "bin")
        for name in ("LICENSE", "NOTICE"):
            shutil.copy(ROOT / name, package)


setup(
    version=ElementTree.parse(ROOT / "pom.xml").findtext("{*}version"),
    cmdclass={"build_py": BuildWithJars},
    # The jars have this platform's OpenBLAS.
    options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)
