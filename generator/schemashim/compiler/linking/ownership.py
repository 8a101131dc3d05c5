"""Decides, for one object, which tasks are links at this level and which go down a link."""

from dataclasses import dataclass, field

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.tasks import OUTER, Task
from schemashim.runtime.paths import EACH, Steps
from schemashim.schema.paths import before_first_star, starts_with


@dataclass(eq=False)
class PendingLink:
    """A link in the making."""

    sources: tuple[Steps, ...]
    targets: tuple[Steps, ...]
    task: Task | None = None
    inner: list[Task] = field(default_factory=list)


class Ownership:
    """A path belongs to the link that names the longest proper prefix of it."""

    def __init__(self, source: Members, target: Members, tasks: list[Task], *, boxed: bool) -> None:
        self.links: list[PendingLink] = []
        self.by_source: dict[Steps, PendingLink] = {}
        self.by_target: dict[Steps, PendingLink] = {}
        self.own: list[Task] = []
        """One-sided tasks that no link carries."""
        self.clashing: list[Task] = []
        self.entering: list[Task] = []
        """Tasks on the target's side that go down a link, before they are cut to it."""

        ruling = [task for task in tasks if task.role != "reading"]
        named_sources = {path for task in ruling for path in task.sources}
        named_targets = {path for task in ruling for path in task.targets}
        for key in source.properties:
            unnamed = (key,) not in named_sources and (key,) not in named_targets
            if key in target.properties and unnamed and not boxed:
                self._open(PendingLink(((key,),), ((key,),)))
        carried = self._open_links([task for task in tasks if task.two_sided])
        self._announce_crossings()
        for task in carried + [task for task in tasks if not task.two_sided]:
            self._hand_down(task)

    def source_owner(self, path: Steps) -> PendingLink | None:
        return _owner(path, self.by_source)

    def target_owner(self, path: Steps) -> PendingLink | None:
        return _owner(path, self.by_target)

    def carrier(self, task: Task) -> PendingLink | None:
        owners = {*map(self.source_owner, task.sources), *map(self.target_owner, task.targets)}
        return owners.pop() if len(owners) == 1 else None

    def _open(self, link: PendingLink) -> bool:
        if self.by_source.keys() & link.sources or self.by_target.keys() & link.targets:
            return False
        self.links.append(link)
        self.by_source |= dict.fromkeys(link.sources, link)
        self.by_target |= dict.fromkeys(link.targets, link)
        return True

    def _open_links(self, tasks: list[Task]) -> list[Task]:
        """Return the tasks that links carry. A new link can take a path from its owner."""
        waiting = sorted(tasks, key=lambda task: sum(map(len, task.paths)) / len(task.paths))
        settled = False
        while not settled:
            settled = True
            for task in list(waiting):
                if self.carrier(task):
                    continue
                settled = False
                sources, targets = task.sources, task.targets
                if EACH in task.paths[0]:  # Elements can only move with their list.
                    lists = (before_first_star(sources[0]),), (before_first_star(targets[0]),)
                    if self._open(PendingLink(*lists)):
                        continue
                    self.clashing.append(task)
                elif not self._open(PendingLink(sources, targets, task)):
                    self.clashing.append(task)
                waiting.remove(task)
        return waiting

    def _announce_crossings(self) -> None:
        """Tell each link about the fields that leave or enter it at this level."""
        for link in self.links:
            for path in filter(self.source_owner, link.sources):
                self._hand_down(Task(OUTER, (path,), (), "outer"))
            for path in filter(self.target_owner, link.targets):
                self._hand_down(Task(OUTER, (), (path,), "outer"))

    def _hand_down(self, task: Task) -> None:
        link = self.carrier(task)
        if link is None:
            self.own.append(task)
            return
        if not task.sources:
            self.entering.append(task)
        depths = (
            max((len(own) for own in side if paths and starts_with(paths[0], own)), default=0)
            for side, paths in ((link.sources, task.sources), (link.targets, task.targets))
        )
        link.inner.append(task.below(*depths))


def _owner(path: Steps, links: dict[Steps, PendingLink]) -> PendingLink | None:
    prefixes = (path[:length] for length in range(len(path) - 1, 0, -1))
    return next((links[prefix] for prefix in prefixes if prefix in links), None)
