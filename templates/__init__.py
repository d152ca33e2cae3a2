"""Templates for the site and for a new register."""
