"""The checks of text, pictures, plain files and answers, and a user's own."""

import re
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, PositiveInt, model_validator

from wgym_desktop.catalog.checks import sizes
from wgym_desktop.catalog.checks.base import (
    CheckSpec,
    Edit,
    Encoding,
    FieldError,
    FileSpec,
    Setting,
    Text,
    Texts,
    Tolerant,
    beside_task,
    given,
    refusing,
)
from wgym_desktop.checkers import answer, image_file, own_function, plain_file, text_file
from wgym_desktop.checkers.comparing import is_number
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.facts import FactPath
from wgym_desktop.model.task import Check


def _pattern_problem(pattern: str) -> str | None:
    import regex

    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError) as error:
        return f"not a regular expression: {error}"
    return None


def _colour(text: object) -> tuple[int, ...]:
    from PIL import ImageColor

    try:
        red, green, blue, *alpha = ImageColor.getrgb("#0000" if text == "transparent" else str(text))
    except ValueError:
        raise ValueError(f'{text!r} is not a colour such as "#ff8800", "navy" or "transparent"') from None
    return tuple(min(255, each) for each in (red, green, blue, *(alpha or [255])))


def _size(value: object) -> object:
    return re.split(r"\s*[xX×]\s*", value) if isinstance(value, str) else value


def _reported(value: object) -> float | str:
    if is_number(value) or (isinstance(value, str) and value.strip()):
        return value
    raise ValueError("must be a number, or a text in quotes")


def _function_problem(text: str) -> str | None:
    if not re.fullmatch(r".+\.py:\w+", text):
        return 'must name a file and a function, as in "checks.py:totals_add_up"'
    if text.startswith("task.py:"):
        return "task.py builds a whole task; call this file something else, such as checks.py"
    return beside_task(text)


class TextCheck(Tolerant, FileSpec):
    """A text file is, has or lacks some text. A guard with none of these keeps it as at the start."""

    goals = ("equals", "lines", "contains", "lacks", "regex")
    formats = ("text_file",)

    type: Literal["text"]
    equals: Annotated[str, Field(coerce_numbers_to_str=True)] | None = None
    """The whole text."""
    lines: Texts = ()
    """Whole lines that it has, anywhere."""
    contains: Texts = ()
    """One text or several that it has."""
    lacks: Texts = ()
    """One text or several that it does not have."""
    regex: Annotated[str, Field(min_length=1), refusing(_pattern_problem)] | None = None
    """A regular expression that matches somewhere. ^ and $ are the ends of a line."""
    encoding: Encoding = "UTF-8"
    """Such as cp1252 or utf-16."""

    def _excess(self, path: Path, setting: Setting) -> str | None:
        return None if given(self.equals) else sizes.text_excess(path, b"\n", "lines")

    def build(self, setting: Setting) -> Check:
        text = text_file.Text(self.file, self.encoding, self.tolerance)
        if not self.model_fields_set.intersection(self.goals):
            return text.unchanged()
        return text.holds(self.equals, self.lines, self.contains, self.lacks, self.regex)

    def claims(self, edit: Edit) -> Iterable[FactPath]:
        from wgym_desktop.checkers.text_file.claims import claimed

        if self.equals is not None:
            return [()]
        text = text_file.Text(self.file, self.encoding, self.tolerance)
        now, before = text.read(edit.now), text.read(edit.start)
        found = {
            line
            for each in (now, before)
            for line in text.lines_with(each, self.lines, (*self.contains, *self.lacks), self.regex)
        }
        return claimed(now.split("\n"), before.split("\n"), found)


class ImageCheck(FileSpec):
    """A picture has a size, format or colour, or is like another. A guard may give none."""

    goals = ("size", "format", "colour", "like")
    formats = ("image_file",)

    type: Literal["image"]
    size: Annotated[
        tuple[PositiveInt, PositiveInt] | None,
        BeforeValidator(_size, json_schema_input_type=tuple[int, int] | str),
    ] = None
    """[width, height], in pixels."""
    format: Literal["png", "jpeg", "gif", "bmp", "tiff", "webp"] | None = None
    """By the file's content, not its name."""
    colour: Annotated[tuple[int, ...] | None, PlainValidator(_colour, json_schema_input_type=str)] = None
    """The mean colour, such as "#ff8800", "navy" or "transparent"."""
    like: Annotated[Text, refusing(beside_task)] | None = None
    """A reference picture in the task's folder."""
    at: Annotated[tuple[int, ...], AfterValidator(image_file.as_box)] | None = None
    """Where `colour`, `like` or a guard looks: [x, y] or [left, top, right, bottom]. By default, all."""
    within: int = Field(default=8, ge=0, le=254)
    """How far each channel may be off, out of 255."""
    likeness: float = Field(default=0.999, gt=0, le=1)
    """The share of pixels that must be that close to the reference."""

    @model_validator(mode="after")
    def _looks_somewhere(self) -> Self:
        if self.at and given(self.size, self.format) and not given(self.colour, self.like):
            raise ValueError("at needs a colour or like")
        return self

    @property
    def own_files(self) -> list[str]:
        return [self.like] if self.like else []

    def verify(self, setting: Setting) -> None:
        if self.like:
            if not (setting.folder / self.like).is_file():
                raise FieldError("like", f"there is no {self.like} in the task's folder")
            try:
                picture = image_file.reference(setting.folder / self.like)
            except WgymError as error:
                raise FieldError("like", str(error)) from None
            if picture.part(self._look.box) is None:
                raise FieldError("at", f"is outside {self.like}, which is {picture.size}")
        super().verify(setting)

    def _excess(self, path: Path, setting: Setting) -> str | None:
        if given(self.size, self.like):
            return None
        return super()._excess(path, setting) or sizes.picture_excess(path)

    def claims(self, edit: Edit) -> Iterable[FactPath]:
        """A colour is only a sample of the work, so any pixel may change."""
        return [("Areas",), *[("size",)] * given(self.size, self.like), *[("format",)] * given(self.format)]

    @property
    def _look(self) -> image_file.Look:
        box = image_file.as_box(self.at) if self.at else None
        return image_file.Look(self.file, box, self.within, self.likeness)

    def build(self, setting: Setting) -> Check:
        if not given(self.size, self.format, self.colour, self.like):
            return self._look.unchanged()
        return self._look.holds(
            self.size, self.format, self.colour, setting.folder / self.like if self.like else None
        )


class FileCheck(FileSpec):
    """A file is there, or is not."""

    goals = ("exists",)

    type: Literal["file"]
    exists: bool | None = None
    """A guard may leave it out, to mean the same bytes as at the start."""

    def build(self, setting: Setting) -> Check:
        if self.exists is None:
            return plain_file.file_unchanged(self.file)
        return plain_file.file_exists(self.file, self.exists)

    def is_read_by(self, reader: ModuleType) -> bool:
        return True

    def _excess(self, path: Path, setting: Setting) -> str | None:
        return None if self.exists is False else super()._excess(path, setting)

    def _verify_guard(self, setting: Setting) -> None:
        there = self.file.partition("/")[0] == "input" and (setting.folder / self.file).exists()
        if self.exists is False and there:
            raise FieldError("exists", f"a guard must hold at the start, and {self.file} is there then")
        if self.exists is None or (self.exists and not there):
            self._verify_input(setting)


class AnswerCheck(Tolerant, CheckSpec):
    """The agent reports a number, a choice or a text when it finishes."""

    goals = ("equals",)

    type: Literal["answer"]
    equals: Annotated[float | str, PlainValidator(_reported, json_schema_input_type=float | str)]
    """A number, or words that the answer must have, in any letter case."""
    among: Texts = ()
    """The other candidates, which the answer may name only in passing."""
    label: Text | None = None
    """What the answer calls this value, as in "mass: 3.1". Each of several values needs one."""
    unit: Text | None = None
    """The unit that the instruction asks for, such as "mm²" or "$". A number in another fails."""

    def verify(self, setting: Setting) -> None:
        if setting.guard:
            raise FieldError("type", "there is no answer at the start, so this cannot be a guard")
        if self.among and not isinstance(self.equals, str):
            raise FieldError("among", "goes with a text, and equals is a number")
        if self.within and isinstance(self.equals, str):
            raise FieldError("within", "goes with a number, and equals is a text")
        if self.unit and isinstance(self.equals, str):
            raise FieldError("unit", "goes with a number, and equals is a text")
        if self.label is None and setting.labels:
            raise FieldError("label", "is required, since the task's other answers have one")

    def build(self, setting: Setting) -> Check:
        label, beside = self.label or "answer", [each for each in setting.labels if each != self.label]
        if isinstance(self.equals, str):
            return answer.choice_reported(label, self.equals, self.among, beside=beside)
        return answer.number_reported(
            label, self.equals, within=self.tolerance.margin(self.equals), beside=beside, unit=self.unit
        )


class PythonCheck(Tolerant, CheckSpec):
    """A function of your own, given the folders that ~/Desktop is now and was at the start."""

    type: Literal["python"]
    function: Annotated[str, refusing(_function_problem)]
    """A file in the task's folder and a function in it, such as "checks.py:totals_add_up"."""

    @property
    def own_files(self) -> list[str]:
        return [self.function.rpartition(":")[0]]

    def verify(self, setting: Setting) -> None:
        file, _, name = self.function.rpartition(":")
        if not (setting.folder / file).is_file():
            raise FieldError("function", f"there is no {file} in the task's folder")
        if problem := own_function.function_problem(setting.folder / file, name):
            raise FieldError("function", problem)

    def build(self, setting: Setting) -> Check:
        file, _, name = self.function.rpartition(":")
        return own_function.own_check(setting.folder / file, name, self.tolerance, guard=setting.guard)
