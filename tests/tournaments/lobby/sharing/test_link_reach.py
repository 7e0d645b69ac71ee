import pytest
from django.urls import reverse

from tests.nights import make_night


@pytest.mark.parametrize(
    ("host", "said", "has_code"),
    [
        ("127.0.0.1:8000", "opens only on this computer", False),
        ("localhost", "opens only on this computer", False),
        ("192.168.1.20:8000", "opens only on the club", True),
        ("laptop.local", "opens only on the club", True),
        ("club.example.org", "Anyone can open this link", True),
    ],
)
def test_a_shared_link_says_who_can_open_it_and_no_qr_code_leads_nowhere(
    club, client, settings, host, said, has_code
):
    settings.ALLOWED_HOSTS = ["*"]
    night = make_night(2)

    def page(name, *args):
        return client.get(reverse(f"lobby:{name}", args=args), headers={"host": host}).text

    assert said in page("share_tournament", night.pk)
    assert said in page("calendar")
    assert ("Phones cannot open this site" not in page("projector", night.pk)) == has_code
