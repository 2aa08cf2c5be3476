"""The commands of a released program, tested where systems differ. tools/check-release runs these."""
import contextlib
import io
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from cases import SAMPLES
from PIL import Image

# Blue holds the bytes that a stream in text mode would spoil.
RED, BLUE = (255, 0, 0, 255), (13, 10, 26, 255)
COLORS = {1: RED, 2: BLUE}
PATIENCE_SECONDS = 120
# Wine is kept quiet, and from offering to download its .NET and its browser.
ENVIRONMENT = {**os.environ, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "LC_ALL": "C.UTF-8"}


@dataclass(frozen=True)
class Program:
    path: Path
    runner: list[str]

    @property
    def is_for_windows(self) -> bool:
        return self.path.suffix == ".exe"

    @property
    def is_under_wine(self) -> bool:
        return self.is_for_windows and sys.platform != "win32"

    def native(self, path: Path) -> str:
        """An absolute path as a user of the program's system would type it."""
        return "Z:" + str(path).replace("/", "\\") if self.is_under_wine else str(path)

    def command(self, *arguments: str) -> list[str]:
        return [*self.runner, str(self.path), *arguments]

    def run(self, folder: Path, *arguments: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        if "stdin" not in options:
            options.setdefault("input", b"")
        return subprocess.run(self.command(*arguments), cwd=folder, env=ENVIRONMENT, capture_output=True,
                              timeout=PATIENCE_SECONDS, **options)

    @contextlib.contextmanager
    def kept_running(self) -> Iterator[None]:
        """Keeps one run waiting for its input, so that Wine's services stay up between the others.

        A run that started those services would have its pipes held open by them, and one that came
        as they stopped could fail.
        """
        with subprocess.Popen(self.command("--files-from", "-", "-o", "unused/"), env=ENVIRONMENT,
                              stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            assert process.stdin
            # No pipe holds this much, so the write returns only once the program is reading.
            process.stdin.write(b"\n" * 2**21)
            process.stdin.flush()
            yield


def map_text(gid: int = 1, atlas: str = "tiles.png", layers: tuple[str, ...] = ("Ground",)) -> str:
    """A map of one cell."""
    content = "".join(f'<layer id="{number}" name={quoteattr(name)} width="1" height="1">'
                      f'<data encoding="csv">{gid}</data></layer>' for number, name in enumerate(layers, 1))
    return ('<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">'
            '<tileset firstgid="1" name="art" tilewidth="4" tileheight="4">'
            f"<image source={quoteattr(atlas)}/></tileset>{content}</map>")


def text_map(family: str) -> str:
    return ('<map orientation="orthogonal" width="50" height="10" tilewidth="4" tileheight="4"><objectgroup>'
            f'<object width="200" height="40"><text fontfamily="{family}">Harbour</text>'
            '</object></objectgroup></map>')


class ReleaseTests(unittest.TestCase):
    program: Program

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.add_map("map.tmx")

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def add_atlas(self, name: str, colors: tuple[tuple[int, ...], ...] = (RED, BLUE)) -> None:
        atlas = Image.new("RGBA", (8, 4), colors[0])
        atlas.paste(colors[1], (4, 0, 8, 4))
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        atlas.save(self.folder / name)

    def add_map(self, name: str, gid: int = 1) -> None:
        self.add_atlas(str(Path(name).with_name("tiles.png")))
        self.write(name, map_text(gid))

    def ends_with(self, status: int, *arguments: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        result = self.program.run(self.folder, *arguments, **options)
        self.assertEqual(result.returncode, status, ascii((arguments, result.stdout[:500], result.stderr)))
        return result

    def renders(self, *arguments: str) -> None:
        self.assertEqual(self.ends_with(0, *arguments).stderr, b"")

    def refuses(self, message: str, *arguments: str, **options: Any) -> None:
        self.assertIn(message.encode(), self.ends_with(2, *arguments, **options).stderr)

    def color_of(self, name: str) -> object:
        with Image.open(io.BytesIO((self.folder / name).read_bytes())) as image:
            return image.convert("RGBA").getpixel((0, 0))

    def assert_shows(self, name: str, gid: int) -> None:
        self.assertEqual(self.color_of(name), COLORS[gid], ascii(name))

    def files_in(self, name: str) -> list[str]:
        top = self.folder / name
        return sorted(path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file())

    def needs_windows(self) -> None:
        if not self.program.is_for_windows:
            self.skipTest("only Windows has this")

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if condition():
                    return
            time.sleep(0.01)
        self.fail("the expected state never came")

    @contextlib.contextmanager
    def running(self, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        """The program in the background. On Windows it has a group of its own, to send a break to."""
        flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        with subprocess.Popen(self.program.command(*arguments), cwd=self.folder, env=ENVIRONMENT,
                              creationflags=flags, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextlib.contextmanager
    def shared(self) -> Iterator[str]:
        """The test's folder as a UNC path."""
        self.needs_windows()
        if not self.program.is_under_wine:
            share = "\\\\localhost\\" + str(self.folder).replace(":", "$")
            if not os.path.isdir(share):
                self.skipTest("this machine does not share its drives")
            yield share
            return
        prefix = Path(os.environ.get("WINEPREFIX", Path.home() / ".wine"))
        link = prefix / "dosdevices/unc/localhost" / self.folder.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(self.folder)
        self.addCleanup(link.unlink)
        yield "\\\\localhost\\" + self.folder.name

    # What the build has

    def test_version_and_svg_agree(self) -> None:
        version = self.ends_with(0, "--version").stdout
        self.assertRegex(version, rb"^tmrender \d+\.\d+\.\d+\n")
        self.write("art.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4"/>')
        self.write("svg.tmx", map_text(atlas="art.svg"))
        if b"but reading SVG" in version:
            self.refuses("art.svg: this build of tmrender cannot read SVG", "svg.tmx", "-o", "out.png")
        else:
            self.renders("svg.tmx", "-o", "out.png")

    def test_options_are_parsed_alike(self) -> None:
        self.renders("-oout.png", "--scale=2", "--", "map.tmx")
        self.assert_shows("out.png", 1)
        self.refuses("did you mean '--scale'", "map.tmx", "--scal", "2", "-o", "out.png")
        self.refuses("--scale needs a value", "map.tmx", "--scale")
        self.refuses("--quiet takes no value", "map.tmx", "--quiet=1")

    def test_each_format_is_written(self) -> None:
        for extension in "png bmp tga webp gif".split():
            self.renders("map.tmx", "-o", f"out.{extension}")
            self.assert_shows(f"out.{extension}", 1)
        self.renders("map.tmx", "-o", "out.jpg")
        with Image.open(self.folder / "out.jpg") as image:
            self.assertEqual((image.format, image.size), ("JPEG", (4, 4)))

    def test_damaged_images_are_errors(self) -> None:
        for name in "cut.png", "cut.jpg":
            with Image.effect_noise((64, 64), 50) as noise:
                noise.save(self.folder / name)
            os.truncate(self.folder / name, 600)
            self.write("cut.tmx", map_text(atlas=name))
            self.refuses(name, "cut.tmx", "-o", "out.png")

    def test_threads_change_no_byte(self) -> None:
        island = self.program.native(SAMPLES / "island.tmx")
        for threads in "14":
            self.renders(island, "--scale", "3.5", "--jobs", threads, "-o", f"{threads}.png")
        self.assertEqual((self.folder / "1.png").read_bytes(), (self.folder / "4.png").read_bytes())

    def test_numbers_past_32_bits_are_printed(self) -> None:
        self.write("wide.tmx", map_text().replace('width="1"', 'width="1000000"', 1))
        self.refuses("16384000000", "wide.tmx", "--scale", "4096", "-o", "out.png")
        self.write("gid.tmx", map_text(gid=2**31 + 2))
        self.renders("gid.tmx", "--advance-animations", str(2**32 + 1), "-o", "out.png")
        self.assert_shows("out.png", 2)

    def test_tiles_that_share_an_id_give_way_to_the_last(self) -> None:
        self.add_atlas("swapped.png", (BLUE, RED))
        atlases = ["tiles.png"] * 40 + ["swapped.png"]
        tiles = "".join(f'<tile id="0"><image source="{atlas}"/></tile>' for atlas in atlases)
        self.write("a.tmx", map_text().replace('<image source="tiles.png"/>', tiles))
        self.ends_with(0, "a.tmx", "-o", "out.png")
        self.assert_shows("out.png", 2)

    def test_fonts_are_sought_without_complaint(self) -> None:
        self.write("text.tmx", text_map("No Such Family"))
        lines = self.ends_with(0, "text.tmx", "-o", "out.png").stderr.splitlines()
        self.assertEqual(len(lines), 1, lines)
        self.assertRegex(lines[0], b"^tmrender: warning: .*No Such Family")

    def test_a_font_is_found_in_a_non_latin_folder(self) -> None:
        known = {"/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf": "DejaVu Serif",
                 "C:/Windows/Fonts/arial.ttf": "Arial",
                 "/System/Library/Fonts/Supplemental/Arial.ttf": "Arial"}
        font = next(filter(os.path.exists, known), None)
        if not font:
            self.skipTest("no known font is installed")
        (self.folder / "字体").mkdir()
        shutil.copyfile(font, self.folder / "字体/шрифт.ttf")
        self.write("text.tmx", text_map(known[font]))
        self.renders("text.tmx", "--font-dir", "字体", "-o", "out.png")
        if not self.program.is_under_wine:
            self.renders("text.tmx", "-o", "installed.png")

    # Names

    def test_non_latin_names(self) -> None:
        self.add_atlas("地图 🗺/плитки.png")
        self.write("地图 🗺/χαρτης.tmx", map_text(2, "плитки.png", ("層",)))
        self.renders("地图 🗺", "--show-layer", "層", "-o", "出力/{name}-{layer}.png")
        self.assert_shows("出力/χαρτης-層.png", 2)
        self.refuses("нет.tmx: No such file", "нет.tmx", "-o", "out.png")

    def test_long_paths(self) -> None:
        deep = "/".join(["d" * 100] * 4)
        if sys.platform == "win32":
            self.addCleanup(shutil.rmtree, "\\\\?\\" + str(self.folder / ("d" * 100)))
        self.renders("map.tmx", "--scale", "2", "-o", f"{deep}/tiles.png")
        self.write("deep.tmx", map_text(atlas=f"{deep}/tiles.png"))
        self.renders("deep.tmx", "-o", "out.png")
        self.assert_shows("out.png", 1)

    def test_backslashes_in_a_map(self) -> None:
        self.add_atlas("art/swapped.png", (BLUE, RED))
        self.write("maps/a.tmx", map_text(atlas="..\\art\\swapped.png"))
        self.renders("maps/a.tmx", "-o", "out.png")
        self.assert_shows("out.png", 2)

    def test_backslashes_in_arguments_and_lists(self) -> None:
        self.needs_windows()
        self.add_map("maps/town/a.tmx")
        self.add_map("maps/old/b.tmx")
        self.renders(".\\maps\\", "--exclude", "old\\*", "-o", "one\\{dir}\\{name}.png")
        self.write("list.txt", "maps\\town\\a.tmx\r\n")
        self.renders("--files-from", "list.txt", "-o", "two\\town\\")
        self.write("arguments.txt", "maps\\town\\a.tmx -o three\\town\\\r\n--quiet\r\n")
        self.renders("@arguments.txt")
        for name in "one", "two", "three":
            self.assertEqual(self.files_in(name), ["town/a.png"])

    def check_absolute_paths(self, top: str) -> None:
        """`top` is the test's folder, spelled in some way."""
        separator = "\\" if self.program.is_for_windows else "/"
        maps, out = top + separator + "maps", top + separator + "out"
        self.add_atlas("maps/art/swapped.png", (BLUE, RED))
        self.write("maps/a.tmx", map_text(atlas=separator.join([maps, "art", "swapped.png"])))
        self.renders(maps, "--root", maps, "-o", separator.join([out, "new", "{name}.png"]))
        self.assert_shows("out/new/a.png", 2)
        self.renders(maps + separator + "a.tmx", "-o", "by-path/{path}.png")
        self.assertRegex(self.files_in("by-path")[0], r"^[^:]*maps/a\.png$")
        self.write("maps/a.tmx", map_text(atlas=top + separator + "tiles.png"))
        self.refuses("outside --root", maps, "--root", maps, "-o", out + separator)

    def test_absolute_paths_and_drive_letters(self) -> None:
        self.check_absolute_paths(self.program.native(self.folder))

    def test_paths_with_the_long_prefix(self) -> None:
        self.needs_windows()
        self.check_absolute_paths("\\\\?\\" + self.program.native(self.folder))

    def test_a_path_from_a_drives_current_folder(self) -> None:
        self.needs_windows()
        drive = self.program.native(self.folder)[:2]
        self.renders(drive + "map.tmx", "-o", drive + "out\\{name}.png")
        self.assert_shows("out/map.png", 1)

    def test_unc_paths(self) -> None:
        with self.shared() as share:
            self.check_absolute_paths(share)

    def test_root_hides_shares_that_were_not_named(self) -> None:
        with self.shared() as share:
            self.write("a.tmx", map_text(atlas=share + "\\tiles.png"))
            self.renders("a.tmx", "-o", "out.png")
            self.refuses("tiles.png", "a.tmx", "--root", ".", "-o", "out.png")

    def test_root_holds_against_backslashes(self) -> None:
        self.write("maps/a.tmx", map_text(atlas="..\\tiles.png"))
        self.refuses("tiles.png", "maps/a.tmx", "--root", "maps", "-o", "out.png")

    def test_globs_that_no_shell_expanded(self) -> None:
        self.needs_windows()
        for name in "a.tmx", "B.TMX", "c.tmx2", ".hidden.tmx":
            self.add_map(f"maps [1]/{name}")
        self.renders("ma?s [1]\\*.tmx", "--hide-layer", "*.tmx", "--quiet", "-o", "out\\")
        self.assertEqual(self.files_in("out"), ["B.png", "a.png"])
        self.refuses("*.tmj: No such file", "*.tmj", "-o", "out\\")

    def test_layer_names_that_windows_forbids(self) -> None:
        self.needs_windows()
        self.write("a.tmx", map_text(layers=("a:b", 'why?<"*">|', "CON", "com1.x", "end.", "Sky", "sky")))
        self.renders("a.tmx", "-o", "out/{layer}/{layer}.png")
        names = ["Sky", "_CON", "_com1.x", "a_b", "end_", "sky-2", "why_______"]
        self.assertEqual(self.files_in("out"), [f"{name}/{name}.png" for name in names])
        self.refuses("cannot write", "map.tmx", "-o", "map.tmx:hidden.png")

    def test_a_map_cannot_open_a_device(self) -> None:
        self.write("a.tmx", map_text(atlas="\\\\.\\CON" if self.program.is_for_windows else "/dev/zero"))
        self.refuses("not a regular file", "a.tmx", "-o", "out.png")

    def test_outputs_that_differ_only_in_case(self) -> None:
        self.add_map("one/town.tmx", 1)
        self.add_map("two/Town.tmx", 2)
        arguments = "one", "two", "-o", "out/{name}.png"
        if self.program.is_for_windows or sys.platform == "darwin":
            self.refuses("would be written here", *arguments)
        else:
            self.renders(*arguments)
            self.assertEqual(self.files_in("out"), ["Town.png", "town.png"])

    def test_files_are_told_apart(self) -> None:
        self.add_map("maps/one/a.tmx")
        self.add_map("maps/two/a.tmx")
        self.add_atlas("maps/two/tiles.png", (BLUE, RED))
        self.renders("maps", "-o", "out/")
        self.assert_shows("out/one/a.png", 1)
        self.assert_shows("out/two/a.png", 2)

    # Streams and replacing

    def test_pipes_are_binary(self) -> None:
        self.write("blue.tmx", map_text(2))
        self.renders("blue.tmx", "-o", "file.bmp")
        text = map_text(2, layers=("\u0a0d\u1a1a",)).encode("utf-16")
        piped = self.ends_with(0, "-", "--format", "bmp", "-o", "-", input=text).stdout
        self.assertEqual(piped, (self.folder / "file.bmp").read_bytes())
        nowhere = "NUL" if self.program.is_for_windows else "/dev/null"
        self.renders("map.tmx", "--format", "png", "-o", nowhere)

    def test_an_input_is_never_replaced(self) -> None:
        os.link(self.folder / "tiles.png", self.folder / "linked.png")
        names = ["tiles.png", "linked.png", self.program.native(self.folder / "tiles.png")]
        if self.program.is_for_windows:
            names += ["TILES.PNG", ".\\new\\..\\tiles.png"]
        for name in names:
            self.refuses("refusing to overwrite an input", "map.tmx", "-o", name)

    def test_replacing_is_whole_or_not_at_all(self) -> None:
        self.write("blue.tmx", map_text(2))
        self.write("broken.tmx", map_text(atlas="gone.png"))
        self.renders("map.tmx", "-o", "out/a.png")
        self.renders("blue.tmx", "-o", "out/a.png")
        self.refuses("gone.png", "broken.tmx", "-o", "out/a.png")
        self.assert_shows("out/a.png", 2)
        self.assertEqual(self.files_in("out"), ["a.png"])

    def test_a_read_only_file_is_kept(self) -> None:
        self.write("blue.tmx", map_text(2))
        self.renders("map.tmx", "-o", "a.png")
        (self.folder / "a.png").chmod(stat.S_IREAD)
        if os.access(self.folder / "a.png", os.W_OK):
            self.skipTest("this user may write any file")
        self.refuses("Permission denied", "blue.tmx", "-o", "a.png")
        self.assert_shows("a.png", 1)

    def test_an_interrupt_leaves_the_old_file_alone(self) -> None:
        self.renders("map.tmx", "-o", "out/a.png")
        island = self.program.native(SAMPLES / "island.tmx")
        # Gigapixels that do not repeat take far longer than the test needs.
        with self.running(island, "--scale", "100", "--filter", "smooth", "-o", "out/a.png") as process:
            self.wait_until(lambda: len(os.listdir(self.folder / "out")) > 1)
            if self.program.is_under_wine:
                # Wine kills outright, with no handler. That leaves an empty file if it comes between
                # the two calls that make the file and mark it for deletion.
                self.wait_until(lambda: all(path.stat().st_size for path in (self.folder / "out").iterdir()))
            process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGTERM))
            self.assertNotEqual(process.wait(PATIENCE_SECONDS), 0)
        self.wait_until(lambda: os.listdir(self.folder / "out") == ["a.png"])
        self.assert_shows("out/a.png", 1)

    # Commands

    def test_watch(self) -> None:
        self.add_map("maps/a.tmx")
        with self.running("maps", "-o", "out/", "--watch"):
            self.wait_until(lambda: self.color_of("out/a.png") == RED)
            self.write("maps/a.tmx", map_text(2))
            self.wait_until(lambda: self.color_of("out/a.png") == BLUE)
            self.write("maps/новые/b.tmx", map_text(1, "../tiles.png"))
            self.wait_until(lambda: self.color_of("out/новые/b.png") == RED)
            self.add_atlas("saved.png", (BLUE, RED))
            saved = self.folder / "saved.png"
            self.wait_until(lambda: saved.replace(self.folder / "maps/tiles.png").exists())
            self.wait_until(lambda: self.color_of("out/новые/b.png") == BLUE)

    def test_incremental(self) -> None:
        self.add_map("maps/a.tmx")
        self.add_map("maps/b.tmx")
        self.renders("maps", "-o", "out/", "--incremental")
        written = (self.folder / "out/a.png").stat().st_mtime_ns
        self.write("maps/b.tmx", map_text(2))
        self.renders("maps", "-o", "out/", "--incremental")
        self.assertEqual((self.folder / "out/a.png").stat().st_mtime_ns, written)
        self.assert_shows("out/b.png", 2)

    def test_check(self) -> None:
        self.add_map("maps/城/a.tmx")
        for references in ("--golden", "goldens"), ("--sums", "sums.txt"):
            self.write("maps/城/a.tmx", map_text(1))
            self.ends_with(0, "check", "maps", *references, "--update")
            self.ends_with(0, "check", "maps", *references)
            self.write("maps/城/a.tmx", map_text(2))
            self.ends_with(1, "check", "maps", *references, "--report", "report", "--junit", "junit.xml")
            self.assertIn("index.html", self.files_in("report"))
            self.assertIn("城/a", (self.folder / "junit.xml").read_text(encoding="utf-8"))

    def test_diff(self) -> None:
        self.add_map("old/a.tmx", 1)
        self.add_map("new/a.tmx", 2)
        self.ends_with(0, "diff", "old/a.tmx", "map.tmx")
        self.ends_with(1, "diff", "old/a.tmx", "new/a.tmx", "-o", "changes.png")
        self.assertIn("changes.png", self.files_in("."))
        answer = self.ends_with(1, "diff", "old", "new", "--json").stdout
        self.assertIn("a.tmx", str(json.loads(answer)))

    def test_diff_of_git_revisions(self) -> None:
        if not shutil.which("git") or (self.program.is_under_wine and "WINEPATH" not in os.environ):
            self.skipTest("needs git, and under Wine the folder of a git.exe in WINEPATH")
        self.add_map("my maps/城 & co.tmx")
        identity = "-c", "user.name=Tester", "-c", "user.email=tester@example.invalid"
        for words in ("init",), ("add", "."), (*identity, "commit", "--message=Start"):
            subprocess.run(["git", *words], cwd=self.folder, check=True, capture_output=True)
        self.write("git.exe", "A program in the current folder must not be run.")
        self.ends_with(0, "diff", "--git", "HEAD")
        self.write("my maps/城 & co.tmx", map_text(2))
        answer = self.ends_with(1, "diff", "--git", "HEAD", "my maps/").stdout
        self.assertIn("my maps/城 & co.tmx".encode(), answer)
        self.refuses("'a \"b\" c' is not a revision", "diff", "--git", 'a "b" c')

    def test_lint(self) -> None:
        self.add_map("maps/good.tmx")
        self.ends_with(0, "lint", "maps", "--strict")
        self.write("maps/gone.tmx", map_text(atlas="gone.png"))
        self.write("maps/odd.tmx", map_text(atlas="TILES.png"))
        problems = json.loads(self.ends_with(1, "lint", "maps", "--json").stdout)["problems"]
        self.assertEqual({(problem["file"], problem["rule"]) for problem in problems},
                         {("maps/gone.tmx", "missing-file"), ("maps/odd.tmx", "unportable-path")})

    def test_pyramid(self) -> None:
        island = self.program.native(SAMPLES / "island.tmx")
        self.ends_with(0, "pyramid", "map.tmx", "-o", "fresh")
        self.ends_with(0, "pyramid", island, "-o", "сайт")
        self.assertGreater(len(self.files_in("сайт")), len(self.files_in("fresh")))
        self.ends_with(0, "pyramid", "map.tmx", "-o", "сайт")
        self.assertEqual(self.files_in("сайт"), self.files_in("fresh"))
        self.assert_shows("сайт/0/0/0.png", 1)
        self.assertIn(b"Leaflet", (self.folder / "сайт/index.html").read_bytes())
