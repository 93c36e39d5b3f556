"""Runs libFuzzer on each target in turn, and reports what it found. `./dev fuzz` builds the program and starts this."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build/fuzz"
PROGRAM = BUILD / "bin/cairn-fuzz"
# One input that takes more than this is a finding. The largest files that the manual allows do fit.
LIMITS = ["-timeout=25", "-rss_limit_mb=6000", "-malloc_limit_mb=4100"]


def fuzz(target: str, seconds: int) -> bool:
    """Continues from the corpus of earlier runs, and stops at the first finding."""
    corpus, findings, log = BUILD / "corpus" / target, BUILD / "findings", BUILD / f"{target}.log"
    findings.mkdir(exist_ok=True)
    command = [str(PROGRAM), f"--target={target}"]
    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={findings}/{target}-", "-max_len=16384", *LIMITS]
    # A run that crashes leaves its files behind. Closing standard error hides the engine's log, not the sanitizers'.
    with tempfile.TemporaryDirectory() as scratch, log.open("w") as output:
        environment = {"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ, "TMPDIR": scratch}
        subprocess.run([*command, f"--seeds={corpus}"], env=environment, check=True)
        run = subprocess.run(
            [*command, *flags, "-close_fd_mask=3", "-print_final_stats=1", str(corpus)],
            env=environment,
            stderr=output,
            check=False,
        )
    text = log.read_text(errors="replace")
    executions = re.findall(r"number_of_executed_units: (\d+)", text) or ["0"]
    edges = re.findall(r" cov: (\d+)", text) or ["0"]
    print(f"{target}: {int(executions[-1]):,} executions, {int(edges[-1]):,} edges", flush=True)
    if run.returncode != 0:
        print(*re.findall(r"SUMMARY: .*|Test unit written to .*", text), f"See {log}", sep="\n", flush=True)
    return run.returncode == 0


def main() -> int:
    known = subprocess.check_output([PROGRAM], text=True).split()
    parser = argparse.ArgumentParser(prog="./dev fuzz")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(known)}; all if none is named")
    parser.add_argument("--seconds", type=int, default=300, help="for each target (default: 300)")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(known):
        parser.error(f"there is no target {min(unknown)}: there are {', '.join(known)}")
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")
    passed = [fuzz(target, arguments.seconds) for target in arguments.targets or known]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
