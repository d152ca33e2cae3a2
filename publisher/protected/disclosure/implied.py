"""Figures that follow exactly from other figures, and so give a reader nothing more.

A metro of 300 is split in three, and nobody else changes. The third part is the old count less the other two. No
witness notices that combination, and rightly so: nobody adds anything to it.
"""

import numpy as np

from publisher.protected.disclosure.cells import ELSEWHERE, WHOLE
from publisher.protected.disclosure.combinations import Combinations, Figure, all_combinations
from publisher.protected.disclosure.contributions import Quantity, contributions, random_marks
from publisher.protected.disclosure.quorum import Quorum, WitnessGroup
from publisher.protected.disclosure.spans import Population
from publisher.protected.disclosure.sums import Mask

# Here it only matters whether anyone notices at all.
_SOMEONE, _ANYONE = WitnessGroup(1, {}), Quorum(1)


def unnoticed(combinations: Combinations) -> list[Figure]:
    """The figures of the combinations that no witness notices at all."""
    left = Combinations(combinations.figures, [(form, _SOMEONE) for form in combinations.groups], _ANYONE)
    left.narrow()
    return list(left.figures)


def implied(population: Population, proved: Mask, quantity: Quantity, figures: list[Figure]) -> list[Figure]:
    """Those of these figures that follow from the later ones in the list, and from the `proved` retained ones."""
    past, present = population.past, population.present
    new = np.zeros(proved.shape[1:], bool)
    new.flat[figures] = True
    # Only the cells that their people have been in can help, each with its latest entry.
    rows = new.any(axis=1) | new[WHOLE].any()
    concerned = population.any_of(np.zeros(len(past), bool), rows.take(present.cell))
    rows[past.cell[concerned.take(past.person)]] = True
    rows[ELSEWHERE] = rows[WHOLE]
    latest = proved & (proved[::-1].cumsum(axis=0)[::-1] == 1)
    known = np.concatenate([proved & (latest.any(axis=2) & rows)[..., None], [new]])

    # Everyone who adds to any of those figures has a say, through one person of their atom.
    persons = population.any_of(rows.take(past.cell), rows.take(present.cell))
    people = contributions(population.spans_of(persons), quantity)
    atom = people.atoms(people.marked(random_marks(known))).atom
    forms = people.forms(np.unique(atom, return_index=True)[1], known)
    empty = all_combinations(
        [proved.size + figure for figure in figures], [(form, _SOMEONE) for form in forms], _ANYONE
    )
    empty.narrow()
    # What is left are the combinations to which nobody adds anything. Each gives one of its figures from the others.
    found = []
    for figure in figures:
        if form := empty.figures.get(proved.size + figure):
            found.append(figure)
            empty.cancel(form)
    return found
