"""Every stored document as a strict, frozen model, with its JSON form and its digest."""
