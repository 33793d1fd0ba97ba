"""Adds the checker's verdict to the file of `--junitxml`, which pytest wrote before there was one."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

_WHOLE_RUN = "clarion-check"


def _printable(text: str) -> str:
    """Neither a terminal nor XML may get control characters."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


@dataclass
class Failure:
    test: str | None  # Its ID, if it is known.
    heading: str
    details: list[str]

    def __str__(self) -> str:
        return _printable(f"{self.test or _WHOLE_RUN} - {self.heading}")


def add_failures(file: Path, failures: list[Failure]) -> None:
    # A pytest that was killed leaves no file, or half of one. Neither passes for a success.
    if not file.is_file():
        return
    try:
        tree = ElementTree.parse(file)
    except ElementTree.ParseError:
        return
    suite = next(tree.iter("testsuite"))
    for failure in failures:
        case = _case_of(suite, failure.test or _WHOLE_RUN)
        if (skipped := case.find("skipped")) is not None:
            case.remove(skipped)
            _count(suite, "skipped", -1)
        if (element := case.find("failure")) is None:
            element = ElementTree.SubElement(case, "failure", message=_printable(failure.heading))
            _count(suite, "failures", 1)
        lines = [element.text, ""] if element.text else []
        element.text = "\n".join([*lines, *map(_printable, [failure.heading, *failure.details])])
    tree.write(file, encoding="utf-8", xml_declaration=True)


def _case_of(suite: ElementTree.Element, test: str) -> ElementTree.Element:
    """Adds one if there is none. 'a/b.py::C::f[x]' has the class name 'a.b.C', after any --junit-prefix."""
    address, bracket, parameters = _printable(test).partition("[")
    path, *scopes = address.split("::")
    *classes, name = path.removesuffix(".py").replace("/", "."), *scopes
    class_name, name = ".".join(classes), name + bracket + parameters
    cases = [
        case
        for case in suite.iter("testcase")
        if case.get("name") == name and f".{case.get('classname')}".endswith(f".{class_name}")
    ]
    if cases:
        return min(cases, key=lambda case: len(case.attrib["classname"]))
    _count(suite, "tests", 1)
    return ElementTree.SubElement(suite, "testcase", classname=class_name, name=name, time="0")


def _count(suite: ElementTree.Element, name: str, change: int) -> None:
    suite.set(name, str(int(suite.attrib[name]) + change))
