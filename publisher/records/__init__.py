"""Export in, people out."""
