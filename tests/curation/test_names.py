import random

import pytest

from publisher.curation.names import similar_names


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Acme Widgets", "ACME WIDGETS, Inc.", True),
        ("Société Lumière S.A.", "Societe Lumiere", True),
        ("Kranz GmbH & Co. KG", "Kranz GmbH", True),
        ("Ott und Sohn e.V.", "Ott & Sohn", True),
        ("Marsh & Reed", "Marsh and Reed Ltd", True),
        ("University of Eastmere", "Eastmere University", True),
        ("Norvane Shipyards", "Morvane Shipyards", True),
        ("School District 12", "School District 13", False),
        ("Corvane Foods", "Corvane Health", False),
        ("", "", False),
        ("Ltd", "Inc.", False),
    ],
)
def test_names_are_alike_despite_form_and_slips_but_not_despite_numbers(first, second, alike):
    assert list(similar_names({"b": first, "a": second}, 90)) == [("a", "b")] * alike


def test_a_slip_at_any_place_is_found_among_many_names_in_any_order():
    draw = random.Random(1)
    names = {f"a{number}": "".join(draw.choices("abcdefgh", k=20)) for number in range(5000)}
    names |= {f"b{at}": names[f"a{at}"][:at] + "z" + names[f"a{at}"][at + 1 :] for at in range(20)}
    found = similar_names(names, 90)
    assert set(found) == {(f"a{at}", f"b{at}") for at in range(20)}
    assert similar_names(dict(reversed(names.items())), 90) == found


def test_many_copies_of_one_name_do_not_give_every_pair():
    assert len(similar_names({f"{number:04}": "Self-employed" for number in range(1000)}, 90)) < 3000
