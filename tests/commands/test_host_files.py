"""Files for the site's host are signed with a revision, and copied to the top of the site."""

import pytest

FILES = {
    "CNAME": b"register.example.org\n",
    ".nojekyll": b"",
    "_headers": b"/*\n  Cache-Control: public, max-age=600\n  Strict-Transport-Security: max-age=31536000\n",
    "robots.txt": b"User-agent: *\r\nAllow: /\r\nCrawl-delay: 10\r\n",
    ".well-known/security.txt": b"Contact: mailto:security@example.org\nExpires: 2030-01-01T00:00:00Z\n",
}


def put(team, files):
    for name, data in files.items():
        path = team.root / "content_registry/host" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


@pytest.fixture
def hosted(released):
    put(released, FILES)
    released.run("revise")
    released.approve("registry")
    released.run("build")
    return released


def test_they_reach_the_site_only_once_two_people_have_signed(released):
    put(released, FILES)
    assert "host/CNAME" in released.run("verify", status=1)
    released.run("revise")
    assert "register.example.org" in released.run("diff")
    released.sign("registry", "privacy")
    released.run("build")
    assert not (released.root / "site/CNAME").exists()
    released.sign("registry", "publication")
    released.run("build")
    assert {f"site/{name}": data for name, data in FILES.items()}.items() <= released.files("site").items()


def test_git_carries_them(hosted):
    hosted.commit()
    hosted.git("clean", "-fdx")
    hosted.run("verify", "--base", "main")


@pytest.mark.parametrize("folder", ["site", "content_registry/revisions/0002/host"])
def test_a_changed_copy_is_tampering(hosted, folder):
    (hosted.root / folder / "CNAME").write_bytes(b"elsewhere.example.org\n")
    assert f"{folder}/CNAME has changed" in hosted.run("verify", status=1)


def test_a_revision_takes_one_off_the_site_and_a_discarded_one_does_not(hosted):
    before = hosted.files("content_registry")
    (hosted.root / "content_registry/host/CNAME").unlink()
    hosted.run("revise")
    hosted.run("discard", "registry")
    assert hosted.files("content_registry") == before
    (hosted.root / "content_registry/host/CNAME").unlink()
    hosted.approve("registry")
    hosted.run("build")
    hosted.run("verify")
    assert not (hosted.root / "site/CNAME").exists()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("index.html", b"<p>Hello", "takes only these files: CNAME"),
        ("releases/q1/figures.csv", b"a,b", "takes only these files"),
        ("_redirects", b"/ /elsewhere 200", "takes only these files"),
        ("CNAME", "example.org".encode("utf-16"), "plain ASCII"),
        ("robots.txt", b"#" * 20_000, "larger than the limit"),
    ],
)
def test_none_can_replace_a_page_or_be_unreadable(released, name, data, message):
    put(released, {name: data})
    assert message in released.run("revise", status=2)


def test_their_text_goes_through_the_screen(released):
    put(released, {"robots.txt": b"# Ask org-3 first\n"})
    assert "host.robots.txt: line 1" in released.run("revise", status=1)


def test_a_register_from_version_1_takes_them(version_1):
    version_1.sign("q3", "publication")
    put(version_1, FILES)
    version_1.approve("registry")
    version_1.run("build")
    version_1.commit()
    version_1.git("clean", "-fdx")
    version_1.run("verify")
    assert (version_1.root / "site/CNAME").read_bytes() == FILES["CNAME"]


def test_at_a_terminal_discarding_a_revision_asks_before_it_deletes_new_files(released):
    put(released, FILES)
    added = released.root / "content_registry/host/CNAME"
    assert "deletes new files" in released.answering(b"n\n", "discard", "registry")
    assert added.exists()
    assert "again as it was last approved" in released.answering(b"y\n", "discard", "registry")
    assert not added.exists()
