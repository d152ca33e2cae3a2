"""What each command does, as the list of its steps. These functions print nothing."""
