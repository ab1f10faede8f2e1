"""The agent's work, copied into the run: the saved files, and what the app has not saved yet."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from wgym_desktop.desktops.desktop import Program
from wgym_desktop.desktops.workspace import Copier, Listing
from wgym_desktop.model.app import App
from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.snapshots import SnapshotWriter


class WorkSnapshots:
    def __init__(self, app: App, program: Program, blobs: Blobs, stopped: Callable[[], bool]) -> None:
        self.stopped = stopped
        self._markers = [each.spec.unsaved_file for each in app.members if each.spec.unsaved_file]
        self._program = program
        self._writer = writer = SnapshotWriter(blobs)
        self._files, self._copies = Copier(writer.add_file), Copier(writer.add_file)
        self._saved = Listing()
        self._unsaved: dict[str, str] = {}

    @property
    def has_unsaved(self) -> bool:
        """As of the last snapshot."""
        marked = any(fnmatchcase(name, marker) for marker in self._markers for name in self._saved.files)
        return bool(self._unsaved) or marked

    def snapshots(self, *, peek: bool = True) -> tuple[str, str | None]:
        """The saved files, and the same with unsaved work laid over them, if there is any."""
        copies = self._program.peek(self.stopped) if peek else None
        before, saved = self._saved.files, self._copy_saved()
        if copies is None:
            # The last copy of a document stands until the document is saved.
            unchanged = {name for name in self._unsaved if before.get(name) == saved.files.get(name)}
            self._unsaved = {name: self._unsaved[name] for name in unchanged}
        else:
            self._unsaved = self._copies.copy(copies).files
        snapshot = self._writer.add(saved.files, saved.refused)
        if not self._unsaved:
            return snapshot, None
        return snapshot, self._writer.add(saved.files | self._unsaved, saved.refused)

    def final_snapshot(self) -> str:
        saved = self._copy_saved(reread=True)
        self._writer.contents.free_memory()
        return self._writer.add(saved.files, saved.refused)

    def _copy_saved(self, *, reread: bool = False) -> Listing:
        self._saved = self._files.copy(self._program.walk(), reread=reread)
        return self._saved
