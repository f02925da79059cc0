"""The `arheadline` command: one module a subcommand."""
