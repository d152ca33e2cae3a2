"""Evidence about organizations and protocols, turned into suggestions that two people may sign."""
