"""The user's settings: one TOML file, which flags override."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, NonNegativeFloat

from wgym_desktop.common.files import read_text, read_toml, resolved
from wgym_desktop.common.settings_path import settings_path as settings_path
from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.geometry import Screen

FAMILIES = ("claude", "openai", "gemini", "kimi", "qwen", "uitars", "seed")

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
EFFORTS = get_args(Effort)


def _address(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", text):
        raise ValueError("must be an address that starts with http:// or https://")
    return text


class ModelSettings(Spec):
    model: str | None = None
    endpoint: Annotated[str, AfterValidator(_address)] | None = None
    effort: Effort | None = None
    system_prompt: str | None = None
    """Added after ours, which sets the reply format. In the settings file, it may be `@FILE`."""
    picture: Annotated[str, AfterValidator(lambda size: str(Screen.parse(size)))] | None = None
    """Screenshots are shrunk to fit this size."""
    coordinates: Literal["pixels", "grid"] | None = None
    """For Qwen and UI-TARS, whose generations differ, when the model's name does not tell."""
    retries: int | None = Field(default=None, ge=0, le=100)

    def overridden_by(self, other: Self) -> Self:
        return self.model_copy(update=other.model_dump(exclude_none=True))


class Price(Spec):
    """US dollars per million tokens. Cached input costs the same as other input unless given."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None


class Settings(Spec):
    agent: str | None = None
    """Used when --agent is left out."""
    judge: str | None = None
    """Used when --judge is left out."""
    packs: tuple[str, ...] = ()
    """Folders of tasks and apps, relative to the settings file's folder."""
    claude: ModelSettings = ModelSettings()
    openai: ModelSettings = ModelSettings()
    gemini: ModelSettings = ModelSettings()
    kimi: ModelSettings = ModelSettings()
    qwen: ModelSettings = ModelSettings()
    uitars: ModelSettings = ModelSettings()
    seed: ModelSettings = ModelSettings()
    prices: dict[str, Price] = Field(default_factory=dict)

    def of(self, family: str) -> ModelSettings:
        settings: ModelSettings = getattr(self, family)
        return settings

    def applied(self, family: str, overrides: ModelSettings) -> ModelSettings:
        """With the prompt read from its file. An override names no file: it may come from another's run."""
        settings = self.of(family)
        if overrides.system_prompt is None and (prompt := settings.system_prompt or "").startswith("@"):
            try:
                prompt = read_text(resolved(prompt[1:], relative_to=settings_path().parent))
            except InputError as error:
                raise InputError(f"{settings_path()}: {family}.system_prompt: {error}") from None
            settings = settings.model_copy(update={"system_prompt": prompt})
        return settings.overridden_by(overrides)


def load_settings() -> Settings:
    if settings_path().exists():
        return read_toml(settings_path(), Settings)
    if os.environ.get("WGYM_SETTINGS"):
        raise InputError(f"WGYM_SETTINGS names {settings_path()}, and there is no such file")
    return Settings()


def save_settings(agent: str | None, changes: dict[str, ModelSettings]) -> None:
    """Keeps the file's comments, and whatever it sets that is not being changed."""
    import tomlkit

    path = settings_path().resolve()
    if path.exists():
        load_settings()  # A file that does not load is for its author to mend, not for us to overwrite.
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    tables = [(document, {"agent": agent})]
    for family, settings in changes.items():
        if family in document or settings.model_dump(exclude_none=True):
            tables.append((document.setdefault(family, {}), settings.model_dump(exclude_unset=True)))
    for table, values in tables:
        for name, value in values.items():
            if value is None:
                table.pop(name, None)
            elif table.get(name) != value:
                table[name] = value
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder, path.name)
        partial.write_text(tomlkit.dumps(document), encoding="utf-8")
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
