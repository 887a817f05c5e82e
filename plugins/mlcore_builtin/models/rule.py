from typing import Annotated, Any

import mlcore


@mlcore.traits(tasks=["classification"], thread_safe=True)
def rule(
    context: mlcore.Context,
    feature: Annotated[
        int | str | None, "a column's name or position; by default the highest ANOVA F"
    ] = None,
    rules: Annotated[
        str | list[str] | None, "your own, tried in order: 'x0 <= 2.5 and x1 > 0 -> yes; no'"
    ] = None,
) -> Any:
    """The nearest class mean on one feature, or rules that you write."""
    from mlcore_builtin.estimators.nearest_mean import NearestMean
    from mlcore_builtin.estimators.written_rules import WrittenRules

    schema = context.schema
    if rules is None:
        return NearestMean(feature, schema.columns, schema.classes)
    if feature is not None:
        raise mlcore.InputError(
            f"model.feature={feature} has no effect on written rules: give feature or rules."
        )
    return WrittenRules(rules, schema.columns, schema.classes, dict(schema.categories))
