"""The commands. A subcommand is a module whose `command` function declares its arguments."""

COMMANDS = {
    "explore": "describe a dataset, in the terminal and as explore.html",
    "report": "write report.html for a run or a sweep",
    "compare": "rank runs and say which differences are real",
    "runs": "list the stored runs and sweeps",
    "show": "print a stored run or sweep again",
    "predict": "apply a saved model to new rows",
    "rerun": "repeat a stored run and say whether it reproduces",
    "ui": "start the MLflow UI",
    "sync": "send MLflow the stored runs that it lacks",
    "plugins": "list every component with its parameters",
    "new-plugin": "create a plugin project",
    "completion": "print a shell completion script",
}
