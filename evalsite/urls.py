from django.contrib.auth.views import LogoutView
from django.urls import include, path

from evalsite import views

urlpatterns = [
    path("", include("hits.urls")),
    path("health", views.health),
    path("login/", views.login_help, name="login"),
    path("login/<token>/", views.login_by_link, name="login-link"),
    path("logout/", LogoutView.as_view(), name="logout"),
]
