"""The main job, from an export to the site."""

from tests.simulator import population

EVERYTHING = ["100-249", "25-49_percent", "25-49_percent", "25-49_percent", "50-74_percent"]


def test_a_release_reaches_the_site_only_with_its_second_signature(ready):
    ready.draft("q1", population())
    assert ready.figures("q1")["north"] == EVERYTHING
    ready.sign("q1", "publication")
    ready.run("build")
    assert not (ready.root / "site/releases/q1").exists()
    assert "awaiting approval: privacy" in ready.run("verify")

    ready.sign("q1", "privacy")
    approver = ready.without_vault()
    approver.run("build")
    assert (ready.root / "site/releases/q1/index.html").is_file()
    assert "awaiting" not in approver.run("verify")


def test_enough_change_is_published_again(drafted):
    assert drafted.figures("q2")["north"] == ["250-499", *EVERYTHING[1:]]
