"""A MkDocs hook: makes pages that are written for GitHub work on the site.

Links may leave docs/. A Markdown file in the repository's root becomes a page, a public header leads to its reference,
and any other file is shown as a listing under source/. A folder has no page, so a link to one becomes plain text.
"""

import re
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
LINK = re.compile(r"\[(?P<text>[^][]*)\]\((?P<path>[\w./-]+)(?P<anchor>#[^)]*)?\)")
LISTING = """---
search: {{exclude: true}}
hide: [navigation, toc]
---
# {name}

`````{language}
{text}`````
"""


def add_listing(path: Path, files: Files, config: MkDocsConfig) -> str:
    name = path.relative_to(ROOT)
    uri = f"source/{str(name).lstrip('.')}.md"
    if uri not in files.src_uris:
        language = {".cl": "c", ".tsv": "text"}.get(path.suffix, path.suffix[1:] or "text")
        listing = LISTING.format(name=f"`{name}`", language=language, text=path.read_text())
        files.append(File.generated(config, uri, content=listing))
    return uri


def site_link(folder: Path, files: Files, config: MkDocsConfig, link: re.Match[str]) -> str:
    """A link of a page that lies in `folder`, as it must read in the site's top folder."""
    target = (folder / link["path"]).resolve()
    if not target.exists():
        return link[0]  # Code, or a broken link, which MkDocs reports.
    if target.is_dir():
        return link["text"]
    if target.parent == DOCS or (target.parent == ROOT and target.name in files.src_uris):
        uri = target.name + (link["anchor"] or "")
    elif target == ROOT / "README.md":
        uri = "index.md"
    elif target.parent == ROOT / "include/clarion":
        uri = f"cpp/{target.name.replace('_', '__').replace('.', '_8')}.html"  # As Doxygen names its pages.
    else:
        uri = add_listing(target, files, config)
    return f"[{link['text']}]({uri})"


def on_files(files: Files, config: MkDocsConfig) -> None:
    for page in ROOT.glob("*.md"):
        if page.name != "README.md":
            files.append(File.generated(config, page.name, abs_src_path=str(page)))
    for page in files.documentation_pages():
        folder = Path(page.abs_src_path).parent
        page.content_string = LINK.sub(partial(site_link, folder, files, config), page.content_string)


def on_page_content(html: str, **_: object) -> str:
    """GitHub needs a bar in a table's cell escaped even within code, where Python-Markdown keeps the backslash."""
    return re.sub(r"<td.*</td>", lambda cell: cell[0].replace("\\|", "|"), html)
