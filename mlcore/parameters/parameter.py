"""What an annotation may say about a parameter beyond its type."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

Kind: TypeAlias = Literal["dataset", "features", "model", "evaluator"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Parameter:
    """Help and bounds for a parameter: `k: Annotated[int, Parameter("voters", minimum=1)] = 5`."""

    help: str = ""
    minimum: float | None = None
    maximum: float | None = None
    above: float | None = None
    """An exclusive minimum."""
    one_pass: bool = False
    """A sweep hands all values to the model together; see `PredictsVariants`."""
    names_component: Kind | None = None
    """The value is a component of this kind, or a list of them: a name, or a mapping with one."""
    names_class: bool = False
    """The value names a class to import. From a stored run, only a trusted package's is taken."""
