"""The page that every report extends, and the pictures inside it."""

import base64
from functools import cache
from typing import Any

import jinja2

from mark1.version import __version__
from mark1.wording import counted, percent


def render(template: str, **values: Any) -> str:
    """A template of this folder, filled in. Every value is escaped unless it is `Markup`, as a plot's SVG is."""
    return _environment().get_template(template).render(version=__version__, **values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(png=png_address, percent=percent, count="{:,}".format, counted=counted)
    return environment


def png_address(picture: bytes) -> str:
    """A PNG file as an address that holds the picture itself."""
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}"
