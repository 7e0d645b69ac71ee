"""The manual leads only to pages, headings and files that exist."""

import re

import pytest

from tests.harness.processes import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_PATH = re.compile(r"`((?:games|league|tournaments|templates|tests|bench|deploy)/[\w./-]*(?:/|\.\w+))`")
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)")


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_path_leads_somewhere(page):
    text = page.read_text(encoding="utf-8")
    # Capitals stand for a part that varies, and the reader makes the .env file.
    paths = [path for path in SOURCE_PATH.findall(text) if path.islower() and path != "deploy/.env"]
    lost = [path for path in paths if not (ROOT / path).exists()]
    for name, anchor in LINK.findall(text):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            lost.append(f"{name}#{anchor}")
    assert lost == []
