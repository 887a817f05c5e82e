import mlcore


@mlcore.traits(thread_safe=True)
def auto(context: mlcore.Context) -> mlcore.Use:
    """`standard` when scale matters to the model and the columns differ in unit, else `raw`."""
    return mlcore.Use("standard" if context.scale_matters and context.schema.mixed_units else "raw")
