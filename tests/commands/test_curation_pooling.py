import json
import shutil
import sys
from importlib.util import find_spec

import pytest

from publisher.documents.base import dump
from publisher.documents.spending import Charge, Spending
from publisher.public.chain.register import open_register
from publisher.public.chain.signatures import sign
from publisher.public.chain.spending import RECORD, spending_faults
from tests.curation.teams import OFFERED, REQUIRED, counts, curating, sent, tally
from tests.simulator import ORGANIZATIONS, write_table

needs_opendp = pytest.mark.skipif(not find_spec("opendp"), reason="needs the dp extra")
COHORT = ORGANIZATIONS[:5]


def set_pooling(team, **changes):
    with team.editing("content_registry/policy.json") as policy:
        policy["pooling"] |= changes


@pytest.fixture(scope="module")
def prepared(stages, tmp_path_factory):
    """With a budget for two releases."""
    team = curating(stages["ready"].copy(tmp_path_factory.mktemp("pooling") / "team"))
    set_pooling(team, enabled=True, epsilon="4")
    team.run("pool", "allow", *COHORT, "org-child")
    team.approve("registry")
    team.commit()
    return team


@pytest.fixture
def team(prepared, tmp_path):
    return prepared.copy(tmp_path / "team")


def arguments(team, name, cohort=COHORT):
    return ["pool", "run", name, *(sent(team, one) for one in cohort)]


def refusal(team, *words):
    """What a command says, once it is seen to have written nothing."""
    before = team.files(), (team.vault / "vault.sqlite").read_bytes()
    said = team.run(*words, status=1)
    assert (team.files(), (team.vault / "vault.sqlite").read_bytes()) == before
    return said


def budget(team):
    return json.loads(team.run("budget", "--json").splitlines()[-1])


def faults(team, base=None):
    with open_register(team.root) as register:
        return " ".join(spending_faults(register, base))


def test_pooling_starts_off_with_an_empty_allow_list(ready):
    assert "Pooling is off" in refusal(ready, *arguments(ready, "q1"))
    set_pooling(ready, enabled=True)
    ready.approve("registry")
    assert "allow list" in refusal(ready, *arguments(ready, "q1"))


def test_a_budget_that_the_privacy_approver_has_not_signed_is_not_spent(team):
    set_pooling(team, epsilon="3")
    team.sign("registry", "publication")
    assert "privacy approver" in refusal(team, *arguments(team, "q1"))


@pytest.mark.parametrize(
    ("cohort", "why"),
    [
        (COHORT[:4], "at least 5"),
        ([*COHORT[:4], "org-9"], "on the allow list"),
        ([*COHORT[:4], "ORG-0"], "one file for each"),
        ([*COHORT[:4], "org-child"], "one file for each"),
    ],
)
def test_five_different_allowed_organizations_must_contribute(team, cohort, why):
    assert why in refusal(team, *arguments(team, "q1", cohort))


@needs_opendp
def test_an_organization_that_has_become_a_test_one_no_longer_counts(team):
    rows = [{"organization_id": one, "test": one == "org-4"} for one in ORGANIZATIONS]
    team.run("revise", "--organizations", write_table(team.home / "organizations.csv", rows))
    team.approve("registry")
    assert "not a test one" in refusal(team, *arguments(team, "q1"))


def test_pooling_needs_the_safe_sampler_but_the_budget_does_not(team, monkeypatch):
    monkeypatch.setitem(sys.modules, "opendp.prelude", None)
    assert "dp extra" in refusal(team, *arguments(team, "q1"))
    assert budget(team)["releases_left"] == 2
    said = team.run("-C", team.home, "budget", "--sigma", "2", "--releases", "12", "--json")
    assert round(json.loads(said)["epsilon"], 3) == 10.615


@pytest.mark.parametrize("sigma", ["0", "-1", "nan", "inf"])
def test_a_forecast_needs_real_noise(team, sigma):
    assert "sigma" in team.run("budget", "--sigma", sigma, "--releases", "1", status=2)


@needs_opendp
def test_one_file_that_fails_the_scrub_stops_the_release(team):
    drifted = sent(team, "org-4", counts(tally(), transformation_version="decision_counts_v0"))
    assert "scrub" in refusal(team, *arguments(team, "q1", COHORT[:4]), drifted)


def test_the_allow_list_is_public_only_as_pseudonyms_and_its_counts_are_only_pooled(team):
    assert b"org-" not in b"".join(team.files().values())
    assert "'org-2' 'Borealis'" in team.run("pool", "show")
    assert "only `publish pool run`" in refusal(team, "curate", "--counts", sent(team, "org-2"))
    team.run("pool", "allow", "org-test", status=2)
    team.run("pool", "allow", "--remove", "org-2")
    assert "org-2" not in team.run("pool", "show")


@pytest.mark.parametrize("change", [{"epsilon": "4.000001"}, {"delta": "2e-7"}])
def test_no_revision_raises_the_budget(team, change):
    set_pooling(team, **change)
    assert "looser" in team.run("revise", status=2)


def test_pooled_counts_are_clipped_and_feed_suggestions_and_only_the_charge_is_public(team, monkeypatch):
    monkeypatch.setattr("publisher.curation.pooling.noise.safe_sampler", lambda pooling: list)
    monkeypatch.setattr("publisher.curation.pooling.noise.scale", lambda pooling: 1)
    before = team.files()
    team.run(*arguments(team, "q1"))
    assert f"{OFFERED} {REQUIRED} high accepted 100 100" in team.run("pool", "show", "q1")
    assert f"pending   {OFFERED} substitutes_for {REQUIRED}: pooled decisions (q1)" in team.run("curate")
    assert {path for path, data in team.files().items() if before.get(path) != data} == {
        RECORD,
        ".publish-stamp",
    }
    assert budget(team.without_vault())["rho_by_key"] == {"reviewer_decisions": "0.125"}
    events = [line for line in team.run("log").splitlines() if "receive-counts" in line or " charge " in line]
    assert ["organization=" in line for line in events] == [True] * 5 + [False]


@needs_opendp
def test_a_release_is_noisy_and_never_drawn_again(team):
    team.run(*arguments(team, "q1"))
    shown = team.run("pool", "show", "q1")
    assert sum(line.endswith(" 0 0") for line in shown.splitlines()) < 10  # 53 of the 54 would, without noise
    assert "never drawn again" in refusal(team, *arguments(team, "Q1"))
    assert team.run("pool", "show", "Q1") == shown


def test_the_charge_is_kept_before_any_noise_is_drawn(team, monkeypatch):
    monkeypatch.setattr("publisher.curation.pooling.noise.safe_sampler", lambda pooling: lambda vector: 1 / 0)
    team.run(*arguments(team, "q1"), status=1)
    assert budget(team)["releases"] == budget(team.without_vault())["releases"] == 1
    assert "never drawn again" in refusal(team, *arguments(team, "q1"))


@needs_opendp
def test_neither_a_new_budget_key_nor_a_new_service_key_nor_an_older_vault_overspends(team):
    team.run("backup", team.home / "backup.age")
    team.run(*arguments(team, "q1"))
    team.run(*arguments(team, "q2"))
    assert "exceed" in refusal(team, *arguments(team, "q3"))
    shutil.rmtree(team.vault)
    team.run("restore", team.home / "backup.age")
    assert "stale" in refusal(team, *arguments(team, "q3"))
    team.run("recover", "--accept-loss")
    set_pooling(team, budget_key="fresh")
    team.run("rotate-key")
    team.approve("registry")
    assert "exceed" in refusal(team, *arguments(team, "q3"))
    assert not faults(team, "HEAD")


@needs_opendp
def test_a_record_that_is_rolled_back_is_noticed_and_the_ledger_still_counts(team):
    team.run(*arguments(team, "q1"))
    team.commit()
    team.git("checkout", "HEAD~1", "--", ".")
    assert "lacks a charge" in faults(team, "HEAD")
    assert "lacks a charge" in team.run("budget")
    team.run(*arguments(team, "q2"))
    assert [charge["name"] for charge in team.read(RECORD)["charges"]] == ["q1", "q2"]


@pytest.mark.parametrize("damage", ["deleted", "emptied", "edited", "signed by another key"])
def test_a_damaged_record_never_reads_as_nothing_spent(team, damage):
    path = team.root / RECORD
    record = Spending.model_validate_json(path.read_bytes())
    if damage == "deleted":
        path.unlink()
    elif damage == "emptied":
        path.write_bytes(b"")
    else:
        edit = {"charges": (Charge(name="q1", budget_key="key", rho="0", nonce="0" * 32),)}
        forgery = {"signature": sign(team.key("outsider"), "service", record.message).decode()}
        path.write_bytes(dump(record.model_copy(update=edit if damage == "edited" else forgery)))
    assert RECORD in faults(team)
    assert RECORD in refusal(team, "pool", "allow", "org-9")


@needs_opendp
def test_processes_that_share_a_vault_cannot_overspend_from_two_checkouts(team):
    other = team.copy(team.home.with_name("other"))
    other.vault = team.vault
    commands = [(one, arguments(one, f"q{number}")) for number, one in enumerate([team, other, team, other])]
    running = [one.spawn(*words) for one, words in commands]
    said = [process.communicate(timeout=120)[0] for process in running]
    assert sorted(process.returncode for process in running) == [0, 0, 1, 1], said
    assert sum("exceed" in one for one in said) == budget(team)["releases"] == 2


def test_one_file_cannot_stand_for_two_organizations(team):
    *words, last = arguments(team, "q1")
    again = f"{last.partition('=')[0]}={words[-1].partition('=')[2]}"
    assert "The same file is given twice" in refusal(team, *words, again)
