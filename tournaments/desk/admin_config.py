from django.contrib.admin.apps import AdminConfig


class DeskAdminConfig(AdminConfig):
    """Makes `admin.site` the desk, so that the apps below register with it without importing it."""

    default_site = "tournaments.desk.site.DeskSite"
