"""How an object shows itself in a notebook.

The HTML is made in `reports`, far above the objects that it describes. So they name their function, as a registry does,
and it is imported only when a notebook asks for it.
"""

from pkgutil import resolve_name


def html_of(shown: object, function: str) -> str:
    """For an object's `_repr_html_`. `function` is a name in `reports/notebook_views.py`, or else `module:name`."""
    return str(resolve_name(function if ":" in function else f"mark1.reports.notebook_views:{function}")(shown))
