"""One start of a newly installed app, so that its shaders are compiled before anyone waits for it."""

import contextlib
from collections.abc import Callable

from wgym_desktop.desktops.sandboxed import SandboxProvider
from wgym_desktop.model.app import App
from wgym_desktop.model.events import Progress
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.sandbox import roots
from wgym_desktop.session.open_files import OpenApp


def warm(app: App, report: Callable[[Progress], None]) -> None:
    if not app.spec.compiles_shaders or (roots.root_folder(roots.root_name(app)) / roots.SHADERS).is_dir():
        return
    report(Progress(f"Starting {app.spec.title} once, to compile its shaders"))
    provider, documents = SandboxProvider(DEFAULT_SCREEN), [None, None]
    unattended = OpenApp(app, provider, documents, {})
    with contextlib.closing(provider.open(unattended.app, {}, unattended)) as desktop:
        desktop.launch(documents)
