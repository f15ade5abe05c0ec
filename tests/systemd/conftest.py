import shutil
import subprocess

import pytest

from companion.cli.libraries import DEBIAN_NAMES
from tests.conftest import lacking


@pytest.fixture(scope="session")
def needs():
    """Call with the Linux tools that a test cannot do without."""

    def check(*tools):
        for tool in tools:
            if not shutil.which(tool):
                lacking(f"needs {tool}")

    return check


@pytest.fixture(scope="session")
def debian(needs):
    """The installer builds on Debian's own Python, and on what apt gives it."""
    needs("/usr/bin/python3", "systemctl", "systemd-sysusers", "dpkg-query")
    probe = "import setuptools, pip, wheel, " + ", ".join(DEBIAN_NAMES)
    if subprocess.run(["/usr/bin/python3", "-I", "-c", probe], capture_output=True).returncode:
        lacking("needs the python3-* packages that systemd/install.sh lists, apart from picamera2 and lgpio")
