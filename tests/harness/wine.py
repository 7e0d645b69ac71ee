"""A Windows laptop under Wine: Russian, with a Cyrillic user folder, and with no screen."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.harness.noting_browser import write_browser
from tests.harness.processes import clean_environment, wait_until

USER = "Анна Ёлкина"
RUSSIAN, ENGLISH = "ru_RU.UTF-8", "en_US.UTF-8"
UNIX_ONLY = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "SSL_CERT_", "REQUESTS_CA_", "CURL_CA_")
# No .NET, no menus on the host, and none of Wine's stand-ins for what the installer must bring.
LIBRARIES = "mscoree,mshtml,winemenubuilder.exe=;vcruntime140,vcruntime140_1,msvcp140=n"
REGISTRY = r"""REGEDIT4
[HKEY_CURRENT_USER\Software\Wine]
"Version"="win10"
[HKEY_CURRENT_USER\Software\Wine\Drivers]
"Graphics"="null"
[HKEY_CURRENT_USER\Software\Wine\WineDbg]
"ShowCrashDialog"=dword:0
"""
# Wine 8 lacks this part of Windows 10, which libraries written in Rust need.
RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


class WineLaptop:
    def __init__(self, folder):
        self.folder, self.drive = folder, folder / "wine/drive_c"
        self.user = self.drive / "users" / USER
        self.installed = self.user / "AppData/Local/Programs/Trikon"
        self.data = self.user / "AppData/Local/trikon"
        self.menu = self.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Trikon"
        self.shortcut = self.user / "Desktop/Trikon.lnk"
        self.env = clean_environment(
            HOME=str(folder),
            USER=USER,
            WINEPREFIX=str(self.drive.parent),
            WINEDEBUG="-all",
            WINEDLLOVERRIDES=LIBRARIES,
            LOCPATH=str(folder),
            LC_ALL=RUSSIAN,
            TZ="Asia/Omsk",
            # As another Python on the laptop might have set it.
            PYTHONHOME="C:\\nowhere",
        )
        self.env["PATH"] = f"{folder}:{self.env['PATH']}"
        self.env = {name: value for name, value in self.env.items() if not name.startswith(UNIX_ONLY)}

    def boot(self):
        # Wine takes the language from a locale's name, so any locale in UTF-8 serves.
        for name in (RUSSIAN, ENGLISH):
            (self.folder / name).symlink_to("/usr/lib/locale/C.utf8")
        # Wine hands an address to this program, as Windows does to the default browser.
        write_browser(self.folder / "xdg-open", self.folder / "opened")
        (self.folder / "Desktop").mkdir()
        (self.folder / "settings.reg").write_text(REGISTRY)
        self.run("regedit", "/S", "settings.reg")
        self.switch_off()
        if not (library := self.drive / "windows/system32/bcryptprimitives.dll").exists():
            (exports := self.folder / "exports.def").write_text(RANDOM_BYTES)
            subprocess.run(["ld", "-m", "i386pep", "--shared", "-e", "0", exports, "-o", library], check=True)
        subprocess.run(["wineserver", "--persistent"], env=self.env, check=True)

    def switch_off(self):
        """It ends only the programs of this laptop's own WINEPREFIX."""
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.env)

    def run(self, *command, status=0, **variables):
        """Returns what it printed."""
        # Under Wine, Python cannot take a file for its output. What it starts may keep the pipe open.
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        arguments = ["wine", *map(str, command)]
        process = subprocess.Popen(arguments, env=self.env | variables, cwd=self.folder, bufsize=0, **pipes)
        with process.stdin, process.stdout:
            process.wait(600)
            os.set_blocking(process.stdout.fileno(), False)
            output = (process.stdout.read() or b"").decode(errors="replace").strip()
        assert status in (None, process.returncode), output
        return output

    def trikon(self, *arguments, **options):
        return self.run("cmd", "/c", self.windows_path(self.installed / "trikon.cmd"), *arguments, **options)

    def python(self, *arguments):
        return self.run(self.installed / "program/python.exe", *arguments)

    def windows_path(self, path):
        return "C:\\" + str(Path(path).relative_to(self.drive)).replace("/", "\\")

    def click(self, shortcut):
        """Returns the address at which the browser arrives."""
        (opened := self.folder / "opened").write_text("")
        self.run("start", self.windows_path(shortcut))
        wait_until(lambda: opened.read_text() or "Traceback" in self.logged(), "the browser", 600)
        assert opened.read_text(), "Trikon did not start."
        return opened.read_text().strip()

    def kill_trikon(self):
        self.run("taskkill", "/f", "/pid", json.loads((self.data / "running.json").read_text())["pid"])

    def logged(self):
        return "".join(path.read_text(errors="replace") for path in sorted(self.data.glob("*.log")))


@contextmanager
def wine_laptop(folder):
    laptop = WineLaptop(folder)
    try:
        yield laptop
    finally:
        laptop.switch_off()
        print(laptop.logged())
