"""The commands. A subcommand is a module whose `command` function declares its arguments."""
