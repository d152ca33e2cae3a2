"""The docs, held to the product."""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from publisher.cli.main import publish
from tests.simulator import Team, population

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_release_guide_runs_as_written(tmp_path, monkeypatch):
    team = Team.start(tmp_path, approvers=False)
    team.export(population())
    script = "".join(blocks("docs/releasing.md", "sh")).replace("ssh-keygen ", "ssh-keygen -N '' ")
    monkeypatch.setenv("PUBLISH_VAULT", str(team.vault))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    subprocess.run(["sh", "-e", "-c", script], cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    assert (team.root / "site/releases/2024-q1/index.html").is_file()

    example = {}
    with contextlib.chdir(team.root):
        exec(blocks("docs/releasing.md", "python")[0], example)
    assert example["summary"].figures.published == 15


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_command_and_option_on_a_page_exists(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / target).exists(), target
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
