"""One guard for all damage: any fact that changed, that no stage claims and that is not free."""

import contextlib
import dataclasses
import filecmp
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from wgym_desktop.model.facts import Change, FactPath, Facts, changes, shown, value_at
from wgym_desktop.model.results import Conclusive, Difference, Result, differing
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check, Guard, Stage
from wgym_desktop.sdk.claims import Claim, Judgement, claims_in
from wgym_desktop.sdk.readers import (
    Free,
    document_of,
    documents_among,
    facts_if_any,
    free_in,
    is_disposable,
    read_both,
)


def nothing_else_changed(
    stages: Sequence[Stage],
    free: Sequence[Free] = (),
    *,
    wording: str = "Nothing else is changed.",
    claims: Sequence[Claim] = (),
    judge_stages: bool = False,
) -> Guard:
    """`claims` are of work that no stage checks. With `judge_stages`, as for an infeasible variant, the
    stages' work may be left undone but must be right as far as it goes.
    """
    everything = (*claims_in(stage.check for stage in stages), *claims)
    return Guard("nothing-else", wording, ClosedWorld(everything, tuple(free), everything * judge_stages))


@dataclass(frozen=True)
class ClosedWorld:
    claims: tuple[Claim, ...]
    free: tuple[Free, ...] = ()
    optional: tuple[Claim, ...] = ()
    """Those among them that no stage is asked for. Their work may be left undone, but not done wrong."""

    def __call__(self, now: Snapshot, start: Snapshot) -> Result:
        return differing([each for file in self.files(now, start) for each in self._damage(file, now, start)])

    def of_file(self, file: str) -> Check:
        return lambda now, start: differing(list(self._damage(file, now, start)))

    def files(self, now: Snapshot, start: Snapshot) -> list[str]:
        """Those that changed. A lock, a backup or a new file that no stage claims harms nothing."""
        changed = {*changed_files(now, start), *now.facts}
        claimed = {file for claim in self.claims for file in claim.files}
        documents = (
            file for file in documents_among(changed) if file in claimed or (start.folder / file).is_file()
        )
        deleted = (
            file for file in changed if (start.folder / file).is_file() and not (now.folder / file).exists()
        )
        lost = (document_of(file) for file in deleted if not is_disposable(file))
        return sorted({*documents, *lost, *(changed & claimed)})

    def judged(self, file: str, now: Snapshot, start: Snapshot) -> Judgement:
        judgement = Judgement()
        for claim in self.claims:
            if file in claim.files:
                with contextlib.suppress(Conclusive):  # Its stage says why.
                    one = claim.judge(now, start, file)
                    is_judged = any(claim is each for each in self.optional)
                    judgement.add(one if is_judged else dataclasses.replace(one, differences=[]))
        return judgement

    def unexcused(
        self,
        file: str,
        before: Facts | None,
        after: Facts | None,
        claimed: set[FactPath],
        start: Facts | None = None,
        split: Iterable[FactPath] = (),
    ) -> Iterator[Change]:
        """When two results are compared, what is free to differ from their `start` is excused too.

        A thing that came or went is one change, unless a part of it is claimed or it is among `split`.
        """
        free = (*self.free, *free_in(file))
        above = {path[:length] for path in claimed for length in range(len(path))}.union(split)

        def excused(change: Change) -> bool:
            views = [(change, before or {})]
            if start is not None:
                views.append((change._replace(before=value_at(start, change.path)), start))
            return change.path in claimed or any(
                each.excuses(file, seen, after or {}, earlier) for seen, earlier in views for each in free
            )

        return changes(before, after, excused, above.__contains__)

    def _damage(self, file: str, now: Snapshot, start: Snapshot) -> Iterator[Difference]:
        try:
            after, before = read_both(now, start, file)
        except Conclusive as conclusion:
            before = facts_if_any(start, file)
            if before is not None and any(self.unexcused(file, before, None, set())):
                found = (
                    "that it is gone" if conclusion.result.status == "missing" else conclusion.result.found
                )
                yield Difference(file=file, path=(), expected="the file, still readable", found=str(found))
            return
        # So that each claim need not read the file again.
        now = dataclasses.replace(now, facts={**now.facts, file: after})
        start = dataclasses.replace(start, facts={**start.facts, **({file: before} if before else {})})
        judgement = self.judged(file, now, start)
        yield from (each for each in judgement.differences if each.status == "wrong")
        for path, old, new in self.unexcused(file, before, after, judgement.claimed):
            yield Difference(file=file, path=path, expected=shown(old), found=shown(new))


def changed_files(now: Snapshot, start: Snapshot) -> set[str]:
    if now.changed is not None:
        return set(now.changed)
    names = {
        path.relative_to(folder).as_posix()
        for folder in (now.folder, start.folder)
        for path in folder.rglob("*")
        if path.is_file()
    }
    filecmp.clear_cache()
    _, different, lacking = filecmp.cmpfiles(now.folder, start.folder, names, shallow=False)
    return {*different, *lacking}
