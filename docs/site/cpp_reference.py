"""A MkDocs hook: puts Doxygen's pages under cpp/ in the site, and their entries into the site's search.

It warns of a public class or function that has no comment.
"""

import html
import logging
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = ROOT / "build/doxygen"
log = logging.getLogger("mkdocs.hooks.cpp_reference")


@dataclass
class Entry:
    """A name of the API, with the comments of all its overloads."""

    kind: str
    url: str
    comment: str = ""


def comment_of(node: ElementTree.Element) -> str:
    paragraphs = node.findall("briefdescription/para") + node.findall("detaileddescription/para")
    return "".join("".join(paragraph.itertext()) for paragraph in paragraphs)


def is_boilerplate(member: ElementTree.Element) -> bool:
    return (
        member.get("kind") == "friend"
        or member.findtext("name", "").startswith("~")
        or member.findtext("argsstring", "").endswith(("=default", "=delete"))
    )


def declarations() -> Iterator[tuple[str, str, ElementTree.Element]]:
    """The qualified name, the URL and the XML of each public declaration."""
    for compound in ElementTree.parse(OUTPUT / "xml/index.xml").iterfind("compound"):
        if compound.get("kind") not in ("class", "struct", "concept", "namespace"):
            continue
        name, page = compound.findtext("name", ""), compound.attrib["refid"]
        scope = ElementTree.parse(OUTPUT / f"xml/{page}.xml").getroot()[0]
        if scope.get("prot") == "private":
            continue
        yield name, f"cpp/{page}.html", scope
        for member in scope.iterfind("sectiondef/memberdef[@prot='public']"):
            if not is_boilerplate(member):
                anchor = member.attrib["id"].removeprefix(f"{page}_1")
                yield f"{name}::{member.findtext('name')}", f"cpp/{page}.html#{anchor}", member


def entries() -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for name, url, node in declarations():
        found.setdefault(name, Entry(node.attrib["kind"], url)).comment += comment_of(node)
    return found


def on_files(files: Files, config: MkDocsConfig) -> None:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir(parents=True)
    doxygen = subprocess.run(["doxygen", "docs/site/Doxyfile"], cwd=ROOT, check=True, stderr=subprocess.PIPE, text=True)
    if doxygen.stderr:
        log.warning(doxygen.stderr)
    for path in (OUTPUT / "html").rglob("*.*"):
        files.append(File.generated(config, f"cpp/{path.relative_to(OUTPUT / 'html')}", abs_src_path=str(path)))


def on_env(_: object, config: MkDocsConfig, files: Files) -> None:
    """This event comes before the search plugin writes its index."""
    index = config.plugins["material/search"].search_index
    for name, entry in entries().items():
        if not entry.comment and entry.kind in ("class", "struct", "concept", "function"):
            log.warning(f"{name} has no comment")
        index.entries.append({"location": entry.url, "title": html.escape(name), "text": html.escape(entry.comment)})
