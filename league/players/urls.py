from django.urls import path

from league.players import views

app_name = "players"
urlpatterns = [
    path("setup/", views.not_set_up, name="not_set_up"),
    path("sign-in/", views.sign_in_help, name="sign_in_help"),
    path("sign-out/", views.sign_out, name="sign_out"),
    path("me/face/", views.face_page, name="face"),
    path("in/<slug:token>/", views.sign_in, name="sign_in"),
]
