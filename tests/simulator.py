"""A team, its register and its vault, with real keys and real git. Tests drive it through the `publish` command."""

import contextlib
import csv
import json
import os
import pty
import select
import shutil
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from publisher.cli.main import publish
from publisher.public.chain.signatures import generate_key

APPROVERS = {"privacy": "privacy", "publication": "publication", "spare": "privacy"}  # key -> role
KEYS = [*APPROVERS, "outsider"]
METROS = {"north": "Northfield", "south": "Southport", "tiny": "Tinyton"}
ORGANIZATIONS = [f"org-{number}" for number in range(10)]
STATUSES = ["current", "refresh_required", "review_pending", "none"]
COMMAND = [str(Path(sys.executable).with_name("publish"))]


def people(count, metro, first=0, **columns):
    """Rows spread evenly over ten organizations and four statuses, so that 160 of them pass every floor."""
    return [
        {
            "subject_id": f"{metro or 'nowhere'}-person-{number}",
            "lineage_id": "",
            "organization_id": ORGANIZATIONS[number % 10],
            "metro_id": metro,
            "metro_consent": "true",
            "consent_grant": "register_publication_v1",
            "consent_granted_on": "2023-06-01",
            "consent_expires_on": "",
            "record_status": "active",
            "evidence_status": STATUSES[number // 10 % 4],
            "protocol_id": "corroboration_v1",
            "scope_total": "10",
            "scope_supported": "6",
            "updated_on": "2024-01-01",
            **columns,
        }
        for number in range(first, first + count)
    ]


def population(step=0):
    """Each step adds 160 people to both large metros and to those without one: change enough to publish again."""
    size = 160 * (step + 1)
    return people(size, "north") + people(size, "south") + people(size, "") + people(4, "tiny")


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def first_line(process):
    """It fails, and does not hang, if the process stays silent."""
    assert select.select([process.stdout], [], [], 120)[0], "the command said nothing"
    return process.stdout.readline()


class Team:
    def __init__(self, home):
        self.home, self.root, self.vault = home, home / "register", home / "vault"

    @classmethod
    def start(cls, home, *options, metros=METROS, approvers=None):
        """A register straight after `init`."""
        team = cls(home)
        team.root.mkdir(parents=True)
        for name in KEYS:
            generate_key(team.key(name), f"{name}@example.org")
        write_table(home / "metros.csv", [{"metro_id": key, "name": name} for key, name in metros.items()])
        write_table(home / "organizations.csv", [{"organization_id": one} for one in ORGANIZATIONS])
        team.git("init", "--initial-branch=main")
        if approvers is not False:
            team.run(*team.init_arguments(approvers), *options)
        return team

    def init_arguments(self, approvers=None):
        listed = [f"--approver={role}={self.key(name)}.pub" for name, role in approvers or APPROVERS.items()]
        lists = ["--metros", self.home / "metros.csv", "--organizations", self.home / "organizations.csv"]
        return ["init", ".", *lists, *listed]

    def copy(self, home):
        shutil.copytree(self.home, home, symlinks=True)
        return Team(home)

    def without_vault(self):
        """The same checkout as an approver has it."""
        approver = Team(self.home)
        approver.vault = self.home / "no-vault"
        return approver

    def move_vault(self, place):
        """Move the vault to another folder or database, as a team would."""
        self.run("backup", backup := self.home / "moved.backup")
        self.vault = place
        self.run("restore", backup)
        backup.unlink()
        return self

    def colleague(self, name):
        """Someone with a clone of their own, who uses the same vault."""
        other = Team(self.home)
        other.root, other.vault = self.home / name, self.vault
        self.git("clone", "--quiet", ".", other.root)
        return other

    def key(self, name):
        return self.home / f"{name}.key"

    @property
    def environment(self):
        return {"PUBLISH_VAULT": str(self.vault), "PUBLISH_PASSPHRASE": "a passphrase for tests"}

    def run(self, *arguments, status=0, input=None):
        """Run `publish` in this process, check its exit status (unless None), and return all that it printed."""
        with contextlib.chdir(self.root):
            done = CliRunner().invoke(publish, list(map(str, arguments)), env=self.environment, input=input)
        assert status in (None, done.exit_code), done.output
        return done.output

    def spawn(self, *arguments, **options):
        """Start `publish` as a real process."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
        environment = {**os.environ, **self.environment, **options.pop("env", {})}
        return subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=self.root, env=environment, text=True, **options)

    def answering(self, answer, *arguments):
        """Run `publish` at a terminal where this is typed, and return all that it printed."""
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        try:
            return self.spawn(*arguments, stdin=terminal).communicate()[0]
        finally:
            os.close(keyboard)
            os.close(terminal)

    def git(self, *arguments, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, check=check, capture_output=True, text=True
        )

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change the register")

    def export(self, rows):
        return write_table(self.home / "export.csv", rows)

    def propose(self, name, *options, status=0):
        window = ["--from", "2024-01-01", "--to", "2024-03-31", "--release-date", "2024-04-15"]
        return self.run("propose", name, *window, *options, status=status)

    def build(self, name, rows, *options, status=0):
        return self.run("build", name, "--records", self.export(rows), *options, status=status)

    def draft(self, name, rows, *options):
        self.propose(name, *options)
        return self.build(name, rows)

    def sign(self, name, key, status=0):
        return self.run("approve", name, "--key", self.key(key), status=status)

    def approve(self, name):
        self.sign(name, "privacy")
        self.sign(name, "publication")

    def release(self, name, rows, *options):
        self.draft(name, rows, *options)
        self.approve(name)
        self.run("build")

    def read(self, path):
        return json.loads((self.root / path).read_bytes())

    @contextlib.contextmanager
    def editing(self, path):
        document = self.read(path)
        yield document
        (self.root / path).write_text(json.dumps(document, indent=2), encoding="utf-8")

    def figures(self, name):
        """Each cell's bands and reasons, in the order of the measures."""
        cells = self.read(f"snapshots/{name}/snapshot.json")["cells"]
        return {cell["cell_id"]: [one.get("band") or one["reason"] for one in cell["measures"]] for cell in cells}

    def files(self, folder="."):
        """Every file of the register, or of one of its folders, with its content."""
        paths = (path for path in (self.root / folder).rglob("*") if path.is_file() and ".git" not in path.parts)
        return {str(path.relative_to(self.root)): path.read_bytes() for path in paths}
