"""Runs one fuzzer. Its corpus and what it finds stay in the fuzzing build, in a folder of its name."""

import argparse
import subprocess
import sys
from pathlib import Path

import seeds


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("name", choices=seeds.PARSERS)
    parser.add_argument("seconds", type=int, nargs="?", default=60, help="default: 60")
    parser.add_argument("--seeds", type=Path, action="append", default=[], metavar="FOLDER",
                        help="also take seeds from the files there")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--fuzz-build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()

    program = f"tests/fuzz/fuzz-{options.name}"
    if subprocess.run(["ninja", "-C", options.fuzz_build, program], check=False).returncode != 0:
        return 1
    folder = options.fuzz_build / options.name
    corpus = folder / "corpus"
    sources = options.seeds + ([] if corpus.is_dir() else [seeds.ROOT / "tests", seeds.ROOT / "examples"])
    if sources:
        seeds.write_seeds(options.name, sources, options.build / "gisel", corpus)
    (folder / "words").write_text(seeds.dictionary(options.name))

    command = [options.fuzz_build / program, corpus, f"-dict={folder}/words", f"-artifact_prefix={folder}/",
               f"-max_len={seeds.LONGEST}", f"-max_total_time={options.seconds}", "-timeout=20", "-print_final_stats=1"]
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
