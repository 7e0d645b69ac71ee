from django.urls import path

from tournaments.lobby.getting_in import pages

urlpatterns = [
    path("tournaments/<int:pk>/enter/", pages.enter_now, name="enter"),
    path("tournaments/<int:pk>/check-in/", pages.check_in_now, name="check_in"),
    path("tournaments/<int:pk>/withdraw/", pages.withdraw_page, name="withdraw"),
    path("tournaments/<int:pk>/rebuy/", pages.rebuy_page, name="rebuy"),
]
