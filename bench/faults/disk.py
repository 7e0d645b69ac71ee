"""A small disk in memory, which can be made full. The machine's own is never filled."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

INSIDE = "FAULTS_HAVE_OWN_MOUNTS"
SIZE = "1g"


def enter_own_mounts() -> bool:
    """Run this program again where it may mount, and its mounts end with it. False if that is not allowed."""
    if os.environ.get(INSIDE):
        return True
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    unshare = ["unshare", "--mount", *as_user]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        return False
    os.execvpe("unshare", [*unshare, sys.executable, *sys.orig_argv[1:]], os.environ | {INSIDE: "1"})


class SmallDisk:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={SIZE},mode=755", "faults", folder], check=True)

    def fill(self, free_kilobytes: int) -> None:
        # A size below what is in use is refused, and the site goes on writing meanwhile.
        for _try in range(100):
            if self._resize(str(shutil.disk_usage(self.folder).used + free_kilobytes * 1024)):
                return
        raise RuntimeError("The disk could not be filled.")

    def free(self) -> None:
        if not self._resize(SIZE):
            raise RuntimeError("The disk could not be freed.")

    def close(self) -> None:
        subprocess.run(["umount", "--lazy", self.folder], check=True)

    def _resize(self, size: str) -> bool:
        command = ["mount", "-o", f"remount,size={size}", self.folder]
        return subprocess.run(command, capture_output=True).returncode == 0
