import json

import pytest

from publisher.errors import InputError
from publisher.screening.evaluation import evaluate
from tests.screening.screens import screen_for

ACME = [0, 4, "ORGANIZATION"]
DOCUMENTS = {
    "no_measured_leak": ("Acme left", [ACME]),
    "partly_masked": ("Acme East left", [[0, 9, "ORGANIZATION"]]),
    "unmasked": ("Acme East and Jo", [[0, 9, "ORGANIZATION"], [14, 16, "PERSON"]]),
    "blocked_conflict": ("Acme@mail.example", [ACME]),
    "blocked_failure": ("Acme crash", [ACME]),
    "incomplete": ("Acme \ufffd", [ACME]),
}


def screen(text):
    if "crash" in text:
        raise RuntimeError(text)
    return screen_for(["Acme"])(text)


def evaluated(folder, *documents, screen=screen):
    path = folder / "labelled.jsonl"
    path.write_text("".join(json.dumps({"text": text, "spans": spans}) + "\n" for text, spans in documents))
    return evaluate(path, screen)


@pytest.mark.parametrize("outcome", DOCUMENTS)
def test_a_document_gets_exactly_one_outcome(tmp_path, outcome):
    assert evaluated(tmp_path, DOCUMENTS[outcome]).outcomes == dict.fromkeys(DOCUMENTS, 0) | {outcome: 1}


def test_a_screen_that_reports_its_failure_is_counted_as_failed(tmp_path):
    broken = screen_for(subjects=None)
    assert evaluated(tmp_path, ("Hello", []), screen=broken).outcomes["blocked_failure"] == 1


def test_a_document_without_a_candidate_counts_as_missed_and_never_as_a_success(tmp_path):
    harmless = [("Hello", []), ("Acme", []), ("crash", [])]
    report = evaluated(tmp_path, *DOCUMENTS.values(), *harmless).as_json()
    assert {name: (rate["part"], rate["whole"]) for name, rate in report["rates"].items()} == {
        "availability": (5, 9),
        "leaked": (2, 3),
        "leaked_or_blocked": (5, 6),
        "false_alarms": (2, 3),
        "stray_findings": (1, 4),
    }
    everything, returned = report["scores"]["all_documents"], report["scores"]["returned_candidates"]
    counts = {"correct": 1, "found": 4, "precision": 1 / 4}
    assert everything["organization"] == counts | {"labelled": 6, "recall": 1 / 6, "f1": 2 / 10}
    assert returned["organization"] == counts | {"labelled": 3, "recall": 1 / 3, "f1": 2 / 7}
    assert everything["person"] == {"correct": 0, "found": 0, "labelled": 1, "precision": None, "recall": 0, "f1": 0}


def test_a_mask_of_another_category_stops_the_leak_but_scores_nothing(tmp_path):
    evaluation = evaluated(tmp_path, ("Acme", [[0, 4, "PERSON"]]))
    assert evaluation.outcomes["no_measured_leak"] == 1
    assert evaluation.scores["all_documents"]["all categories"].correct == 0


def test_the_report_holds_none_of_the_text(tmp_path):
    evaluation = evaluated(tmp_path, *DOCUMENTS.values())
    assert "availability: 3 of 6 (50.0%)" in evaluation.lines()
    assert "Acme" not in json.dumps(evaluation.as_json()) + "".join(evaluation.lines())


def test_a_file_saved_on_windows_with_more_keys_reads_the_same(tmp_path):
    path = tmp_path / "windows.jsonl"
    path.write_bytes('\ufeff{"id": 7, "text": "Acme\u2028left", "spans": [[0, 4, "ORGANIZATION"]]}\r\n\r\n'.encode())
    assert evaluate(path, screen) == evaluated(tmp_path, DOCUMENTS["no_measured_leak"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no documents"),
        (b'{"text": "a", "spans": []}\nsecret', "line 2"),
        (b'{"text": "secret"}', r"line 1: \$\.spans"),
        (b'{"text": "secret", "spans": [[0, 7, "PERSON"]]}', "line 1.*cover some of the text"),
        (b'{"text": "secret", "spans": [[3, 2, "PERSON"]]}', "line 1.*cover some of the text"),
        (b'{"text": "secret \xff", "spans": []}', "save it as UTF-8"),
    ],
)
def test_a_bad_file_is_refused_by_its_line_without_its_text(tmp_path, content, message):
    path = tmp_path / "bad.jsonl"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message) as refusal:
        evaluate(path, screen)
    assert "secret" not in str(refusal.value).removeprefix(str(path))
