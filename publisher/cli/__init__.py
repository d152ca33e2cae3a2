"""The `publish` command. It parses arguments and prints; each command imports its workflow only when it runs."""
