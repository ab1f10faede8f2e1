"""Tells a task's command that is itself broken from one that fails on what the agent left."""

import re
from collections.abc import Sequence

_BROKEN = re.compile(
    r"""(?mx)
      ^\S+:\ \d+:\ .*(?::\ not\ found|cannot\ open\ \S+\.sh:.*)$                 # dash
    | ^.*:\ command\ not\ found$                                                 # bash
    | ^\S*bash:\ (?:line\ \d+:\ )?(?:/(?!home/|tmp/)\S+|\S+\.sh):\ No\ such\ file.*
    | ^(?:\S*/)?(?:env|xargs):\ \S+:\ No\ such\ file.*
    | ^\S+:\ failed\ to\ run\ command\ .*No\ such\ file.*                        # timeout, nohup
    | ^\S*python[\d.]*:\ can't\ open\ file\ .*
    | ^.*Python\ file\ ".*"\ could\ not\ be\ opened.*                            # Blender
    | ^\ +raise\ child_exception_type.*\nFileNotFoundError:.*                    # Python's subprocess
    | (?:^\ +File\ .*\n(?:\ {4}.*\n)*)?^(?:.*No\ module\ named\ |ImportError:|NameError:).*
    | ^\ +File\ .*\d\n(?:\ {4}.*\n)*(?:Syntax|Indentation)Error:.*               # Not Pillow's SyntaxError
    """
)
_FALLBACK = re.compile(r"\|\|\s*(?!echo\b|printf\b|true\b|false\b|exit\b)[\w/]")
_FILE_NAME = re.compile(r"[\w-]+\.(?:py|sh)\b")


def overheard(words: Sequence[str], log: str) -> list[str]:
    """The same command, but what its shell would throw away or filter is also added to `log`."""
    if not (words[0].endswith("sh") and re.fullmatch(r"-\w*c", "".join(words[1:2])) and words[2:]):
        return list(words)
    script = re.sub(r">>? ?/dev/null\b", f">>{log}", words[2])
    script = re.sub(r"2>&1\s*\|(?!\|)|\|&", f"2>&1 | tee -a {log} |", script)
    return [*words[:2], script, *words[3:]]


def fault_in(printed: str, words: Sequence[str], status: int, instruction: str) -> str | None:
    """The line that shows it. A script that the instruction names is the agent's work, broken or absent."""
    if status == 0 and _FALLBACK.search(" ".join(words)):
        return None
    agents = set(_FILE_NAME.findall(instruction))
    for found in _BROKEN.finditer(printed):
        if agents.isdisjoint(_FILE_NAME.findall(found[0])):
            return found[0].rpartition("\n")[2][:300]
    return None
