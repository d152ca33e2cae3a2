"""The docs, held to the product."""

import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from publisher import api
from publisher.cli.main import publish
from tests.crm import CITIES, write_crm_files
from tests.simulator import Team

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def decide_as_the_guide_says(path):
    guide = (ROOT / "docs/releasing.md").read_text(encoding="utf-8")
    decisions = {where: json.loads(value) for where, value in re.findall(r'\| `([^`]+)` \| `(".*"|true)` \|', guide)}
    columns = json.loads(path.read_bytes())
    for entry in columns["values"]:
        if entry["means"].startswith("DECIDE"):
            entry["means"] = decisions.pop(entry["written"])
    path.write_text(json.dumps(columns | decisions), encoding="utf-8")


def test_the_release_guide_leads_from_a_crm_export_to_a_signed_release(tmp_path, monkeypatch):
    counted, team = write_crm_files(tmp_path), Team(tmp_path)
    monkeypatch.setenv("PUBLISH_VAULT", str(team.vault))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    def run(script, folder):
        subprocess.run(["sh", "-e", "-c", script], cwd=folder, stdin=subprocess.DEVNULL, check=True)

    start, inspect, *rest = blocks("docs/releasing.md", "sh")
    run(start.replace("ssh-keygen ", "ssh-keygen -N '' ") + inspect, tmp_path)
    decide_as_the_guide_says(team.root / "content_registry/columns.json")
    run("".join(rest), team.root)

    assert (team.root / "site/releases/2024-q1/index.html").is_file()
    assert len(team.read("snapshots/chain.json")["links"]) == 2
    for name in ("global", *CITIES.values()):
        assert re.search(rf"\b{counted[name]:,} people", team.run("explain", name)), name

    example = {}
    with contextlib.chdir(team.root):
        exec(blocks("docs/python.md", "python")[0], example)
    assert (
        example["summary"].snapshot.table == api.build(team.root, "2024-q2", tmp_path / "contacts.csv").snapshot.table
    )
    assert example["summary"].figures.published >= 15


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_command_and_option_on_a_page_exists(page):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"
    for line in re.findall(r"(?:^|`)publish ([a-z][^`#\n]*)", text, re.MULTILINE):
        command, words = publish, line.split()
        while isinstance(command, click.Group) and words and words[0] in command.commands:
            command = command.commands[words.pop(0)]
        assert command is not publish, line
        options = {name for one in command.params for name in (*one.opts, *one.secondary_opts)} | {"--help"}
        assert set(re.findall(r"--[a-z-]+", line)) <= options, line


def test_each_command_is_in_the_docs():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in publish.commands if f"publish {name}" not in text] == []


def test_each_clause_of_the_contract_names_code_and_a_test_that_exist():
    rows = re.findall(
        r"\| `(\S+)::(\w+)` \| `(\S+)::(\w+)` \|", (ROOT / "docs/contract.md").read_text(encoding="utf-8")
    )
    assert len(rows) > 30
    for source, name, test_file, test in rows:
        assert re.search(rf"(def|class) {name}\b|^{name} =", (ROOT / "publisher" / source).read_text(), re.MULTILINE)
        assert f"def {test}(" in (ROOT / "tests" / test_file).read_text(encoding="utf-8"), test
