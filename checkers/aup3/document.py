"""The binary form of XML in which Audacity keeps a project."""

import struct
from dataclasses import dataclass, field
from enum import IntEnum
from io import BytesIO
from typing import Any

INT16 = 0x20001
"""A format of samples."""


class Field(IntEnum):
    """The byte that opens each part of the document, as in Audacity's ProjectSerializer.cpp."""

    CHARACTER_SIZE, START, END, STRING, INT, BOOL, LONG, LONG_LONG, SIZE, FLOAT, DOUBLE = range(11)
    DATA, RAW, NAME = 11, 12, 15


NUMBERS = {
    Field.INT: "<i",
    Field.BOOL: "<?",
    Field.LONG: "<i",
    Field.LONG_LONG: "<q",
    Field.SIZE: "<I",
    Field.FLOAT: "<f4x",
    Field.DOUBLE: "<d4x",
}


@dataclass(frozen=True)
class Element:
    tag: str
    values: dict[str, Any] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)

    def all(self, tag: str, *below: str) -> list["Element"]:
        children = [child for child in self.children if child.tag == tag]
        return [each for child in children for each in child.all(*below)] if below else children


def decoded(document: bytes) -> Element:
    stream, open_elements, encoding = BytesIO(document), [Element("")], "utf-8"
    names: dict[int, str] = {}

    def number(layout: str) -> Any:
        return struct.unpack(layout, stream.read(struct.calcsize(layout)))[0]

    def text(length_layout: str) -> str:
        return stream.read(number(length_layout)).decode(encoding)

    while byte := stream.read(1):
        match kind := Field(byte[0]):
            case Field.CHARACTER_SIZE:
                encoding = {1: "utf-8", 2: "utf-16-le", 4: "utf-32-le"}[number("B")]
            case Field.NAME:
                key = number("<H")
                names[key] = text("<H")
            case Field.DATA | Field.RAW:
                text("<I")
            case Field.START:
                open_elements[-1].children.append(element := Element(names[number("<H")]))
                open_elements.append(element)
            case Field.END:
                number("<H")
                open_elements.pop()
            case _:
                name = names[number("<H")]
                open_elements[-1].values[name] = text("<I") if kind == Field.STRING else number(NUMBERS[kind])
    [project] = open_elements[0].all("project")
    return project
