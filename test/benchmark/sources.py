"""Reads CUDA source as text, independently of the tool's own parse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SUFFIXES = (".cu", ".cuh", ".h", ".hpp", ".hxx", ".inl", ".inc")

_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
_LAUNCH = re.compile(r"(\w+)\s*(?:<[^;{}]*?>)?[\s\\)]*<<\s*<")
_ATTRIBUTE = re.compile(r"__\w+__|__declspec|\w*LAUNCH_BOUNDS\w*")


def blank(text: str) -> str:
    """Return as many spaces, so that offsets and line numbers stay."""
    return re.sub(r"[^\r\n]", " ", text)


@dataclass(frozen=True)
class Definition:
    name: str
    lines: range
    body: str


class Source:
    def __init__(self, path: Path) -> None:
        # Latin-1 maps bytes to characters one to one, so any file is written back unharmed.
        self.text = path.read_bytes().decode("latin-1")

    @cached_property
    def code(self) -> str:
        """The text, with comments and literals blanked."""
        return _COMMENT_OR_LITERAL.sub(lambda match: blank(match[0]), self.text)

    @cached_property
    def includes(self) -> list[str]:
        return _INCLUDE.findall(self.text)

    @cached_property
    def launched_names(self) -> set[str]:
        return set(_LAUNCH.findall(self.code)) if "<<" in self.code else set()

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def find_outside_brackets(self, pattern: str, start: int) -> int:
        """Return where `pattern` first matches at the nesting depth of `start`, or the end."""
        depth = 0
        for token in re.compile(rf"({pattern})|[][(){{}}]").finditer(self.code, start):
            if depth == 0 and token[1]:
                return token.start()
            depth += (token[0] in "([{") - (token[0] in ")]}")
        return len(self.code)

    def kernels(self) -> Iterator[Definition]:
        for keyword in re.finditer(r"\b__global__\b", self.code):
            opening = self.find_outside_brackets("[{;]", keyword.end())
            calls = re.findall(r"(\w+)\s*(?:<[^()]*>\s*)?\(", self.code[keyword.end() : opening])
            names = [name for name in calls if not _ATTRIBUTE.fullmatch(name)]
            if names and self.code.startswith("{", opening):
                closing = self.find_outside_brackets("}", opening + 1)
                lines = range(self.line_of(keyword.start()), self.line_of(closing) + 1)
                yield Definition(names[0], lines, self.code[opening:closing])


class Project:
    """The sources of a checkout, by their paths from its root."""

    def __init__(self, root: Path) -> None:
        paths = sorted(p for p in root.rglob("*") if p.suffix in SUFFIXES and p.is_file())
        self.root = root
        self.sources = {path.relative_to(root).as_posix(): Source(path) for path in paths}

    def resolve(self, include: str, includer: str) -> str | None:
        """Return the file that an #include most likely means: the match nearest the includer."""
        tail = "/" + re.sub(r"^(\.\.?/)+", "", include)
        matches = [file for file in self.sources if ("/" + file).endswith(tail)]
        folders = set(Path(includer).parents)
        matches.sort(key=lambda match: len(folders ^ set(Path(match).parents)))
        return matches[0] if matches else None

    def headers_of(self, file: str) -> dict[str, str]:
        """Return what `file` includes, directly or not, each with its spelling."""
        headers: dict[str, str] = {}
        pending = [file]
        for includer in pending:
            for include in self.sources[includer].includes:
                header = self.resolve(include, includer)
                if header and header not in headers:
                    headers[header] = include
                    pending.append(header)
        return headers
