"""Builds the Windows installer, on Linux. `make windows` runs this; it needs micromamba and NSIS.

Python and the libraries are kept in the user's cache folder, and fetched again only when their pins change.
"""

import argparse
import compileall
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path
from py_compile import PycInvalidationMode

from filelock import FileLock
from platformdirs import user_cache_path
from uv import find_uv_bin

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# Later versions crash Debian 12's Wine, and so could not be tested.
PYTHON = "3.11"
PYTHON_DLL = f"python{PYTHON.replace('.', '')}"
MAX_BYTES = 100_000_000
# Windows allows 260 characters, and the user's folder needs some.
MAX_PATH_LENGTH = 150
SITE_PACKAGES = "Lib/site-packages"
LANGUAGES = {"en", "ru"}

# What each conda package gives. The DLLs go beside python.exe, where Windows looks first.
# The C library itself, UCRT, is a part of Windows 10 and later.
CONDA_FILES = {
    "python": ["python.exe", "pythonw.exe", "python3.dll", f"{PYTHON_DLL}.dll", "DLLs", "Lib"],
    "vc14_runtime": ["vcruntime140.dll", "vcruntime140_1.dll"],
    "bzip2": ["Library/bin/libbz2.dll"],
    "libexpat": ["Library/bin/libexpat.dll"],
    "libffi": ["Library/bin/ffi-8.dll"],
    "liblzma": ["Library/bin/liblzma.dll"],
    "libsqlite": ["Library/bin/sqlite3.dll"],
    "libzlib": ["Library/bin/zlib.dll"],
    "openssl": ["Library/bin/libcrypto-3-x64.dll", "Library/bin/libssl-3-x64.dll"],
}
UNUSED = [
    *(f"Lib/{name}" for name in ("test", "idlelib", "tkinter", "turtledemo", "turtle.py", "lib2to3")),
    *(f"Lib/{name}" for name in ("ensurepip", "venv", "pydoc_data", "distutils", "msilib")),
    *(f"DLLs/{name}" for name in ("_test*", "_ctypes_test.pyd", "_tkinter.pyd", "_msi.pyd", "xx*", "*.ico")),
    *(f"{SITE_PACKAGES}/{name}" for name in ("bin", ".lock", "Crypto/SelfTest", "lxml/includes")),
    f"{SITE_PACKAGES}/django/contrib/gis",
    *(f"**/{name}" for name in ("__pycache__", "*.pdb", "*.pyi", "*.pyx", "*.pxi", "*.pxd", "*.po")),
]


def run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def cached_runtime(cache: Path) -> Path:
    inputs = [Path(__file__).read_text(), (ROOT / "constraints.txt").read_text(), *PROJECT["dependencies"]]
    runtime = cache / f"runtime-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}"
    if not runtime.exists():
        print("Fetching Python and the libraries for Windows ...", file=sys.stderr)
        for stale in cache.glob("runtime-*"):
            remove(stale)
        draft = cache / "runtime-draft"
        draft.mkdir()
        notices = [*add_python(draft), *add_libraries(draft)]
        trim(draft)
        write_licences(draft, notices)
        compile_sources(draft)
        draft.rename(runtime)
    return runtime


def add_python(runtime: Path) -> Iterator[str]:
    """Yields the licences of what it adds."""
    with tempfile.TemporaryDirectory() as name:
        conda = Path(name, "python")
        channel = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"]
        run("micromamba", "create", "--quiet", "--yes", "--prefix", conda, *channel, f"python={PYTHON}")
        records = [json.loads(path.read_bytes()) for path in conda.glob("conda-meta/*.json")]
        for package, files in CONDA_FILES.items():
            (record,) = (record for record in records if record["name"] == package)
            for source in (conda / file for file in files):
                (shutil.copytree if source.is_dir() else shutil.copy)(source, runtime / source.name)
            texts = Path(record["extracted_package_dir"], "info/licenses").rglob("*")
            plain = [
                path for path in texts if path.is_file() and path.suffix.lower() not in (".rtf", ".docx")
            ]
            yield notice(f"{package} {record['version']}", record["license"], plain)
    remove(runtime / SITE_PACKAGES)
    # With this file Python ignores PYTHONPATH, the registry and any other Python on the computer.
    (runtime / f"{PYTHON_DLL}._pth").write_text("DLLs\nLib\nLib\\site-packages\n", newline="\r\n")


def add_libraries(runtime: Path) -> Iterator[str]:
    """Yields their licences."""
    # Unlike pip, uv reads a requirement's markers as the other system would.
    run(
        *(find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable, "--link-mode", "copy"),
        *(
            "--python-platform",
            "x86_64-pc-windows-msvc",
            "--python-version",
            PYTHON,
            "--only-binary",
            ":all:",
        ),
        *("--constraint", ROOT / "constraints.txt", "--target", runtime / SITE_PACKAGES),
        *PROJECT["dependencies"],
    )
    for library in sorted(
        distributions(path=[str(runtime / SITE_PACKAGES)]), key=lambda one: one.name.lower()
    ):
        yield notice(f"{library.name} {library.version}", licence_name(library), licence_files(library))


def licence_name(library: Distribution) -> str:
    names = library.metadata.get_all("License-Expression") or library.metadata.get_all("License") or [""]
    return str(names[0]).partition("\n")[0]


def licence_files(library: Distribution) -> list[Path]:
    return [
        Path(str(file.locate()))
        for file in library.files or []
        if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")) or "licenses" in file.parts[:-1]
    ]


def notice(title: str, licence: str, files: list[Path]) -> str:
    if not (files or licence):
        sys.exit(f"{title} states no licence, so it cannot be bundled.")
    texts = [path.read_text(encoding="utf-8", errors="replace").strip() for path in sorted(files)]
    return "\n\n".join([f"{'=' * 78}\n{title}\n{licence}".strip(), *texts])


def write_licences(runtime: Path, notices: list[str]) -> None:
    opening = (
        "Trikon comes with the programs and libraries below, each under its own licence.\n"
        "Parts that Trikon does not use are left out, and the rest is unchanged.\n"
        "The source of those written in Python is in the folder program\\Lib.\n"
        "The installer is made with NSIS, under the zlib/libpng licence."
    )
    text = "\n\n".join([opening, *notices])
    (runtime / "Licences.txt").write_text(f"{text}\n", encoding="utf-8-sig", newline="\r\n")


def trim(runtime: Path) -> None:
    for pattern in UNUSED:
        for path in list(runtime.glob(pattern)):
            remove(path)
    for catalogues in list(runtime.glob(f"{SITE_PACKAGES}/**/locale/*/LC_MESSAGES")):
        if catalogues.parent.name not in LANGUAGES:
            remove(catalogues)


def compile_sources(folder: Path) -> None:
    """For a quick first start. An upgrade replaces every file, so the bytecode is never stale."""
    unchecked = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(folder, quiet=1, stripdir=str(folder), invalidation_mode=unchecked):
        sys.exit("A source file does not compile.")


def add_trikon(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as wheels:
        run(
            find_uv_bin(),
            "build",
            "--quiet",
            "--python",
            sys.executable,
            "--wheel",
            "--out-dir",
            wheels,
            ROOT,
        )
        with zipfile.ZipFile(next(Path(wheels).glob("*.whl"))) as wheel:
            wheel.extractall(folder / SITE_PACKAGES)
    compile_sources(folder)


def check_names(*folders: Path) -> None:
    names = {str(path.relative_to(folder)) for folder in folders for path in folder.rglob("*")}
    if len(longest := max(names, key=len)) > MAX_PATH_LENGTH:
        sys.exit(f"{longest} is too long a path for Windows.")
    if len({name.lower() for name in names}) < len(names):
        sys.exit("Two files differ only in the case of their names, and Windows would keep one.")


def build(folder: Path, *, fast: bool = False) -> Path:
    if missing := [program for program in ("micromamba", "makensis") if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(missing)}; see “Building the installer” in docs/installing.md.")
    if "{}.{}".format(*sys.version_info) != PYTHON:
        sys.exit(f"This compiles for Python {PYTHON}: make windows PYTHON=python{PYTHON} VENV=.venv-windows")
    installer = folder.resolve() / f"Trikon-{PROJECT['version']}-setup.exe"
    folder.mkdir(parents=True, exist_ok=True)
    cache = user_cache_path("trikon-windows", ensure_exists=True)
    with FileLock(cache / "lock"), tempfile.TemporaryDirectory() as name:
        runtime, trikon, draft = cached_runtime(cache), Path(name, "trikon"), Path(name, installer.name)
        add_trikon(trikon)
        check_names(runtime, trikon)
        values = {"VERSION": PROJECT["version"], "RUNTIME": runtime, "TRIKON": trikon, "OUTPUT": draft}
        values |= {"PYTHON_DLL": PYTHON_DLL, "COMPRESSION": "fast" if fast else "best"}
        defines = [f"-D{key}={value}" for key, value in values.items()]
        run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi")
        if not fast and draft.stat().st_size > MAX_BYTES:
            sys.exit(f"The installer has grown to {draft.stat().st_size:,} bytes, over {MAX_BYTES:,}.")
        shutil.move(draft, installer)
    return installer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="do not compress it; for tests")
    parser.add_argument("--into", type=Path, default=ROOT / "dist", help="a folder; dist by default")
    options = parser.parse_args()
    built = build(options.into, fast=options.fast)
    print(f"{built} ({built.stat().st_size / 1e6:.0f} MB)")
