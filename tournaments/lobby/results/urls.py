from django.urls import path

from tournaments.lobby.results import pages

urlpatterns = [
    path("tournaments/<int:pk>/results/", pages.results_page, name="results"),
    path("tables/<int:pk>/result/", pages.table_result_page, name="table_result"),
    path("table-results/<int:pk>/confirm/", pages.confirm_now, name="confirm_result"),
]
