from hypothesis import example, given, settings
from hypothesis import strategies as st

from publisher.protected.arrays import strings
from publisher.protected.tables.distinct import distinct


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.text("ab\0é", max_size=3) | st.text("ab", min_size=7, max_size=40), min_size=2))
@example(["", "", ""])
@example(["x", *("a" * 70 + differing + "a" * 30 for differing in "bcb")])
def test_each_text_is_kept_once_in_the_order_of_its_first_occurrence(texts):
    values, codes = distinct(strings(texts)[1:])
    assert values.to_pylist() == list(dict.fromkeys(texts[1:]))
    assert [values[code].as_py() for code in codes.tolist()] == texts[1:]


def test_twins_are_found_however_far_apart_in_a_long_column():
    texts = [f"{at % 50_000}" * (1 + at % 5) for at in range(120_000)]
    values, codes = distinct(strings(texts))
    assert values.to_pylist() == list(dict.fromkeys(texts))
    assert values.take(codes).to_pylist() == texts
