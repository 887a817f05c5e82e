from typing import Annotated

from mlcore.commands.suggestions import complete
from mlcore.errors import InputError, suggest
from mlcore.system.terminal import show

# Each script hands the line, up to the cursor, back to this command.
_SCRIPTS = {
    "bash": r"""_mlcore() {
    local line=${COMP_LINE:0:COMP_POINT} word
    # Bash replaces only what follows the last = or :, which it passes as $2.
    local kept=${line##*[[:space:]]}
    kept=${kept%"$2"}
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("${word#"$kept"}")
    done < <(mlcore completion bash "line=$line" 2>/dev/null)
    if [[ ${#COMPREPLY[@]} == 1 && $COMPREPLY == *[=.] ]]; then compopt -o nospace; fi
}
complete -o default -F _mlcore mlcore""",
    "zsh": r"""_mlcore() {
    local line="${words[1,CURRENT-1]} $PREFIX"
    local -a found=(${(f)"$(mlcore completion zsh "line=$line" 2>/dev/null)"})
    if (( $#found )); then
        compadd -Q -S '' -- ${(M)found:#*[=.]}
        compadd -Q -- ${found:#*[=.]}
    else
        compset -P '*='
        _files
    fi
}
compdef _mlcore mlcore""",
    "fish": r"""function __mlcore_words
    set -l line (commandline -cp)
    mlcore completion fish "line=$line" 2>/dev/null | string match -r '.+'
    # An unknown command gets file names, also after an = sign.
    or complete -C "__mlcore_files "(commandline -ct)
end
complete -c mlcore -f -a '(__mlcore_words)'""",
}


def command(
    shell: str,
    /,
    *,
    line: Annotated[str | None, "print the completions of this command line instead"] = None,
) -> int:
    """Print the completion script for bash, zsh or fish. Load it in the shell's start-up file:

    bash   eval "$(mlcore completion bash)"
    zsh    eval "$(mlcore completion zsh)"     (after compinit)
    fish   mlcore completion fish | source
    """
    if shell not in _SCRIPTS:
        raise InputError(f"There is no completion for {shell}. {suggest(shell, _SCRIPTS)}")
    for text in [_SCRIPTS[shell]] if line is None else complete(line):
        show(text)
    return 0
