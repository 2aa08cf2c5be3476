"""Check that the odd names in the report of check.bats stay text. The argument is the page."""
import sys

import browsers
from report_page import settle, texts


def main() -> None:
    with browsers.opened("chromium", sys.argv[1]) as page:
        shown = ""
        for row in page.find_all(".row"):
            row.click()
            settle(page)
            assert not page.find("#failure").is_displayed()
            shown += "".join(texts(page, "#path, #facts"))
        assert "\"'><script>alert(1)<!-- $x #?%20 &amp;\n{data}\x1b\ufffd.tmx" in shown, shown
        assert "</script><img src=x>" in shown and "goldens/<b>.png" in shown, shown
        assert not page.errors(), page.errors()


if __name__ == "__main__":
    main()
