"""Time whole processes, beside the peers and in turn with them, and print the medians as Markdown."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from compileall import compile_dir
from contextlib import nullcontext
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import publisher
from tests.postgresql import running_server

PUBLISH = Path(sys.executable).with_name("publish")
PEERS = ["acro", "tau"]
DRY_RUN, BUILD = "build next --records {export} --dry-run", "build next --records {export}"
APPROVALS = ["approve next --key ../privacy", "approve next --key ../publication"]
REVIEW = ["status", "diff", "audit", *APPROVALS, "build", "verify", "explain global"]
INIT = "init ../new --metros ../metros.csv --organizations ../organizations.csv"
INIT += " --approver privacy=../privacy.pub --approver publication=../publication.pub"
BACKUP, RESTORE = "backup ../backup.age", "restore ../backup.age"
RIGHTS = [
    "person {subject} --case 1",
    "exclude {subject}",
    "erase {subject} --case 1 --yes",
    "readmit {subject} --case 1 --key ../privacy --yes",
]
EVERY_COMMAND = ["inspect {export}", DRY_RUN, BUILD, *REVIEW, *RIGHTS, BACKUP, RESTORE, INIT]
# From the restore on, the vault is the one that it made: for these, in a database.
IN_POSTGRESQL = [BACKUP, RESTORE, DRY_RUN, BUILD, *APPROVALS, *RIGHTS, "backup ../second.age"]
# For each register of registers.py, what is run on it, in order.
JOBS = {
    "10k": [*PEERS, "--help", DRY_RUN, BUILD],
    "10k-12-releases": EVERY_COMMAND,
    "10k-12-releases+postgresql": IN_POSTGRESQL,
    "1m": [*PEERS, DRY_RUN, BUILD],
    "1m-12-releases": ["tau", *EVERY_COMMAND],
    "1m-12-releases+postgresql": IN_POSTGRESQL,
    "1m-40-releases": ["tau", DRY_RUN, BUILD, *REVIEW],
    "1m-12-busy-releases": ["tau", DRY_RUN, BUILD],
    "10m-12-releases": [BUILD],
    "1m-10000-metros": [DRY_RUN, BUILD, *REVIEW],
    "3000-redrawn": [DRY_RUN],
    "12000-redrawn": [DRY_RUN],
    "1m-one-employer": [DRY_RUN],
    "1m-lineage-chains": [DRY_RUN],
    "1m-timestamps": ["tau", DRY_RUN],
    "1m-parquet": [DRY_RUN],
    "20k-2000-metros": [DRY_RUN],
    "100k-xlsx": [DRY_RUN],
    "10k-map-3-languages": [BUILD, *REVIEW],
    "1m-map-3-languages": [BUILD, *REVIEW],
}
_UNSAID = ("{", "../", "--records", "--case", "1", "--yes")  # left out of the table


class Sample(NamedTuple):
    seconds: float
    memory: float  # MB, at the peak of the largest process
    vault: float  # MB afterward, unless it is in PostgreSQL


def measure(command: list[str | Path], home: Path, vault: str | Path) -> Sample:
    environment = {**os.environ, "PUBLISH_VAULT": str(vault), "PUBLISH_PASSPHRASE": "only for the benchmark"}
    with (home / "output").open("wb") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=home / "register", env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{command} failed:\n{(home / 'output').read_text()[-2000:]}")
    stored = sum(file.stat().st_size for file in Path(vault).glob("*.sqlite"))
    return Sample(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), stored / 1e6)


def generated(name: str, work: Path) -> Path:
    home = work / name.partition("+")[0]
    if not (home / "subject").exists():  # in a process of its own, or its memory would count as each command's
        shutil.rmtree(home, ignore_errors=True)
        subprocess.run([sys.executable, "-m", "benchmarks.registers", home.name, home], check=True)
    return home


def time_once(name: str, work: Path, peers: Path) -> dict[str, Sample]:
    """Each of a register's jobs by its label, on a fresh copy. Of two jobs with one label, the later is kept."""
    pristine, home = generated(name, work), work / "in-use"
    given = {"export": next(pristine.glob("export.*")), "subject": (pristine / "subject").read_text()}
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(pristine, home, ignore=shutil.ignore_patterns("export.*"))
    os.sync()
    vault, samples = home / "vault", {}
    with running_server() if name.endswith("+postgresql") else nullcontext() as server:
        for job in JOBS[name]:
            if job in (RESTORE, INIT):
                vault = server.new_database().address() if server else home / f"vault-after-{job.split()[0]}"
            peer = [peers, Path(__file__).with_name("peer.py").absolute(), job, given["export"]]
            ours = [PUBLISH, *(word.format(**given) for word in job.split())]
            samples[label_of(job)] = measure(peer if job in PEERS else ours, home, vault)
    return samples


def label_of(job: str) -> str:
    words = job.replace("--key ../", "as ").split()
    return " ".join(words[:1] if job == INIT else (word for word in words if not word.startswith(_UNSAID)))


def print_table(samples: dict[tuple[str, str], list[Sample]]) -> None:
    print("| Register | Command | Median seconds | Range | Peak MB | Vault MB |\n|---|---|--:|--:|--:|--:|")
    for (name, label), found in samples.items():
        seconds, memory, vault = zip(*found, strict=True)
        times = f"{median(seconds):.2f} | {min(seconds):.2f} to {max(seconds):.2f}"
        print(f"| {name} | {label} | {times} | {max(memory):.0f} | {max(vault):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registers", nargs="*", help=f"some of: {', '.join(JOBS)}")
    parser.add_argument("--peers", type=Path, required=True, help="a Python that has peers.txt installed")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--work", type=Path, help="keep the generated registers here, and use them again")
    arguments = parser.parse_args()
    compile_dir(Path(publisher.__file__).parent, quiet=1)  # as pip does for the peers, but not for a checkout
    samples = defaultdict(list)
    with TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).absolute()
        # A round takes every register in turn, so that a slow spell of the machine falls on all of them.
        for run, name in product(range(1, arguments.runs + 1), arguments.registers or JOBS):
            print(f"Round {run}: {name}", file=sys.stderr)
            for label, sample in time_once(name, work, arguments.peers.absolute()).items():
                samples[name, label].append(sample)
    print_table(samples)


if __name__ == "__main__":
    main()
