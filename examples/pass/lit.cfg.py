"""Runs the tests of this folder with LLVM's lit and FileCheck. The tools must be on the PATH."""

import os
import tempfile

import lit.formats  # type: ignore

suite = globals()["config"]
suite.name = "strength-reduce"
suite.test_format = lit.formats.ShTest(execute_external=True)
suite.suffixes = [".mir"]
suite.test_exec_root = tempfile.mkdtemp()
suite.environment["PATH"] = os.environ["PATH"]
