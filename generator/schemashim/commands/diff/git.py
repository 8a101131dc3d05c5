"""The files of a git commit, under the paths that they have in the working tree."""

import errno
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from schemashim.source.findings import WrongCall

_SYMBOLIC_LINK = b"120000"


def _git(folder: Path, *arguments: str) -> bytes:
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, check=True
        ).stdout
    except FileNotFoundError:
        raise WrongCall("`diff` needs git, which is not on the PATH.") from None
    except subprocess.CalledProcessError as error:
        raise WrongCall(f"git: {error.stderr.decode(errors='replace').strip()}") from None


class Commit:
    def __init__(self, reference: str, near: Path) -> None:
        folder = next(path for path in (near.resolve(), *near.resolve().parents) if path.is_dir())
        self.top = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\n")))
        try:
            name = _git(
                folder, "rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}"
            )
        except WrongCall:
            raise WrongCall(
                f"{reference} is not a commit here. A shallow clone may lack it."
            ) from None
        self._blobs: dict[Path, tuple[bytes, str]] = {}
        for entry in _git(self.top, "ls-tree", "-r", "-z", name.decode().strip()).split(b"\0")[:-1]:
            details, _, path = entry.partition(b"\t")
            mode, _, blob = details.split()
            self._blobs[self.top / os.fsdecode(path)] = mode, blob.decode()
        self._reader = subprocess.Popen(
            ["git", "cat-file", "--batch"],
            cwd=self.top,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def close(self) -> None:
        self._reader.communicate()

    def _key(self, path: Path) -> Path:
        return path.parent.resolve() / path.name

    def read(self, path: Path, links_left: int = 20) -> bytes:
        if not self.exists(path) or not links_left:
            raise FileNotFoundError(errno.ENOENT, "it is not in the base commit")
        mode, blob = self._blobs[self._key(path)]
        requests, answers = self._reader.stdin, self._reader.stdout
        assert requests and answers
        requests.write(f"{blob}\n".encode())
        requests.flush()
        content = answers.read(int(answers.readline().split()[2]) + 1)[:-1]
        is_link = mode == _SYMBOLIC_LINK
        return self.read(path.parent / os.fsdecode(content), links_left - 1) if is_link else content

    def exists(self, path: Path) -> bool:
        return self._key(path) in self._blobs

    def under(self, folder: Path) -> Iterator[Path]:
        root = folder.resolve()
        return (
            folder / path.relative_to(root)
            for path in sorted(self._blobs)
            if path.is_relative_to(root)
        )
