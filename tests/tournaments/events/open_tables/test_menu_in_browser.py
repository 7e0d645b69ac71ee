from league.players.models import Club


def allow_open_tables():
    Club.objects.create(pk=1, name="Sample club · Клуб-образец", allows_open_tables=True)


def test_the_menu_with_open_tables_is_one_row_in_russian(running_site, new_page):
    running_site.call(allow_open_tables)
    page = new_page(running_site, language="ru")
    page.goto("/open-tables/")
    for width in (320, 360, 414, 481, 1024):
        page.set_viewport_size({"width": width, "height": 640})
        links = page.locator(".site-nav a:visible")
        assert "Столы" in links.all_inner_texts()
        assert len({link.bounding_box()["y"] for link in links.all()}) == 1
