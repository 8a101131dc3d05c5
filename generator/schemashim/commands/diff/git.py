"""The files of a git commit, under the paths that they have in the working tree."""

import errno
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from schemashim.source.findings import WrongCall

_SYMBOLIC_LINK, _SUBMODULE = "120000", "160000"
_SUPERPROJECT = "--show-superproject-working-tree"


class _Blob(NamedTuple):
    repository: Path
    mode: str
    digest: str


def _git(folder: Path, *arguments: str) -> bytes:
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, check=True
        ).stdout
    except FileNotFoundError:
        raise WrongCall("`diff` needs git, which is not on the PATH.") from None
    except subprocess.CalledProcessError as error:
        raise WrongCall(f"git: {error.stderr.decode(errors='replace').strip()}") from None


def _top(folder: Path, option: str = "--show-toplevel") -> Path | None:
    answer = _git(folder, "rev-parse", option).rstrip(b"\n")
    return Path(os.fsdecode(answer)) if answer else None


def _repository(specs: Path) -> Path:
    """That of the specs or, where they are in a submodule, the one that the user is in."""
    top = _top(next(path for path in (specs, *specs.parents) if path.is_dir()))
    if top is None:
        raise WrongCall(f"{specs} is in no git working tree.")
    while not Path.cwd().is_relative_to(top) and (outer := _top(top, _SUPERPROJECT)):
        top = outer
    return top


class Commit:
    def __init__(self, reference: str, specs: Path) -> None:
        self.top = _repository(specs.resolve())
        try:
            name = _git(
                self.top, "rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}"
            )
        except WrongCall:
            raise WrongCall(
                f"{reference} is not a commit here. A shallow clone may lack it."
            ) from None
        self.name = name.decode().strip()
        self._blobs: dict[Path, _Blob] = {}
        self._missing: list[Path] = []
        self._readers: dict[Path, subprocess.Popen[bytes]] = {}
        self._list(self.top, self.name)
        for submodule in self._missing:
            if submodule.is_relative_to(specs.resolve()):
                raise _not_fetched(submodule)

    def _list(self, repository: Path, commit: str) -> None:
        for entry in _git(repository, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            details, _, name = entry.partition(b"\t")
            mode, _, digest = details.decode().split()
            path = repository / os.fsdecode(name)
            if mode != _SUBMODULE:
                self._blobs[path] = _Blob(repository, mode, digest)
            elif _has_commit(path, digest):
                self._list(path, digest)
            else:
                self._missing.append(path)

    def close(self) -> None:
        for reader in self._readers.values():
            reader.communicate()

    def _key(self, path: Path) -> Path:
        key = path.parent.resolve() / path.name
        if submodule := next(filter(key.is_relative_to, self._missing), None):
            raise _not_fetched(submodule)
        return key

    def read(self, path: Path, links_left: int = 20) -> bytes:
        if not self.exists(path) or not links_left:
            raise FileNotFoundError(errno.ENOENT, "it is not in the base commit")
        repository, mode, digest = self._blobs[self._key(path)]
        if repository not in self._readers:
            command, pipe = ["git", "cat-file", "--batch"], subprocess.PIPE
            self._readers[repository] = subprocess.Popen(
                command, cwd=repository, stdin=pipe, stdout=pipe
            )
        requests, answers = self._readers[repository].stdin, self._readers[repository].stdout
        assert requests and answers
        requests.write(f"{digest}\n".encode())
        requests.flush()
        content = answers.read(int(answers.readline().split()[2]) + 1)[:-1]
        is_link = mode == _SYMBOLIC_LINK
        return self.read(path.parent / os.fsdecode(content), links_left - 1) if is_link else content

    def exists(self, path: Path) -> bool:
        return self._key(path) in self._blobs

    def under(self, folder: Path) -> Iterator[Path]:
        root = self._key(folder.resolve())
        return (
            folder / path.relative_to(root)
            for path in sorted(self._blobs)
            if path.is_relative_to(root)
        )


def _not_fetched(submodule: Path) -> WrongCall:
    return WrongCall(
        f"The submodule {submodule} lacks the commit that the base names. "
        "Check it out with its whole history."
    )


def _has_commit(submodule: Path, commit: str) -> bool:
    try:
        return (submodule / ".git").exists() and not _git(submodule, "cat-file", "-e", commit)
    except WrongCall:
        return False
