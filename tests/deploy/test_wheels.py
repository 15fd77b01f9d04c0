"""A DM's machine has no compiler, so whatever is compiled must come as a wheel."""

import re
from subprocess import CalledProcessError

import pytest

from deploy.wheels import ROOT, WINDOWS, pins

pytestmark = pytest.mark.hosting

INTEL_MAC = "x86_64-apple-darwin"
READMES_PYTHON = re.search(r"uvx --python (\S+)", (ROOT / "README.md").read_text())[1]


@pytest.mark.parametrize("python", ["3.11", READMES_PYTHON])
@pytest.mark.parametrize("platform", [WINDOWS, INTEL_MAC, "aarch64-apple-darwin", "x86_64-manylinux_2_28"])
def test_every_requirement_has_a_wheel(platform, python):
    assert "\nnumpy==" in pins((ROOT / "requirements.txt").read_text(), platform, python)


def test_a_requirement_whose_newest_version_has_none_is_caught(capfd):
    with pytest.raises(CalledProcessError):
        pins("cryptography>=44", INTEL_MAC, "3.11")
    assert "no usable wheels" in " ".join(capfd.readouterr().err.split())
