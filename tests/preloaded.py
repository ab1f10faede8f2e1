"""The work that each `wgym` command would begin with. The fork server does it once for them all."""

import anthropic  # noqa: F401
import openai  # noqa: F401

from wgym_desktop.cli import progress, terminal_person, verdict  # noqa: F401
from wgym_desktop.model.data import Record, Spec
from wgym_desktop.session import forks, oracle_cache  # noqa: F401

_unbuilt = [Record, Spec]
for _model in _unbuilt:
    _model.model_rebuild()
    _unbuilt += _model.__subclasses__()
