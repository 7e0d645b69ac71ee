import signal

import pytest

SETTINGS = """
import re
from django.conf import settings
for name in filter(str.isupper, dir(settings)):
    print(name, re.sub(" at 0x[0-9a-f]+", "", str(getattr(settings, name))))
"""


def test_a_fork_has_the_settings_of_a_fresh_start(new_site):
    site = new_site()
    forked = site.python(SETTINGS)
    site.fork_server = None
    assert forked == site.python(SETTINGS)


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("exit(3)", 3, ""),
        ("1 / 0", 1, "ZeroDivisionError"),
        ("import time; time.sleep(99)", -signal.SIGTERM, ""),
    ],
)
def test_a_fork_tells_how_it_ended(new_site, code, status, said):
    process = new_site().spawn("-c", f"print('begun')\n{code}")
    process.wait_for_output("begun")
    assert (process.stop() if status < 0 else process.popen.wait(60)) == status
    assert said in process.output
