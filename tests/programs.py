"""Marks for tests that need a program which uv doesn't bring."""

import shutil

import pytest


def needs(program, package):
    reason = f"needs {program}: sudo apt install {package}"
    return pytest.mark.skipif(not shutil.which(program), reason=reason)
