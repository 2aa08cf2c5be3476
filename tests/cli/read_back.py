"""Commands like those of images.py, for what each format stores beside its colours."""
from pathlib import Path

import numpy as np
from PIL import Image

from images import assert_near, command, drawn, main, straight


@command
def alpha(path: str, block: str, art: str) -> None:
    assert_near(straight(path)[..., 3], np.asarray(drawn(block, art))[..., 3])


@command
def rounds_alpha(path: str, original: str) -> None:
    assert_near(straight(path)[..., 3], 255 * (straight(original)[..., 3] >= 128))


@command
def marked(path: str) -> None:
    data = Path(path).read_bytes()
    with Image.open(path) as image:
        if image.format == "WEBP":
            assert data[30:46] == b"ISFT\x08\0\0\0tmrender", f"it starts {data[:46]!r}"
            assert int.from_bytes(data[4:8], "little") == len(data) - 8, "its stated size is wrong"
        elif image.format == "BMP":
            assert data.endswith(b"tmrender\x08"), f"it ends {data[-9:]!r}"
            assert int.from_bytes(data[2:6], "little") == len(data), "its stated size is wrong"
        else:
            key = {"PNG": "Software", "TGA": "id_section"}.get(str(image.format), "comment")
            assert image.info.get(key) in ("tmrender", b"tmrender"), f"it has {image.info}"


if __name__ == "__main__":
    main()
