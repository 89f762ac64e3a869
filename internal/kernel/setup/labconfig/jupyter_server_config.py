"""Makes JupyterLab's export to HTML readable when it is sanitized, as it is by default.

nbconvert's own sanitizer knows so few tags that it prints those of headings, paragraphs
and pictures as text. This one keeps them, and drops whatever could run or restyle the page.
"""

import re
from typing import Any

TAGS = """a abbr b blockquote br caption code col colgroup dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img
ins kbd li ol p pre s small span strong sub summary sup table tbody td tfoot th thead tr u ul""".split()
ATTRIBUTES = "align alt class colspan height id rowspan start title width".split()


def allowed(tag: str, name: str, value: str) -> bool:
    if (tag, name) == ("a", "href"):
        return re.match(r"https?://|mailto:|[\w./#-]*$|#", value) is not None
    return name in ATTRIBUTES or (tag, name) == ("img", "src")


def clean_html(element: object) -> str:
    import bleach  # type: ignore[import-untyped, unused-ignore]
    from bs4 import BeautifulSoup

    page = BeautifulSoup(str(element), "html.parser")
    for code in page(["script", "style"]):
        code.decompose()  # or its text would show
    protocols = ["http", "https", "mailto", "data"]
    return str(bleach.clean(str(page), tags=TAGS, attributes=allowed, protocols=protocols, strip=True))


c: Any = get_config()  # type: ignore[name-defined]
c.TemplateExporter.filters = {"clean_html": clean_html}
