"""Walking data as JSON and TOML hold it: values inside dicts and lists, at any depth."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


def values_in(data: object, kind: type[T]) -> Iterator[T]:
    if isinstance(data, kind):
        yield data
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from values_in(each, kind)


def map_values(data: Any, kind: type[T], change: Callable[[T], object]) -> Any:
    """A copy, with each value of that kind changed."""
    if isinstance(data, dict):
        return {key: map_values(each, kind, change) for key, each in data.items()}
    if isinstance(data, list | tuple):
        items = [map_values(each, kind, change) for each in data]
        return tuple(items) if isinstance(data, tuple) else items
    return change(data) if isinstance(data, kind) else data
