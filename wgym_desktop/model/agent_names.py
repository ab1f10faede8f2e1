"""An agent's name as runs and reports give it. It keeps only arguments that are plainly harmless."""

import ast
import functools
import hashlib
import re
import shlex

from wgym_desktop.model.secrets import redacted, without_credentials
from wgym_desktop.model.sources import SCRIPT_SUFFIXES

HIDDEN = "…"

_HARMLESS = re.compile(
    r"(?i)-*(\w+[_-])?(model|model.name|provider|effort|temperature|top.[pk]|seed|platform|action.space"
    r"|observation.type|coordinate.type|max.(tokens|steps|trajectory.length)|screen.(size|width|height))"
)
_PLAIN = re.compile(r"[\w./:+-]{1,80}")
_OPTION = re.compile(r"--[a-z][a-z_-]*|-[a-zA-Z]")
_FILE_SUFFIXES = (*SCRIPT_SUFFIXES, ".toml", ".yaml", ".yml", ".json", ".jsonl", ".txt", ".md")


def public_name(name: str) -> str:
    """Where a value is left out, a digest follows, so that two agents never share a name."""
    kind, _, rest = name.partition(":")
    shown = {"cmd": _command, "osworld": _call}.get(kind, str)(without_credentials(rest))
    return redacted(f"{kind}:{shown} #{slow_digest(without_credentials(name))}" if HIDDEN in shown else name)


@functools.cache
def slow_digest(text: str) -> str:
    """Of text that may hold a password which was not recognised, so guessing at it must be costly."""
    return hashlib.scrypt(text.encode(errors="replace"), salt=b"wgym", n=2**14, r=8, p=1, dklen=4).hex()


def _command(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:
        return HIDDEN
    shown = []
    for number, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        name, equals, value = word.partition("=")
        is_program = number == 0 or (words[0] == "env" and all("=" in each for each in words[1:number]))
        is_module = before == "-m" and "python" in words[0]
        if equals and (_OPTION.fullmatch(name) or re.fullmatch(r"[A-Z_]+", name)):
            shown.append(f"{name}={value if _is_harmless(name, value) else HIDDEN}")
        elif (
            is_program or is_module or word == "run" or _OPTION.fullmatch(word) or _is_harmless(before, word)
        ):
            shown.append(shlex.quote(word))
        else:
            shown.append(HIDDEN)
    return " ".join(shown)


def _call(reference: str) -> str:
    target, bracket, rest = reference.partition("(")
    try:
        call = ast.parse(f"f({rest if bracket else ')'}", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        call = None
    if not isinstance(call, ast.Call):
        return f"{target}({HIDDEN})"
    shown = [HIDDEN] * len(call.args)
    for each in call.keywords:
        value = ast.unparse(each.value).replace("'", '"')
        plain = value in ("True", "False", "None") or _is_harmless(
            each.arg or "", re.sub(r'["() ,]', "", value)
        )
        shown.append(f"{each.arg}={value if plain else HIDDEN}")
    return f"{target}({', '.join(shown)})"


def _is_harmless(name: str, value: str) -> bool:
    return bool(_PLAIN.fullmatch(value) and (_HARMLESS.fullmatch(name) or value.endswith(_FILE_SUFFIXES)))
