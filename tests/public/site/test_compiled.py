"""A template that was compiled by an earlier command renders as one that is compiled now."""

import sys

import pytest
from jinja2 import DictLoader, Environment

from publisher.public.site.compiled import CompiledTemplates


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", None)
    (file := tmp_path / "pages.py").write_text("one way")
    return file


def rendered(set_up, template="{{ name }}", autoescape=True):
    loader, kept = DictLoader({"page": template}), CompiledTemplates(set_up)
    return Environment(loader=loader, bytecode_cache=kept, autoescape=autoescape).get_template("page").render(name="<")


def test_a_change_to_a_template_or_to_its_set_up_is_noticed(set_up):
    assert rendered(set_up, autoescape=False) == "<"
    set_up.write_text("another way")
    assert rendered(set_up) == "&lt;"
    assert rendered(set_up, "{{ name }}!") == "&lt;!"


def test_a_damaged_file_is_passed_over(set_up):
    rendered(set_up)
    (kept,) = (set_up.parent / "__pycache__").iterdir()
    kept.write_bytes(kept.read_bytes()[:20])
    assert rendered(set_up) == "&lt;"


def test_it_needs_no_folder_to_write_to(set_up):
    (set_up.parent / "__pycache__").touch()
    assert rendered(set_up) == "&lt;"
