"""An agent's name as runs and reports give it. It keeps only arguments that are plainly harmless."""

import ast
import functools
import hashlib
import re
import shlex
from collections.abc import Iterator

from wgym_desktop.common.python_syntax import parse_python
from wgym_desktop.common.secrets import remember, without_credentials
from wgym_desktop.common.sources import SCRIPT_SUFFIXES
from wgym_desktop.model.events import ADAPTERS

HIDDEN = "…"

_HARMLESS = re.compile(
    r"(?i)-*(\w+[_-])?(model|model.name|provider|effort|temperature|top.[pk]|seed|platform|action.space"
    r"|observation.type|coordinate.type|max.(tokens|steps|trajectory.length)|screen.(size|width|height))"
)
_PLAIN = re.compile(r"[\w./:+-]{1,80}")
_OPTION = re.compile(r"--[a-z][a-z_-]*|-[a-zA-Z]")
_FILE_SUFFIXES = (*SCRIPT_SUFFIXES, ".toml", ".yaml", ".yml", ".json", ".jsonl", ".txt", ".md")

_Hidden = list[tuple[str, str]]
"""Each value that is left out, after the name that it was given under."""


def public_name(name: str) -> str:
    """Where a value is left out, a digest follows, so that two agents never share a name."""
    shown, hidden = _split(bare := without_credentials(name))
    return f"{shown} #{slow_digest(bare)}" if hidden or bare != name else name


def remember_secrets_of(name: str) -> None:
    """From now on, this process strikes those of the agent's arguments that look like secrets."""
    for label, value in _split(name)[1]:
        remember(label, value)
        if " " in value:  # It may be a command of its own, as for `sh -c`.
            for inner in _command(f"sh {value}")[1]:
                remember(*inner)


@functools.cache
def slow_digest(text: str) -> str:
    """Of text that may hold a password which was not recognised, so guessing at it must be costly."""
    return hashlib.scrypt(text.encode(errors="replace"), salt=b"wgym", n=2**14, r=8, p=1, dklen=4).hex()


def _split(name: str) -> tuple[str, _Hidden]:
    kind, _, rest = name.partition(":")
    if kind not in ("cmd", *ADAPTERS):
        return name, []
    shown, hidden = _command(rest) if kind == "cmd" else _call(rest)
    return f"{kind}:{shown}", hidden


def _command(command: str) -> tuple[str, _Hidden]:
    try:
        words = shlex.split(command)
    except ValueError:
        return HIDDEN, [("", command.replace(" ", "\t"))]
    shown, hidden = [], []
    for number, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        name, equals, value = word.partition("=")
        is_assignment = equals and (_OPTION.fullmatch(name) or re.fullmatch(r"[A-Z_]+", name))
        prefix, name, value = (f"{name}=", name, value) if is_assignment else ("", before, word)
        is_program = number == 0 or (words[0] == "env" and all("=" in each for each in words[1:number]))
        is_module = before == "-m" and any("python" in each for each in words[:number])
        is_syntax = not prefix and (is_program or is_module or word == "run" or _OPTION.fullmatch(word))
        if is_syntax or _is_harmless(name, value):
            shown.append(shlex.quote(word))
        else:
            shown.append(prefix + HIDDEN)
            hidden.append((name if name.startswith("-") or prefix else "", value))
    return " ".join(shown), hidden


def _call(reference: str) -> tuple[str, _Hidden]:
    target, bracket, rest = reference.partition("(")
    try:
        [statement] = parse_python(f"f({rest if bracket else ')'}").body
        call = statement.value if isinstance(statement, ast.Expr) else None
    except (SyntaxError, ValueError, RecursionError):
        call = None
    if not isinstance(call, ast.Call):
        return f"{target}({HIDDEN})", [("", rest)]
    shown, hidden = [], []
    for name, node in [
        *(("", each) for each in call.args),
        *((each.arg or "", each.value) for each in call.keywords),
    ]:
        value = ast.unparse(node).replace("'", '"')
        plain = value in ("True", "False", "None") or _is_harmless(name, re.sub(r'["() ,]', "", value))
        shown.append(f"{name}=" * bool(name) + (value if plain else HIDDEN))
        hidden += [] if plain else list(_values_in(name, node)) or [(name, "")]
    return f"{target}({', '.join(shown)})", hidden


def _values_in(name: str, node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Constant):
        yield name, str(node.value)
    elif isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            yield from _values_in(str(getattr(key, "value", "")), value)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _values_in(name, child)


def _is_harmless(name: str, value: str) -> bool:
    return bool(_PLAIN.fullmatch(value) and (_HARMLESS.fullmatch(name) or value.endswith(_FILE_SUFFIXES)))
