import re

import pytest
from manual import PAGES, ROOT, blocks_of, prose_of

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


@each_page
def test_cpp_fragments_are_quoted_from_an_example_that_is_run(page):
    for block in blocks_of(page):
        if block.language == "cpp" and not block.file_name:
            example = re.search(r"examples/\w+\.cpp", block.lead_in)
            assert example, f"no example is named before\n{block.text}"
            assert "".join(block.text.split()) in "".join((ROOT / example[0]).read_text().split())


def test_the_sites_navigation_lists_every_page():
    listed = re.findall(r"^ +- (?:.+: )?([\w-]+\.md)$", (ROOT / "mkdocs.yml").read_text(), re.MULTILINE)
    pages = [page.name for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")) if page.name != "README.md"]
    assert sorted(listed) == sorted(pages)


def test_the_cpp_reference_lists_every_header():
    listed = re.findall(r"\.\./include/clarion/(\w+\.hpp)", prose_of(ROOT / "docs/cpp-api.md"))
    assert sorted(listed) == sorted(header.name for header in ROOT.glob("include/clarion/*.hpp"))


def test_the_python_reference_lists_every_name():
    listed = re.findall(r"^::: clarion\.(\w+)", prose_of(ROOT / "docs/python-api.md"), re.MULTILINE)
    exported = re.findall(r'^    "([a-zA-Z]\w+)",', (ROOT / "python/clarion/__init__.py").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted([*exported, "dask"])
