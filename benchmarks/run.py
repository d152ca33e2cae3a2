"""Time whole processes, beside the peers and in turn with them, and print the medians as Markdown."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

PUBLISH = Path(sys.executable).with_name("publish")
DRY_RUN, BUILD = "build next --records {export} --dry-run", "build next --records {export}"
REVIEW = ["status", "diff", "audit", "approve next --key ../privacy", "approve next --key ../publication", "build"]
REVIEW += ["verify", "explain global"]
# For each register of registers.py, what is run on it, in order.
JOBS = {
    "10k": ["acro", "tau", "--help", DRY_RUN, BUILD, *REVIEW],
    "1m": ["acro", "tau", DRY_RUN, BUILD, *REVIEW],
    "1m-12-releases": [DRY_RUN, BUILD],
    "1m-10000-metros": [DRY_RUN, BUILD, *REVIEW],
    "10m": [DRY_RUN, BUILD],
    "1m-one-employer": [DRY_RUN],
    "1m-lineage-chains": [DRY_RUN],
    "20k-2000-metros": [DRY_RUN],
    "100k-xlsx": [DRY_RUN],
    "100k-40-releases": [DRY_RUN, BUILD, *REVIEW],
}


def measure(command: list[str | Path], home: Path) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of the largest process."""
    environment = {**os.environ, "PUBLISH_VAULT": str(home / "vault")}
    with (home / "output").open("wb") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=home / "register", env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{command} failed:\n{(home / 'output').read_text()[-2000:]}")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def time_register(name: str, work: Path, peers: Path, runs: int) -> None:
    pristine, home = work / name, work / "in-use"
    if not pristine.exists():  # in a process of its own, or its memory would count as each command's
        subprocess.run([sys.executable, "-m", "benchmarks.registers", name, pristine], check=True)
    export = next(pristine.glob("export.*"))
    samples = defaultdict(list)
    for _ in range(runs):
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(pristine, home, ignore=shutil.ignore_patterns("export.*"))
        os.sync()
        for job in JOBS[name]:
            peer = [peers, Path(__file__).with_name("peer.py").absolute(), job, export]
            ours = [PUBLISH, *(word.format(export=export) for word in job.split())]
            samples[job].append(measure(peer if job in ("tau", "acro") else ours, home))
    for job, found in samples.items():
        seconds, megabytes = zip(*found, strict=True)
        label = job.replace(" --records {export}", "").replace("--key ../", "as ")
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"| {name} | {label} | {median(seconds):.2f} | {spread} | {max(megabytes):.0f} |", flush=True)
    if BUILD in samples:
        print(f"| {name} | vault after it: {(home / 'vault/vault.sqlite').stat().st_size:,} bytes | | | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registers", nargs="*", help=f"some of: {', '.join(JOBS)}")
    parser.add_argument("--peers", type=Path, required=True, help="a Python that has peers.txt installed")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--work", type=Path, help="keep the generated registers here, and use them again")
    arguments = parser.parse_args()
    print("| Register | Command | Median seconds | Range | Peak MB |\n|---|---|--:|--:|--:|")
    with TemporaryDirectory() as scratch:
        for name in arguments.registers or JOBS:
            time_register(
                name, (arguments.work or Path(scratch)).absolute(), arguments.peers.absolute(), arguments.runs
            )


if __name__ == "__main__":
    main()
