"""What a saved machine holds besides its arrays."""

from typing import Annotated, Any

from pydantic import Field

from mark1.core.input_reading import Reading
from mark1.core.labels import Label
from mark1.core.npz_container import Archive
from mark1.core.training import Bookmark
from mark1.errors import InputError
from mark1.settings.document import Document
from mark1.settings.model import Model, validate


class Header(Model):
    format: int
    version: str
    config: dict[str, Any]
    seed: int
    classes: list[Label]
    presentations: int
    time_us: int
    bookmark: Bookmark
    reading: Annotated[Reading, Field(discriminator="kind")] | None
    notes: dict[str, Any]


def read_header(saved: Archive) -> Header:
    header = validate(Header, Document(saved.header))
    if not (0 <= header.bookmark.place < max(1, header.bookmark.size) and header.bookmark.passes < 2**62):
        raise InputError("damaged: its place in the lesson is impossible")
    if not (0 <= header.presentations < 2**62 and 0 <= header.time_us < 2**200):
        raise InputError("damaged: its clock is impossible")
    if len(set(map(str, header.classes))) < len(header.classes):
        raise InputError("damaged: its classes are repeated")
    return header
