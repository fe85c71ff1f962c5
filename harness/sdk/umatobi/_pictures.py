"""A game's `picture()`: checked for the harness, and as rows of text for `practice`."""

from __future__ import annotations

import reprlib

from . import FIRST, SECOND, Cell, Game, Picture
from ._course import Fault


def of(position: Game) -> Picture | None:
    """A game may have that name for something of its own, such as a text."""
    draw = getattr(position, "picture", None)
    code = getattr(draw, "__code__", None)
    if not (draw and code) or code.co_argcount - len(draw.__defaults__ or ()) > 1:
        return None
    picture = draw()
    return picture if isinstance(picture, Picture) else None


def described(picture: Picture) -> dict[str, object]:
    if picture.shape not in ("square", "hex"):
        raise Fault(f'has a picture of the shape {picture.shape!r}; make it "square" or "hex"', "picture")
    rows = [[cell if cell is None else described_cell(cell) for cell in row] for row in picture.rows]
    labels = {"column_labels": picture.column_labels, "row_labels": picture.row_labels}
    return {"rows": rows, **labels, "shape": picture.shape, "caption": str(picture.caption)}


def described_cell(cell: object) -> dict[str, object]:
    if not isinstance(cell, Cell):
        remedy = "make each a `umatobi.Cell`, or None for a hole"
        raise Fault(f"has {reprlib.repr(cell)} among the cells of its picture; {remedy}", "picture")
    if cell.seat not in (None, FIRST, SECOND):
        remedy = "make it umatobi.FIRST, umatobi.SECOND or None"
        raise Fault(f"has a cell whose seat is {reprlib.repr(cell.seat)}; {remedy}", "picture")
    parts: dict[str, object] = {"text": str(cell.text)} if cell.text != "" else {}
    if cell.seat is not None:
        parts["seat"] = int(cell.seat)
    if cell.name is not None:
        parts["name"] = str(cell.name)
    return parts


def as_grid(picture: Picture) -> list[list[str]]:
    """The cells with their labels. A piece without a text is A or B, by its seat."""

    def text(cell: Cell | None) -> str:
        return "" if cell is None else str(cell.text) or ("." if cell.seat is None else "AB"[cell.seat])

    rows = [[text(cell) for cell in row] for row in picture.rows]
    corner = [""] if picture.row_labels else []
    for row, label in zip(rows, picture.row_labels):
        row.insert(0, label)
    return ([corner + picture.column_labels] if picture.column_labels else []) + rows
