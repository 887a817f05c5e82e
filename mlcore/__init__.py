"""Tracked classical machine-learning experiments from one line.

`__init__.pyi` lists the public API. Each name is imported on first use, so that a command pays
only for what it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
