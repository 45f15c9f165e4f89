#!/usr/bin/env python3
"""Runs gisel's tests: the unit tests, the files with RUN lines, and the console sessions in the docs."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import kinds
from harness.update import update_checks

TEST_FOLDERS = ("tests", "examples/pass", "docs", "README.md")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    parser.add_argument("--build", type=Path, default=Path(os.environ.get("GISEL_BUILD", kinds.ROOT / "build")))
    parser.add_argument("--update", action="store_true", help="rewrite the CHECK lines of the given files")
    parser.add_argument("--verbose", "-v", action="store_true", help="name each test")
    options = parser.parse_args()
    build = options.build.resolve()
    if options.update:
        return 0 if all([update_checks(path.resolve(), build) for path in options.paths]) else 1

    paths = [path.resolve() for path in options.paths] or [kinds.ROOT / name for name in TEST_FOLDERS]
    passed = failed = skipped = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tests = kinds.find_tests(paths)
        for path, result in zip(tests, pool.map(lambda test: kinds.run_test(test, build), tests)):
            passed, failed, skipped = passed + result.passed, failed + result.failed, skipped + result.skipped
            if result.failed or result.skipped or options.verbose:
                verdict = "FAIL" if result.failed else "skip" if result.skipped else "pass"
                print(f"{verdict} {os.path.relpath(path)}{result.detail}", flush=True)
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed or not passed + skipped else 0


if __name__ == "__main__":
    sys.exit(main())
